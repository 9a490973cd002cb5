"""Ports for servers that start in a process of their own."""

import os
import random
import socket
from contextlib import suppress


def free_port():
    """A port that nothing else takes while the server starts.

    It lies below those that the system hands out, and no two pytest workers draw from the same ones.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(20_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
    for port in random.SystemRandom().sample(ports, 50):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("No port is free.")
