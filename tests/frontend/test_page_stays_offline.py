"""Streamlit's look-ups of the machine's address. A hook notes each attempt, and stops it inside the process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from despachante import frontend
from tests.ports import free_port

FRONTEND = Path(frontend.__file__).parent
APP = str(FRONTEND / "app.py")
HOOK = """
import runpy, sys

log = open("attempts.txt", "w", buffering=1)

def stop(event, arguments):
    asks = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1"
    if asks or event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        print(event, arguments, file=log)
        raise OSError("offline")

sys.addaudithook(stop)
"""
STARTS = {
    "streamlit": f"sys.argv[1:1] = ['run', {APP!r}]; runpy.run_module('streamlit', None, '__main__')",
    "ui": f"runpy.run_path({str(FRONTEND / '__main__.py')!r}, None, '__main__')",
}
# What Streamlit prints when it listens on every interface, without listening on any.
BANNER = f"""
from streamlit import config
from streamlit.web import bootstrap
config._main_script_path = {APP!r}
bootstrap.load_config_options({{"server_address": "0.0.0.0"}})
bootstrap._print_url(False)
"""
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.mark.parametrize("start", STARTS)
def test_another_site_is_refused_with_no_look_up_even_before_the_first_visit(data_dir, start):
    port = free_port()
    command = [sys.executable, "-P", "-c", HOOK + STARTS[start], f"--server.port={port}"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as page,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            while page.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/_stcore/health")
                    break
                time.sleep(0.1)
            origins = ("http://other.invalid", "http://localhost")
            codes = [client.get("/_stcore/stream", headers=UPGRADE | {"Origin": one}).status_code for one in origins]
        finally:
            page.kill()
    assert (codes, Path("attempts.txt").read_text()) == ([403, 101], "")


def test_the_address_that_is_printed_needs_no_look_up(data_dir):
    ran = subprocess.run([sys.executable, "-c", HOOK + BANNER], capture_output=True, text=True, check=True)
    assert ("http://localhost:8501" in ran.stdout, Path("attempts.txt").read_text()) == (True, "")
