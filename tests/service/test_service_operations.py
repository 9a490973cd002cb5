"""Limits, overload, logs, metrics and the API docs."""

import json
import logging
import re
import socket
import threading
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from fastapi import HTTPException
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import Pool, event

from despachante.agents.dialogue.agent import Agent
from despachante.service.observing.logs import JsonFormatter
from despachante.service.state.request_tools import IN_A_TOOL, MOST_TOOLS, RequestTools
from despachante.service.web.admission import Slots
from despachante.settings import load_settings
from despachante.store.database import StoreError
from despachante.store.keys import Keys
from despachante.store.opening import open_store
from despachante.tools.errors import CatalogError
from despachante.tools.patterns import matches, time_budget

pytestmark = pytest.mark.usefixtures("shared_models")

NOTHING = {"command": "oi", "tools": []}
CPF = "529.982.247-25"


def tool(parameters, name="search", description="Searches for a code"):
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def fields(count, schema):
    return {"type": "object", "properties": {f"code{n}": schema(n) for n in range(count)}}


@pytest.fixture
def log(caplog, monkeypatch):
    """Gives the service's log lines so far, parsed."""
    caplog.handler.setFormatter(JsonFormatter())
    # `configure_logs` turns uvicorn's own access log off, and a server inside a test doesn't call it.
    monkeypatch.setattr(logging.getLogger("uvicorn.access"), "disabled", True)

    def lines(key):
        for _ in range(1500):  # the line is written just after the reply
            found = [line for line in map(json.loads, caplog.text.splitlines()) if line["request_id"] == key]
            if found and found[-1]["message"] == "request":
                return found
            time.sleep(0.02)
        pytest.fail(f"Nothing was logged for {key}.")

    with caplog.at_level(logging.INFO, "despachante.service"):
        yield lines


def test_a_large_body_gets_413_with_or_without_its_length(serving):
    with serving(max_body_bytes=1000) as client:
        for content in (b" " * 1001, iter([b" " * 600] * 2)):
            reply = client.post("/v1/interpret", content=content)
            assert (reply.status_code, "1,000 bytes" in reply.json()["detail"]) == (413, True)
        assert client.post("/v1/interpret", json=NOTHING).status_code == 200


def test_a_body_that_stalls_holds_no_place_and_gets_408(serving, monkeypatch):
    monkeypatch.setattr("despachante.service.web.admission.BODY_SECONDS", 2)
    with serving(max_concurrent_requests=1) as client, socket.socket() as slow:
        slow.settimeout(20)
        slow.connect(("127.0.0.1", client.base_url.port))
        slow.sendall(b"POST /v1/interpret HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert client.post("/v1/interpret", json=NOTHING).status_code == 200
        assert slow.recv(100).startswith(b"HTTP/1.1 408")


def test_each_caller_has_a_rate_of_their_own(serving, data_dir):
    with serving(requests_per_minute=3, data_dir=data_dir) as client, open_store(load_settings()) as store:
        ana, bia = ({"Authorization": f"Bearer {store.keys.create(name, [], {})[1]}"} for name in ("ana", "bia"))
        replies = [client.post("/v1/interpret", json=NOTHING, headers=ana) for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert 0 < int(replies[-1].headers["retry-after"]) <= 60
        assert client.post("/v1/interpret", json=NOTHING, headers=bia).status_code == 200
        assert client.get("/ready").status_code == 200


def test_overload_gets_503_at_once_and_passes(serving, monkeypatch):
    inside, release, interpret = threading.Semaphore(0), threading.Event(), Agent.interpret
    monkeypatch.setattr(Agent, "interpret", lambda *given: inside.release() or (release.wait(30) and interpret(*given)))
    with serving(max_concurrent_requests=2) as client, ThreadPoolExecutor(2) as pool:
        held = [pool.submit(client.post, "/v1/interpret", json=NOTHING) for _ in range(2)]
        assert all(inside.acquire(timeout=30) for _ in held)
        refused = client.post("/v1/interpret", json=NOTHING)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert client.get("/ready").status_code == 200
        assert "despachante_requests_in_progress 2.0" in client.get("/metrics").text
        release.set()
        assert [one.result().status_code for one in held] == [200, 200]
        assert client.post("/v1/interpret", json=NOTHING).status_code == 200


def test_a_busy_caller_leaves_slots_for_the_others(serving, data_dir, monkeypatch):
    inside, release, interpret = threading.Semaphore(0), threading.Event(), Agent.interpret
    monkeypatch.setattr(Agent, "interpret", lambda *given: inside.release() or (release.wait(30) and interpret(*given)))
    with (
        serving(max_concurrent_requests=4, data_dir=data_dir) as client,
        open_store(load_settings()) as store,
        ThreadPoolExecutor(2) as pool,
    ):
        ana, bia = ({"Authorization": f"Bearer {store.keys.create(name, [], {})[1]}"} for name in ("ana", "bia"))
        held = [pool.submit(client.post, "/v1/interpret", json=NOTHING, headers=ana) for _ in range(2)]
        assert all(inside.acquire(timeout=30) for _ in held)
        refused = client.get("/v1/tools", headers=ana)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert client.get("/v1/tools", headers=bia).status_code == 200
        release.set()
        assert [one.result().status_code for one in held] == [200, 200]
        assert client.get("/v1/tools", headers=ana).status_code == 200


def test_busy_callers_settle_at_equal_shares():
    slots, running = Slots(64), deque()
    for _ in range(500):  # each takes all that it can, and then the oldest request ends
        for name in ("ana", "bia", "caio"):
            with suppress(HTTPException):
                while True:
                    request = ExitStack()
                    request.enter_context(slots.held(name))
                    running.append((name, request))
        shares = Counter(name for name, _ in running)
        running.popleft()[1].close()
    assert shares == pytest.approx({"ana": 16, "bia": 16, "caio": 16}, abs=1)


def test_the_limits_sit_above_real_use(monkeypatch):
    address = fields(4, lambda n: {"type": "string", "description": "주소의 일부 " * 20})
    schema = {"$defs": {"address": address}} | fields(5, lambda n: {"$ref": "#/$defs/address"})
    tools = [tool(schema, f"tool{n}", "Uma descrição longa. " * 200) for n in range(600)]
    assert len(json.dumps(tools)) < load_settings().max_body_bytes / 2
    [loaded] = RequestTools().load(tools[:1])
    # The others differ only in name, and would take ten seconds to load.
    monkeypatch.setattr("despachante.service.state.request_tools.load_openai", lambda items: [loaded] * len(items))
    assert len(RequestTools().load(tools)) == 600


def doubling():
    """Thirty short definitions that stand for a billion fields."""
    steps = {f"d{n}": fields(2, lambda _, n=n: {"$ref": f"#/$defs/d{n + 1}"}) for n in range(30)}
    return {"$defs": steps | {"d30": {"type": "string"}}, "$ref": "#/$defs/d0"}


TOO_MUCH = {
    "1,000": [tool({}, f"tool{n}") for n in range(MOST_TOOLS + 1)],
    "500 fields": [tool(doubling())],
    "25,000 fields": [tool(fields(500, lambda n: {}), f"tool{n}") for n in range(51)],
    "options": [tool(fields(1, lambda n: {"enum": list(range(IN_A_TOOL["options"] + 1))}))],
    "characters": [tool({"$defs": {"a": {"title": "x" * 9000}}} | fields(99, lambda n: {"$ref": "#/$defs/a"}))],
    "40 levels": [tool(json.loads('{"properties": {"a": ' * 41 + "{}" + "}}" * 41))],
    "pattern is too large": [tool(fields(1, lambda n: {"pattern": "((a{999}){999}){999}"}))],
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_too_much_in_the_tools_gets_422_and_the_limit(client, limit):
    reply = client.post("/v1/interpret", json={"command": "oi", "tools": TOO_MUCH[limit]})
    assert (reply.status_code, limit in reply.json()["detail"]) == (422, True)


def test_a_reference_fetches_nothing(client):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        remote = {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/schema.json"}
        reply = client.post("/v1/interpret", json={"command": "oi", "tools": [tool(fields(1, lambda n: remote))]})
        assert (reply.status_code, "is not local" in reply.json()["detail"]) == (422, True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_many_slow_patterns_share_one_time_limit(client, monkeypatch):
    monkeypatch.setattr("despachante.service.web.admission.PATTERN_SECONDS", 0.05)
    slow = fields(400, lambda n: {"type": "string", "pattern": f"^(a|b|ab){{200}}{n}$"})
    reply = client.post("/v1/interpret", json={"command": "oi", "tools": [tool(slow)]})
    assert (reply.status_code, "take too long" in reply.json()["detail"]) == (422, True)


def test_slow_searches_count_towards_that_limit():
    with time_budget(0.01), pytest.raises(CatalogError, match="take too long"):
        for _ in range(100):
            assert not matches("^(a|a)+$", "a" * 60 + "!")
    assert matches("^(a|a)+$", "aa")


def test_a_request_is_logged_under_its_id_and_without_its_command(client, log):
    reply = client.get("/llm_api", params={"command": f"segredo {CPF}"}, headers={"X-Request-ID": "abc-1"})
    [line] = log(reply.headers["x-request-id"])
    assert (line["request_id"], line["path"], line["code"], line["caller"]) == ("abc-1", "/llm_api", 200, "local")
    assert "segredo" not in str(line)
    reply = client.get(f"/people/{CPF}%0Aforged", headers={"X-Request-ID": 'not "an" id'})
    assert re.fullmatch("[0-9a-f]{32}", reply.headers["x-request-id"])
    [line] = log(reply.headers["x-request-id"])
    assert (line["code"], line["path"].startswith("/people/"), CPF in line["path"]) == (404, True, False)


def test_a_fault_is_logged_with_its_place_and_without_its_words(client, log, monkeypatch):
    monkeypatch.setattr(Agent, "interpret", lambda agent, message, *_: int(message.command))
    reply = client.post("/v1/interpret", json={"command": "segredo"})
    key = reply.headers["x-request-id"]
    assert (reply.status_code, key in reply.json()["detail"]) == (500, True)
    fault, line = log(key)
    assert ("routes.py" in fault["error"], fault["error"].endswith("ValueError"), line["code"]) == (True, True, 500)
    assert "segredo" not in str(fault)


def test_metrics_count_by_route_and_outcome(serving):
    with serving() as client:
        for body in (NOTHING, NOTHING, {}):
            client.post("/v1/interpret", json=body)
        client.get("/anything/else")
        families = text_string_to_metric_families(client.get("/metrics").text)
    found = {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}
    assert found["despachante_requests_total", "/v1/interpret", "200"] == 2
    assert found["despachante_requests_total", "/v1/interpret", "422"] == 1
    assert found["despachante_requests_total", "404", "other"] == 1
    assert found["despachante_outcomes_total", "/v1/interpret", "no_tool"] == 2
    assert found["despachante_request_seconds_count", "/v1/interpret"] == 3
    assert found["despachante_ready",] == 1


def test_a_service_without_its_database_is_alive_and_not_ready(client, monkeypatch):
    def down(_):
        raise StoreError("The database failed (host db7 is down).")

    monkeypatch.setattr(Keys, "any", down)
    ready = client.get("/ready")
    assert (ready.status_code, ready.json()["status"], "db7" in ready.text) == (503, "unavailable", False)
    assert client.get("/").status_code == 200


def test_a_service_with_a_full_disk_is_not_ready_until_there_is_room(serving, data_dir, monkeypatch):
    def fill(connection, *_):  # SQLite's own "database or disk is full"
        connection.execute(f"PRAGMA max_page_count = {most_pages}")

    monkeypatch.setattr("despachante.service.state.storage.PROBE_SECONDS", 0)
    with open_store(load_settings()):
        most_pages = 1  # which it raises to the pages that there are
    event.listen(Pool, "checkout", fill)
    try:
        with serving(data_dir=data_dir) as client:
            assert client.get("/ready").json()["status"] == "unavailable"
            most_pages = 100_000
            assert (client.get("/ready").status_code, client.get("/v1/tools").status_code) == (200, 200)
    finally:
        event.remove(Pool, "checkout", fill)


def test_the_docs_page_takes_everything_from_the_service(client):
    page = client.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) == 3
    assert "://" not in page
    assert all(client.get(asset).status_code == 200 for asset in [*assets, "/openapi.json"])
