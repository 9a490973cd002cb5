"""Runs a checkout's console and service, on Linux."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any

Body = dict[str, Any]


@dataclass
class Service:
    port: int
    pid: int
    start_up: float = 0.0  # seconds

    def times(self, bodies: Sequence[Body]) -> list[float]:
        """Milliseconds for each, from one client. It is a plain one, as it shares the service's cores."""
        spent = []
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as client:
            for body in bodies:
                began = time.perf_counter()
                client.request("POST", "/v1/interpret", json.dumps(body).encode(), {"Content-Type": "application/json"})
                reply = client.getresponse()
                content = reply.read()
                spent.append(1000 * (time.perf_counter() - began))
                if reply.status != 200:
                    raise RuntimeError(f"The service answered {reply.status}: {content.decode()}")
        return spent

    def throughput(self, bodies: Sequence[Body], clients: int) -> float:
        began = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(self.times, (bodies[first::clients] for first in range(clients))))
        return len(bodies) / (time.perf_counter() - began)

    def megabytes(self) -> float:
        [resident] = re.findall(r"VmRSS:\s+(\d+) kB", Path(f"/proc/{self.pid}/status").read_text())
        return int(resident) / 1024

    def is_ready(self) -> bool:
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as client:
            client.request("GET", "/ready")
            return client.getresponse().status == 200
        return False


@dataclass
class Checkout:
    root: Path
    scratch: Path
    variables: dict[str, str] = field(default_factory=dict)
    program: Sequence[str] = ("main_CONSOLE.py",)

    def console(self, *words: str, **settings: object) -> str:
        with self._start(words, settings, subprocess.PIPE, subprocess.PIPE) as process:
            output, remarks = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{self.root} ended with {process.returncode}:\n{output}{remarks}")
        return str(output)

    @contextmanager
    def serving(self, **settings: object) -> Iterator[Service]:
        """With an empty data folder, so that the catalog is indexed from nothing."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        own = {"port": port, "data_dir": mkdtemp(dir=self.scratch), "requests_per_minute": 10**9} | settings
        began = time.perf_counter()
        with TemporaryFile("w+") as log, self._start(["serve"], own, log, log) as process:
            try:
                service = Service(port, process.pid)
                while not service.is_ready():
                    if process.poll() is not None:
                        log.seek(0)
                        raise RuntimeError(f"The service of {self.root} did not start:\n{log.read()}")
                    time.sleep(0.1)
                service.start_up = time.perf_counter() - began
                yield service
            finally:
                process.terminate()

    def _start(self, words: Sequence[str], settings: dict[str, object], out: Any, errors: Any) -> subprocess.Popen[str]:
        # An installed package has its bytecode, and a user's own settings would change what is measured.
        dropped = ("DESPACHANTE_", "PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS")
        variables = {name: value for name, value in os.environ.items() if not name.startswith(dropped)} | self.variables
        own = {"data_dir": self.scratch / self.root.name} | settings
        variables |= {f"DESPACHANTE_{name.upper()}": str(value) for name, value in own.items()}
        command = [sys.executable, *self.program, *words]
        return subprocess.Popen(
            command, cwd=self.root, env=variables, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, text=True
        )
