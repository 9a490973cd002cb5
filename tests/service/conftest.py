import socket
import threading
import time
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from service.app import create_app
from service.runtime import Runtime
from settings import load_settings


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Runs the service on a real port with these settings, and gives a client for it."""

    @contextmanager
    def serve(wait=True, **settings):
        app = create_app(Runtime(load_settings(**{"data_dir": tmp_path_factory.mktemp("service")} | settings)))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply takes 40 ms
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            try:
                with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                    deadline = time.monotonic() + 120
                    while wait and client.get("/ready").json()["status"] == "loading":
                        assert time.monotonic() < deadline
                        time.sleep(0.05)
                    yield client
            finally:
                server.should_exit = True
                thread.join(30)

    return serve


@pytest.fixture(scope="module")
def client(serving, shared_models):
    with serving() as client:
        yield client
