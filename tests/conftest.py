"""Keeps tests away from the user's settings and data, and from chance. The cache of hub models is shared."""

import gc
import json
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import httpx
import psycopg
import pytest
import uvicorn
from hypothesis.internal.conjecture import providers
from sqlalchemy import make_url

from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.loading import load_interpreter
from despachante.demo.server import running_demo
from despachante.service.app import create_app
from despachante.service.catalog import DEMO_CATALOG
from despachante.service.state.runtime import Runtime
from despachante.settings import load_settings
from despachante.values import Context, Match, find
from tests.sketches import NOW


def pytest_configure() -> None:
    # Hypothesis also draws constants from the modules imported so far, so its examples would depend on earlier tests.
    pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)
    # A shell's background job ignores SIGINT, and so would the programs that tests start and interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish() -> None:
    gc.freeze()  # or each full collection walks all of torch and Streamlit, and stops every thread meanwhile


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("DESPACHANTE_")]:
            patch.delenv(name)
        patch.setenv("DESPACHANTE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("DESPACHANTE_THREADS", "1")  # the other cores are for other workers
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
        patch.setattr("despachante.agents.loading.load_interpreter", lambda *_: interpreter)
        yield


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Runs the service on a real port with these settings, and gives a client for it."""

    @contextmanager
    def serve(wait=True, operator_key=None, **settings):
        loaded = load_settings(**{"data_dir": tmp_path_factory.mktemp("service")} | settings)
        app = create_app(Runtime(loaded, operator_key))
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
                        time.sleep(0.02)
                    yield client
            finally:
                server.should_exit = True
                thread.join(30)

    return serve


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


@pytest.fixture
def stand_in():
    """Starts a local system that gives its replies in turn, the last for ever, and keeps the requests in `seen`.

    A reply is `(status, JSON or bytes, headers?)`, None to hang up, or "silence".
    """
    with ExitStack() as cleanup:
        finished = threading.Event()

        def start(*replies):
            seen = []

            class Scripted(BaseHTTPRequestHandler):
                def do_GET(self):
                    body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                    seen.append(SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body))
                    reply = replies[min(len(seen), len(replies)) - 1]
                    if reply == "silence":
                        finished.wait(30)
                    elif reply:
                        status, content, headers = (*reply, {})[:3]
                        self.send_response(status)
                        for name, value in headers.items():
                            self.send_header(name, value)
                        with suppress(OSError):
                            self.end_headers()
                            self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

                do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

                def log_message(self, *_):
                    pass

            server = cleanup.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Scripted))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            cleanup.callback(server.shutdown)
            return SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", seen=seen)

        yield start
        finished.set()


@pytest.fixture
def postgres_url():
    """A new, empty database on the server that TEST_POSTGRES_URL names."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("needs PostgreSQL: set TEST_POSTGRES_URL, or use .ci/run")
    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _brief(match: Match) -> str:
    value = match.problem or f"{match.value}..{match.last}".removesuffix("..None")
    return value + (f" {match.unit}" if match.unit else "") + "?" * match.doubtful + "*" * match.composite


@pytest.fixture
def read_values() -> Callable[..., str]:
    """All that is found, as the tables write it: "first..last", "2 week", "?" if doubtful, "*" if composite."""

    def read(language: str, kind: str, text: str, prefer: str = "nearest") -> str:
        return "; ".join(_brief(match) for match in find(kind, text, Context(language, NOW, prefer)))

    return read
