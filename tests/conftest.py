"""Keeps tests away from the user's settings and data. The model cache is shared, as the models are real."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from agents.interpreter import Interpreter
from agents.loading import load_interpreter
from demo.server import running_demo
from service.catalog import DEMO_CATALOG
from settings import load_settings


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("DESPACHANTE_")]:
            patch.delenv(name)
        patch.setenv("DESPACHANTE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.chdir(tmp_path_factory.mktemp("work"))  # .env is read from the working folder
        yield


@pytest.fixture
def data_dir(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A data folder and a working folder for one test alone."""
    monkeypatch.setenv("DESPACHANTE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="session")
def interpreter(isolated: None) -> Interpreter:
    """The default models, loaded once."""
    return load_interpreter(load_settings())


@pytest.fixture(scope="session")
def demo_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with running_demo(tmp_path_factory.mktemp("demo") / "demo.db") as url:
        yield url


@pytest.fixture(scope="module")
def shared_models(interpreter: Interpreter) -> Iterator[None]:
    """A console or service started in this process gets the `interpreter` in place of a second copy of the models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agents.loading.load_interpreter", lambda settings: interpreter)
        yield


@pytest.fixture
def faulty_catalog(tmp_path: Path) -> Iterator[Callable[[str], Path]]:
    """Writes the demo's catalog for a system that is "down", "slow" or answers with "html"."""
    finished = threading.Event()

    class Faulty(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path.startswith("/slow"):
                finished.wait(30)
                return
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>Login</html>")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Faulty) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # never listens, so connections are refused
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def write(fault: str) -> Path:
            url = f"http://127.0.0.1:{deaf.getsockname()[1] if fault == 'down' else server.server_port}/{fault}"
            path = tmp_path / f"{fault}.yaml"
            path.write_text(DEMO_CATALOG.read_text("utf-8").replace("${DEMO_URL}", url), "utf-8")
            return path

        yield write
        finished.set()
        server.shutdown()
