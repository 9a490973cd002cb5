"""Runs a server so that neither it nor its own children outlive Despachante, even one that is killed outright.

A script, which leads a process group of its own: `child.py PARENT_PID NAME=NAME=… PROGRAM ARGUMENT…`.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

POLL_SECONDS = 0.2
GRACE_SECONDS = 1


def main(parent: str, names: str, *program: str) -> None:
    environment = {name: os.environ[name] for name in names.split("=") if name in os.environ}
    try:
        server = subprocess.Popen(program, env=environment)
    except OSError as error:
        sys.exit(f"{program[0]}: {error.strerror}")
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # only now, or the server would inherit it
    for stream in (0, 1):  # each side must see the other hang up
        os.close(stream)
    while server.poll() is None and os.getppid() == int(parent):
        with suppress(subprocess.TimeoutExpired):
            server.wait(POLL_SECONDS)
    for ending in (signal.SIGTERM, signal.SIGKILL):
        with suppress(subprocess.TimeoutExpired):
            server.wait(GRACE_SECONDS)
        os.killpg(os.getpid(), ending)


if __name__ == "__main__":
    main(*sys.argv[1:])
