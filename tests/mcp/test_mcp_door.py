"""Despachante as an MCP server, through the SDK's client, in both eras of the protocol."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from despachante.settings import load_settings
from despachante.store.opening import open_store

pytestmark = pytest.mark.anyio
eras = pytest.mark.parametrize("mode", ["auto", "legacy"])

ROOT = Path(__file__).parents[2]
CATALOG = """
systems:
  shop: {base_url: URL}
tools:
  - name: consultar_pedido
    description: Consulta a situação de um pedido
    request: GET /orders/{id}
    requirements:
      id: {question: "Qual o número do pedido?", type: integer}
  - name: cancelar_pedido
    description: Cancela um pedido
    roles: [vendas]
    request: DELETE /orders/{id}
    requirements:
      id: {question: "Qual o número do pedido?", type: integer}
"""
CANCEL = {"command": "Cancele o pedido 81"}
OPENING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def shop(stand_in, tmp_path):
    system = stand_in((200, {"id": 81, "state": "paid"}))
    (tmp_path / "shop.yaml").write_text(CATALOG.replace("URL", system.url))
    settings = {"catalog": [tmp_path / "shop.yaml"], "data_dir": tmp_path / "data"}
    with open_store(load_settings(**settings)) as store:
        keys = {"ana": store.keys.create("ana", ["vendas"], {})[1], "rui": store.keys.create("rui", [], {})[1]}
        sent = lambda: [one.path for one in system.seen if one.method == "DELETE"]  # noqa: E731
        yield SimpleNamespace(settings=settings, keys=keys, store=store, writes=sent)


@pytest.fixture
def connect(serving, shared_models, shop, request):
    with serving(**shop.settings, **getattr(request, "param", {})) as http:

        @asynccontextmanager
        async def as_caller(name="ana", **options):
            async with (
                httpx2.AsyncClient(
                    headers={"Authorization": f"Bearer {shop.keys[name]}"}, timeout=120, trust_env=False
                ) as sender,
                Client(streamable_http_client(f"{http.base_url}/mcp", http_client=sender), **options) as client,
            ):
                yield client

        def post(name, body=OPENING, **headers):
            usual = {"Accept": "application/json, text/event-stream", "Authorization": f"Bearer {shop.keys.get(name)}"}
            return http.post("/mcp", json=body, headers=usual | headers)

        as_caller.post, as_caller.url = post, str(http.base_url)
        yield as_caller


def person(*answers):
    """Answers the forms in turn: True ticks the box, False leaves it, and a word is that action."""

    async def answer(_, form):
        answer.forms.append(form.message)
        given = answers[len(answer.forms) - 1]
        if isinstance(given, str):
            return types.ElicitResult(action=given)
        return types.ElicitResult(action="accept", content={"confirm": given})

    answer.forms = []
    return answer


async def call(client, name="run_command", **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, name="run_command", **arguments):
    result = await client.call_tool(name, arguments)
    assert result.is_error
    return result.content[0].text


async def test_finding_interpreting_and_reading(connect, shop):
    async with connect() as ana, connect("rui") as rui:
        listed = {tool.name: tool.annotations.read_only_hint for tool in (await ana.list_tools()).tools}
        assert listed == {"find_tools": True, "interpret_command": True, "run_command": False}
        found = (await call(ana, "find_tools", need="cancelar um pedido"))["tools"]
        assert (found[0]["name"], found[0]["requirements"][0]["name"]) == ("cancelar_pedido", "id")
        assert [one["name"] for one in (await call(rui, "find_tools", need="cancelar"))["tools"]] == [
            "consultar_pedido"
        ]
        assert "no tool named" in await refusal(rui, **CANCEL, tool="cancelar_pedido")

        [shown] = (await call(ana, "interpret_command", **CANCEL))["calls"]
        assert (shown["name"], shown["arguments"], list(shop.store.audit.export())) == (
            "cancelar_pedido",
            {"id": 81},
            [],
        )

        asked = await call(ana, command="Consulte a situação do pedido", tool="consultar_pedido")
        assert (asked["status"], asked["choices"]) == ("needs_input", [])
        assert await refusal(rui, command="81", conversation=asked["conversation"])
        answered = await call(ana, command="81", conversation=asked["conversation"])
        assert answered["results"][0]["data"] == {"id": 81, "state": "paid"}
        assert ("81" in answered["message"], "tables" in answered["results"][0]["answer"]) == (True, False)

        assert "command is empty" in await refusal(ana, command=" ")
        assert "Send `command`" in await refusal(ana)
        assert "confirm:" in await refusal(ana, confirm="x", conversation=asked["conversation"])


@eras
@pytest.mark.parametrize("connect", [{"max_concurrent_requests": 3}], indirect=True)
async def test_only_a_ticked_box_sends_a_write(connect, shop, mode):
    asking = person("decline", "cancel", "accept", False, True)
    async with connect(mode=mode, elicitation_callback=asking) as client:
        for _ in range(4):
            dropped = await call(client, **CANCEL)
            assert (dropped["status"], dropped["calls"], shop.writes()) == ("no_tool", [], [])
        assert (await call(client, **CANCEL))["status"] == "done"
    assert all("81" in form for form in asking.forms)
    assert shop.writes() == ["/orders/81"]
    assert [(one["caller"], one["outcome"]) for one in shop.store.audit.export()] == [("key:ana", "done")]


async def test_an_answer_that_arrives_twice_sends_once(connect, shop):
    async with connect(elicitation_callback=person()) as ana, connect("rui") as rui:
        asked = await ana.session.call_tool("run_command", CANCEL, allow_input_required=True)
        ticked = {"input_responses": {"confirm": types.ElicitResult(action="accept", content={"confirm": True})}}
        assert (await rui.call_tool("run_command", CANCEL, request_state=asked.request_state, **ticked)).is_error
        assert (await ana.call_tool("run_command", CANCEL, request_state="other", **ticked)).is_error
        for repeated in (False, True):
            result = await ana.call_tool("run_command", CANCEL, request_state=asked.request_state, **ticked)
            assert (result.structured_content["repeated"], shop.writes()) == (repeated, ["/orders/81"])


@eras
async def test_without_a_form_a_write_is_only_shown(connect, shop, mode):
    async with connect(mode=mode) as client:
        shown = await call(client, **CANCEL)
        assert (shown["status"], "pending" in shown) == ("needs_confirmation", False)
        for yes in ("sim", "yes", "sim, por favor"):
            assert (await call(client, command=yes, conversation=shown["conversation"]))[
                "status"
            ] == "needs_confirmation"
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("confirm_calls", {"conversation": shown["conversation"], "pending": ""})
    assert shop.writes() == []


@pytest.mark.parametrize("connect", [{"mcp_confirm_tool": True}], indirect=True)
async def test_the_confirming_tool(connect, shop):
    async with connect() as client, connect(elicitation_callback=person()) as with_forms:
        tool = (await client.list_tools()).tools[-1]
        assert (tool.name, tool.annotations.destructive_hint) == ("confirm_calls", True)
        shown = await call(client, **CANCEL)
        confirmation = {key: shown[key] for key in ("conversation", "pending")}
        assert "can ask the person" in await refusal(with_forms, "confirm_calls", **confirmation)
        await call(client, "confirm_calls", **confirmation | {"pending": "another"})
        assert shop.writes() == []
        for _ in range(2):
            assert (await call(client, "confirm_calls", **confirmation))["status"] == "done"
    assert shop.writes() == ["/orders/81"]


@pytest.mark.parametrize(
    "connect", [{"mcp_origins": "https://chat.example.com", "requests_per_minute": 6}], indirect=True
)
def test_keys_origins_sessions_and_limits(connect):
    assert connect.post("nobody").status_code == 401
    origins = {"https://other.example.com": 403, "null": 403, "https://chat.example.com": 200, connect.url: 200}
    assert {origin: connect.post("ana", Origin=origin).status_code for origin in origins} == origins
    session = {"Mcp-Session-Id": connect.post("ana").headers["mcp-session-id"]}
    ping = {"jsonrpc": "2.0", "id": 2, "method": "ping"}
    assert [connect.post(name, ping, **session).status_code for name in ("rui", "ana", "ana")] == [404, 200, 429]


async def test_over_stdio(shop):
    environment = {
        "DESPACHANTE_DATA_DIR": str(shop.settings["data_dir"]),
        "DESPACHANTE_CREDENTIAL": shop.keys["ana"],
    }
    arguments = [str(ROOT / "main_CONSOLE.py"), "mcp", "--catalog", str(shop.settings["catalog"][0])]
    started = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ) | environment)
    async with Client(stdio_client(started, sys.__stderr__), elicitation_callback=person("decline", True)) as client:
        assert [(await call(client, **CANCEL))["status"] for _ in range(2)] == ["no_tool", "done"]
        shop.store.keys.revoke(next(key.id for key in shop.store.keys.all() if key.name == "ana"))
        assert "revoked" in await refusal(client, **CANCEL)
    assert shop.writes() == ["/orders/81"]
    assert [one["caller"] for one in shop.store.audit.export()] == ["key:ana"]


def test_the_documented_client(serving, shared_models, documented, capsys):
    with serving() as http:
        exec(documented("asyncio.run").replace("http://127.0.0.1:8000", str(http.base_url)), {"input": lambda _: "sim"})
    assert capsys.readouterr().out == "done\n"


def test_the_sdk_is_imported_only_on_use():
    script = "import sys, despachante.service.app, despachante.console.commands.session; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
