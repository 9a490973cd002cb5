"""The entry points as real processes."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
import tomllib
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from despachante.service.access.gate import Gate
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import load_settings
from despachante.store.opening import open_store
from tests.ports import free_port

ROOT = Path(__file__).parents[2]
TCU = "Gere o relatório do TCU de 2022"

# Runs a script, and notes every address that Python looks up or sends to. Any but loopback is also stopped.
WATCHED = """
import json, runpy, sys

log = open("addresses.jsonl", "w", buffering=1)

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        address = arguments[:2]
    else:
        return
    if address is not None:
        print(json.dumps(address, default=str), file=log)
        if address[0] != "127.0.0.1":
            raise OSError("offline")

sys.addaudithook(watch)
sys.path.insert(0, sys.argv[1])
sys.argv = [f"{sys.argv[1]}/{sys.argv[2]}", *sys.argv[3:]]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture
def start(data_dir, demo_url):
    """Starts a watched script on the demo's catalog, with no switch that would keep a library quiet."""
    quieting = ("OFFLINE", "TELEMETRY", "DO_NOT_TRACK")
    environment = {name: value for name, value in os.environ.items() if not name.endswith(quieting)}
    environment |= {"DEMO_URL": demo_url, "DESPACHANTE_CATALOG": str(DEMO_CATALOG), "PYTHONUTF8": "1"}
    started = []

    def run(*argv, stdin=subprocess.DEVNULL, **extra):
        command = [sys.executable, "-c", WATCHED, ROOT, *map(str, argv)]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, env=environment | extra, encoding="utf-8", **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def contacted():
    return {"http://{}:{}".format(*json.loads(line)) for line in Path("addresses.jsonl").read_text().splitlines()}


def test_a_conversation_at_a_terminal_contacts_only_the_configured_system(start, demo_url):
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "rb") as stdin:
        process = start("main_CONSOLE.py", stdin=stdin)
        keys.write(f"{TCU}\n\x04".encode())
        out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    assert "Digite um comando" in err
    assert f"GET {demo_url}/tcu-report?year=2022" in out
    assert contacted() == {demo_url}


def test_the_service_contacts_only_the_configured_system(start, demo_url):
    port = free_port()
    process = start("main.py", "--port", port)
    deadline = time.monotonic() + 300
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.ConnectError):
                if client.get("/ready").status_code == 200:
                    break
            time.sleep(0.1)
        assert process.poll() is None, process.communicate()
        assert client.post("/v1/commands", json={"command": TCU}).json()["status"] == "done"
    process.send_signal(signal.SIGTERM)
    _, err = process.communicate(timeout=60)
    log = [json.loads(line) for line in err.splitlines()]
    assert [line["status"] for line in log if line.get("path") == "/v1/commands"] == ["done"]
    assert "shutdown complete" in err
    assert "Traceback" not in err
    assert contacted() == {demo_url}


def test_a_service_with_no_model_says_so_and_fetches_nothing(start):
    process = start("main.py", "--port", free_port(), DESPACHANTE_EMBEDDER="nobody/absent")
    _, err = process.communicate(timeout=120)
    assert process.returncode == 3
    assert "scripts/run models pull" in err
    assert "Traceback" not in err
    assert contacted() == set()


def test_a_pull_is_needed_only_once(start):
    process = start("main_CONSOLE.py", "models", "pull")
    _, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    assert contacted() == set()


@pytest.mark.parametrize("argv", ["tools list", "keys list", "keys create ana", "--version", "keys --help"])
def test_a_closed_pipe_exits_with_141_and_makes_no_key(data_dir, demo_url, argv):
    reading, writing = os.pipe()
    os.close(reading)
    environment = os.environ | {"DEMO_URL": demo_url, "DESPACHANTE_CATALOG": str(DEMO_CATALOG), "PYTHONUNBUFFERED": ""}
    command = [sys.executable, ROOT / "main_CONSOLE.py", *argv.split()]
    with os.fdopen(writing, "wb") as closed:
        ran = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, env=environment, check=False)
    assert (ran.returncode, ran.stderr) == (141, b"")
    with open_store(load_settings()) as store:
        assert not Gate(load_settings(), store.keys).locked()


def test_the_version_is_the_packages(console):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    ran = console("--version")
    assert (ran.code, ran.out) == (0, f"despachante {version}\n")


def test_uvicorn_finds_the_app_and_torch_is_not_imported_for_it():
    check = "import sys, main; assert callable(main.app) and 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
