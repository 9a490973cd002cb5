import gzip
import json
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import pytest

from despachante.tools.results import Limits, ToolResult
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.send import send
from tests.sketches import build_request

Answer = Callable[[BaseHTTPRequestHandler], None]
Serve = Callable[[Answer], str]
TOKEN = "s3cret-token"


@pytest.fixture
def serve() -> Iterator[Serve]:
    with ExitStack() as cleanup:

        def start(answer: Answer) -> str:
            class Handler(BaseHTTPRequestHandler):
                def do_GET(self) -> None:
                    with suppress(OSError):
                        answer(self)

                do_POST = do_GET

                def log_message(self, format: str, *args: Any) -> None:
                    """Stay quiet."""

            server = cleanup.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            cleanup.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield start


def reply(status: int, body: bytes = b"", headers: dict[str, str] | None = None) -> Answer:
    def answer(handler: BaseHTTPRequestHandler) -> None:
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        handler.send_response(status)
        for name, value in ({"Content-Length": str(len(body))} | (headers or {})).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)

    return answer


def echo(handler: BaseHTTPRequestHandler) -> None:
    body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
    del handler.headers["Content-Length"]
    seen = [handler.path, handler.headers["Who"], handler.headers["Authorization"], json.loads(body or "null")]
    reply(200, json.dumps(seen).encode())(handler)


def call(url: str, method: str = "GET", seconds: float = 10, **arguments: Any) -> ToolResult:
    endpoint = Endpoint(method, url, "/a", {"Authorization": f"Bearer {TOKEN}"})
    tool = Tool("t", "", (Requirement("who", "", location="header"), Requirement("note", "")), transport=endpoint)
    return send(build_request(tool, arguments), Limits(seconds, 10_000))


def test_values_arrive_as_given(serve: Serve) -> None:
    result = call(serve(echo), "POST", who="João", note='a"\n&b')
    assert result == ToolResult(200, ["/a", "João", f"Bearer {TOKEN}", {"note": 'a"\n&b'}])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (reply(204), ToolResult(204)),
        (reply(200, gzip.compress(b"[1]"), {"Content-Encoding": "gzip"}), ToolResult(200, [1])),
        (reply(200, b'"\xe7"', {"Content-Type": "application/json; charset=latin-1"}), ToolResult(200, "ç")),
        (reply(200, b"<html>login</html>"), ToolResult(200, problem="not_json")),
        (reply(200, b"[NaN]"), ToolResult(200, problem="not_json")),
        (reply(200, b"[" * 300 + b"]" * 300), ToolResult(200, problem="not_json")),
        (reply(200, b"oops", {"Content-Encoding": "gzip"}), ToolResult(200, problem="not_json")),
        (reply(200, b"1" * 10_001), ToolResult(200, problem="too_large")),
        (reply(200, gzip.compress(b" " * 5_000_000), {"Content-Encoding": "gzip"}), ToolResult(200, None, "too_large")),
        (reply(200, b"[1", {"Content-Length": "99"}), ToolResult(problem="unreachable")),
        (reply(502, b"<h1>Bad Gateway</h1>"), ToolResult(502, problem="server_error")),
        (reply(500, b"disk\nfull\x1b"), ToolResult(500, problem="server_error", detail="disk full")),
        (reply(302, headers={"Location": "/a"}), ToolResult(302, problem="redirect")),
    ],
)
def test_replies(serve: Serve, answer: Answer, expected: ToolResult) -> None:
    assert call(serve(answer)) == expected


def test_rejection_keeps_the_message_and_loses_the_secret(serve: Serve, caplog: pytest.LogCaptureFixture) -> None:
    body = {"detail": [{"loc": ["query", "year"], "msg": f"not for {TOKEN}"}]}
    with caplog.at_level(logging.INFO):
        result = call(serve(reply(422, json.dumps(body).encode())))
    assert (result.problem, result.detail) == ("rejected", "year: not for ***")
    assert TOKEN not in repr(result)
    assert not caplog.records


def test_system_that_is_down() -> None:
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert call(f"http://127.0.0.1:{reserved.getsockname()[1]}") == ToolResult(problem="unreachable", sent=False)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_trickling_reply_is_cut_at_the_deadline(serve: Serve, start: bytes) -> None:
    cut = threading.Event()

    def trickle(handler: BaseHTTPRequestHandler) -> None:
        try:
            for piece in [start, *[b"1"] * 600]:
                handler.wfile.write(piece)
                time.sleep(0.05)
        except OSError:
            cut.set()

    assert call(serve(trickle), seconds=1).problem == "timeout"
    assert cut.wait(10)


@pytest.mark.parametrize(
    ("method", "status", "problem"), [("GET", 302, None), ("POST", 307, None), ("POST", 302, "redirect")]
)
def test_redirect_within_the_system(serve: Serve, method: str, status: int, problem: str | None) -> None:
    url = serve(lambda handler: (echo if handler.path == "/b" else reply(status, headers={"Location": "/b"}))(handler))
    assert call(url, method).problem == problem


def test_neither_redirects_nor_proxies_reach_another_server(serve: Serve, monkeypatch: pytest.MonkeyPatch) -> None:
    visits: list[BaseHTTPRequestHandler] = []
    other = serve(visits.append)
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert call(serve(reply(307, headers={"Location": other}))).problem == "redirect"
    assert visits == []
