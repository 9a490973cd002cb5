"""The service's throughput and memory, on Linux: `python -m benchmarks.service_load`."""

import argparse
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import httpx

COMMANDS = ["Gere o relatório do TCU de 2022", "Quais os 3 produtos mais vendidos em 2023?", "balanço de maio de 2024"]


def new_tool(number: int) -> dict[str, Any]:
    """A request with a tool never seen before, in letters drawn at random so as to reach many word vectors."""
    thing = "".join(Random(number).choices("aeiounrstlcdm", k=7))
    parameters = {"properties": {"numero": {"type": "string", "description": f"Qual {thing}?"}}}
    function = {"name": f"ver_{thing}", "description": f"Consulta {thing}", "parameters": parameters}
    return {"command": f"consulte {thing} {number}", "tools": [{"type": "function", "function": function}]}


def resident(pid: int) -> str:
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    return f"{int(status['VmRSS']) / 1024:.0f} MB resident, {int(status['RssFile']) / 1024:.0f} of them mapped files"


def measure(client: httpx.Client, pid: int, requests: int) -> None:
    def send(body: dict[str, Any]) -> int:
        return client.post("/v1/interpret", json=body).status_code

    while True:
        with suppress(httpx.ConnectError):
            if client.get("/ready").json()["status"] != "loading":
                break
        time.sleep(0.2)
    bodies = [{"command": command} for command in COMMANDS] * 64
    for clients in (1, 16):
        began = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            codes = Counter(pool.map(send, bodies))
        print(f"{clients} at once: {len(bodies) / (time.perf_counter() - began):.1f} a second, {dict(codes)}")
    print(f"demo catalog: {resident(pid)}", flush=True)
    for first in range(0, requests, 1000):
        codes = Counter(send(new_tool(number)) for number in range(first, first + 1000))
        print(f"{first + 1000} requests with new tools: {resident(pid)}, {dict(codes)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    requests = parser.parse_args().requests
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [sys.executable, Path(__file__).parents[1] / "main_CONSOLE.py", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as service:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
                measure(client, service.pid, requests)
        finally:
            service.terminate()


if __name__ == "__main__":
    main()
