import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from despachante.service.catalog import DEMO_CATALOG
from tests.ports import free_port

ROOT = Path(__file__).parents[2]


def test_a_stop_lets_the_call_in_progress_finish(data_dir):
    port = free_port()
    with socket.create_server(("127.0.0.1", 0)) as system, ThreadPoolExecutor(1) as pool:
        system.settimeout(120)
        environment = {"DEMO_URL": f"http://127.0.0.1:{system.getsockname()[1]}", "DESPACHANTE_CATALOG": DEMO_CATALOG}
        command = [sys.executable, ROOT / "main.py", "--port", str(port)]
        service = subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

        def logged(words):
            return any(words in json.loads(line)["message"] for line in service.stderr)

        def converse():
            reply = client.post("/v1/commands", json={"command": "Gere o relatório do TCU de 2022"}).json()
            if reply["pending"]:
                confirmation = {"conversation": reply["conversation"], "confirm": reply["pending"]}
                reply = client.post("/v1/commands", json=confirmation).json()
            return reply

        try:
            assert logged("Ready")
            reply = pool.submit(converse)
            with system.accept()[0] as call:
                call.recv(65536)
                service.send_signal(signal.SIGTERM)
                assert logged("Waiting for connections")
                with pytest.raises(httpx.ConnectError):
                    client.get("/")
                time.sleep(0.3)
                call.sendall(b'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 8\r\n\r\n{"n": 1}')
            assert reply.result()["results"][0]["data"] == {"n": 1}
            assert logged("shutdown complete")
            assert service.wait(30) == -signal.SIGTERM
        finally:
            service.kill()
            service.communicate()
