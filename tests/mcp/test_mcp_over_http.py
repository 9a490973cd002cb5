"""MCP servers at an address: their faults, credentials, certificates and proxies."""

import json
import socket
import ssl
import threading
from contextlib import ExitStack
from http.server import ThreadingHTTPServer

import pytest
import uvicorn
from mcp import types
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import JSONResponse, Response

from despachante.tools.errors import CatalogError
from despachante.tools.results import Limits
from despachante.tools.transports.mcp import watching
from despachante.tools.transports.run import run
from tests.tools.transports.test_routes import CA, CLIENT, OWN, Proxy

PATIENT, HASTY = Limits(30, backoff_seconds=0), Limits(0.5, read_attempts=1)
KEY = "the-right-key"


def sdk_server():
    server = MCPServer("remote")

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    def orders() -> list[dict]:
        return [{"id": 1}]

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    def whoami() -> str:
        return server.key

    @server.tool()
    async def grow(context: Context) -> str:
        server.add_tool(lambda: "new", name="new")
        await context.notify_tools_changed()
        return "grown"

    @server.tool()
    def pay(refuse: bool) -> str:
        raise ToolError("No such order.") if refuse else ZeroDivisionError

    return server


@pytest.fixture
def start():
    """Starts the SDK's own server. It wants its `key`, and answers calls with the responses in `faults` first."""

    def started(**options):
        server = sdk_server()
        server.key, server.faults, app = KEY, [], server.streamable_http_app()
        server.of_2025, server.sessions, server.forgotten = False, set(), set()

        async def guarded(scope, receive, send):
            headers = dict(scope.get("headers", ()))
            if scope["type"] == "http" and headers.get(b"authorization") != f"Bearer {server.key}".encode():
                return await JSONResponse({}, 401)(scope, receive, send)
            if server.of_2025 and b"mcp-method" in headers:
                return await JSONResponse({}, 400)(scope, receive, send)
            if headers.get(b"mcp-session-id") in server.forgotten:
                return await JSONResponse({}, 404)(scope, receive, send)
            server.sessions |= {value for name, value in headers.items() if name == b"mcp-session-id"}
            faulty = server.faults and headers.get(b"mcp-method") == b"tools/call"
            return await (server.faults.pop(0) if faulty else app)(scope, receive, send)

        config = uvicorn.Config(guarded, log_config=None, ws="none", timeout_graceful_shutdown=1, **options)
        running, listener = uvicorn.Server(config), cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        (thread := threading.Thread(target=running.run, args=([listener],), daemon=True)).start()
        server.address, server.running = listener.getsockname(), running
        server.url = f"{'https' if options else 'http'}://127.0.0.1:{server.address[1]}/mcp"
        server.entry = {"url": server.url, "headers": {"Authorization": "Bearer ${KEY}"}}
        server.stop = lambda: (setattr(running, "should_exit", True), thread.join(30))
        cleanup.callback(server.stop)
        return server

    with ExitStack() as cleanup:
        yield started


@pytest.fixture
def system(load, tmp_path):
    def read(**written):
        (tmp_path / "crm.json").write_text(json.dumps({"systems": {"crm": written}}))
        return load(tmp_path / "crm.json", KEY=KEY)

    return read


def test_statuses_and_a_changed_list(start, load):
    remote = start()
    with pytest.raises(CatalogError, match="HTTP 401"):
        load({"remote": remote.entry}, KEY="a-wrong-key")
    tools = load({"remote": remote.entry}, KEY=KEY)
    remote.faults += [JSONResponse({}, 503)]
    read = run(tools["orders"], {}, PATIENT)
    assert (read.data, [one.status for one in read.attempts]) == ([{"id": 1}], [503, None])
    remote.faults += [JSONResponse({}, 503), JSONResponse({}, 403)]
    assert [run(tools["grow"], {}, PATIENT).outcome for _ in range(2)] == ["unknown", "failed"]
    with watching(tools.values(), (changed := threading.Event()).set):
        assert run(tools["grow"], {}, PATIENT).data == "grown"
        assert changed.wait(30)
        assert "new" in load({"remote": remote.entry}, KEY=KEY)
    remote.stop()
    assert run(tools["grow"], {}, HASTY).outcome == "not_sent"


def test_a_write_that_crashes_may_have_taken_place(start, load):
    remote = start()
    tools = load({"remote": remote.entry}, KEY=KEY)
    refused, crashed = (run(tools["pay"], {"refuse": one}, PATIENT) for one in (True, False))
    assert (refused.outcome, refused.detail, crashed.outcome) == ("failed", "No such order.", "unknown")

    async def dies_while_it_answers(scope, receive, send):
        for listening in remote.running.servers:
            listening.close()
        resumable = Response("id: 1\nretry: 1\ndata:\n\n", 200, {"connection": "close"}, "text/event-stream")
        for other in remote.running.server_state.connections:
            other.shutdown()
        await resumable(scope, receive, send)

    remote.faults.append(dies_while_it_answers)
    assert run(tools["grow"], {}, PATIENT).outcome == "unknown"


def test_a_lost_session_is_opened_again(start, load):
    remote = start()
    remote.of_2025 = True
    tools = load({"remote": remote.entry}, KEY=KEY)
    for name in ("orders", "grow"):
        remote.forgotten |= remote.sessions
        assert run(tools[name], {}, PATIENT).outcome == "done"
    assert len(remote.sessions) == 3


def test_an_oauth_token_is_fetched_renewed_and_masked(start, system, stand_in):
    remote = start()
    granted = [(200, {"access_token": token}) for token in (KEY, "the-second-key", "the-third-key")]
    tokens = stand_in(*granted, (400, {"error": "invalid_client"}))
    auth = {"type": "oauth2", "token_url": tokens.url, "client_id": "a", "client_secret": "b"}
    tools = system(url=remote.url, auth=auth)
    assert (run(tools["whoami"], {}, PATIENT).data, len(tokens.seen)) == ("***", 1)
    for remote.key, name in [("the-second-key", "orders"), ("the-third-key", "grow")]:
        assert run(tools[name], {}, PATIENT).outcome == "done"
    remote.key = "another"
    refused = run(tools["grow"], {}, PATIENT)
    assert (refused.problem, refused.outcome, refused.detail) == ("no_token", "not_sent", "invalid_client")
    with pytest.raises(CatalogError, match="share one session"):
        system(url=remote.url, auth={"type": "caller"})


def test_certificates_and_a_proxy(start, system, tmp_path):
    CA.cert_pem.write_to_path(tmp_path / "ca.pem")
    CLIENT.private_key_and_cert_chain_pem.write_to_path(tmp_path / "client.pem")
    CA.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    own = {"ssl_certfile": tmp_path / "server.pem", "ssl_ca_certs": str(tmp_path / "ca.pem")}
    remote = start(**own, ssl_cert_reqs=ssl.CERT_REQUIRED)
    with pytest.raises(CatalogError, match=r"tls\.ca"):
        system(**remote.entry)
    with pytest.raises(CatalogError, match="gave no tools"):
        system(**remote.entry, tls={"ca": "ca.pem"})
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.target, proxy.seen = remote.address, []
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(CatalogError, match="The proxy answered 407"):
            system(**remote.entry, tls=OWN, proxy=f"http://127.0.0.1:{proxy.server_port}")
        tools = system(**remote.entry, tls=OWN, proxy=f"http://ana:s3cret@127.0.0.1:{proxy.server_port}")
        assert (run(tools["orders"], {}, PATIENT).data, bool(proxy.seen)) == ([{"id": 1}], True)
        assert "s3cret" not in repr(tools["orders"])
        proxy.shutdown()
    assert run(system(**remote.entry, tls=OWN, proxy="${NONE:-}")["grow"], {}, PATIENT).outcome == "done"
