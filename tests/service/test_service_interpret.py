import json

import pytest

from despachante.service.state.request_tools import RequestTools

ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
SCHEMA = {
    "type": "object",
    "properties": {"data": {"type": "string", "format": "date", "description": "Para qual data?"}},
    "required": ["data"],
}
AGENDA = {"type": "function", "function": {"name": "agenda", "description": "Mostra a agenda", "parameters": SCHEMA}}


def test_the_articles_command(client):
    reply = client.post("/v1/interpret", json={"command": ARTICLE}).json()
    [call] = reply["calls"]
    assert (reply["status"], call["name"], call["missing"]) == ("ready", "relatorio_financeiro", [])
    assert call["arguments"] == {"month": 4, "year": 2023, "forecast": True, "forecast_months": 6}
    assert call["evidence"]["month"] == {"text": "abril", "start": 39, "end": 44, "source": "command"}
    assert "results" not in reply


@pytest.mark.parametrize("now", ["2026-03-18T23:30:00-03:00", "2026-03-18T23:30:00"])
def test_request_tools_and_clock(client, now):
    body = {"command": "Mostre a agenda de amanhã", "tools": [AGENDA], "tool": "agenda", "now": now}
    [call] = client.post("/v1/interpret", json=body).json()["calls"]
    assert (call["name"], call["arguments"]) == ("agenda", {"data": "2026-03-19"})


def test_an_empty_list_means_no_tools(client):
    reply = client.post("/v1/interpret", json={"command": ARTICLE, "tools": [], "locale": "en-US"}).json()
    assert (reply["status"], reply["calls"], reply["message"]) == ("no_tool", [], "No tool is available.")


@pytest.mark.parametrize(("command", "cause"), [("", "empty"), (" \n", "empty"), ("a" * 8001, "8,000")], ids=len)
def test_every_route_refuses_a_bad_command(client, command, cause):
    replies = [client.post(route, json={"command": command}) for route in ("/v1/interpret", "/v1/commands")]
    for reply in [*replies, client.get("/llm_api", params={"command": command})]:
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r'{"command": "oi \ud800"}', "Unicode"),
        (r'{"command": "oi", "tools": [{"name": "\udc00"}]}', "Unicode"),
        (r'{"command": "oi", "\ud800": 1}', "Unicode"),
        ('{"command": NaN}', "NaN"),
        ('{"command": "oi", "tools": [{"name": "a", "parameters": {"maximum": 1e999}}]}', "infinite"),
        ('{"command": ', "not JSON"),
        ("[]", "JSON object"),
        ("", "required"),
        ('{"command": 7}', "command"),
        ('{"command": "oi", "now": "ontem"}', "now"),
        ('{"command": "oi", "now": "9999-12-31T00:00:00"}', "9999"),
        ('{"command": "oi", "locale": "fr"}', "locale"),
        ('{"command": "oi", "tool": "absent"}', "no tool named 'absent'"),
        ('{"command": "oi", "tools": [3]}', "not an object"),
        (json.dumps({"command": "oi", "tools": [AGENDA, AGENDA]}), "two tools have this name"),
    ],
)
def test_odd_input_gets_its_cause(client, body, cause):
    reply = client.post("/v1/interpret", content=body, headers={"content-type": "application/json"})
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("depth", [300, 480, 5000])
def test_deep_nesting_is_no_server_error(client, depth):
    schema = '{"type": "object", "properties": {"a": ' * depth + "{}" + "}}" * depth
    body = f'{{"command": "oi", "tools": [{{"name": "deep", "parameters": {schema}}}]}}'
    assert client.post("/v1/interpret", content=body, headers={"content-type": "application/json"}).status_code < 500


def test_the_tool_list(client):
    reply = client.get("/v1/tools")
    tools = {tool["name"]: tool for tool in reply.json()["tools"]}
    assert [tools[name]["effect"] for name in ("cadastrar_funcionario", "ficha_funcional")] == ["write", "read"]
    assert tools["relatorio_financeiro"]["requirements"][1]["question"] == "Para qual mês?"
    assert "127.0.0.1" not in reply.text


def test_request_tools_are_remembered_within_a_bound():
    cache = RequestTools(len(json.dumps([AGENDA])) + 10)
    first = cache.load([AGENDA])
    assert cache.load(json.loads(json.dumps([AGENDA]))) is first
    assert len(cache.load([AGENDA, {"name": "too_large_to_keep"}])) == 2
    cache.load([{"name": "other"}])
    assert cache.load([AGENDA]) is not first
