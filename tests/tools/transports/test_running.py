"""Retries, writes, credentials and simulation, against real local servers."""

import json
import socket
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.formats.parsing import parse
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.results import Limits
from despachante.tools.transports.attempts import seconds_asked
from despachante.tools.transports.run import preview, run

QUICK = Limits(timeout_seconds=10, backoff_seconds=0.01)
OK = (200, {"ok": True})
SECRET = "s3cret/k3y+value"
OAUTH = {"type": "oauth2", "token_url": "/token", "client_id": "shop", "client_secret": "${SECRET}"}


def tool_on(url, method="GET", system=None, **keys):
    tool = {"name": "t", "description": "d", "request": f"{method} /a", "requirements": {"n": {"type": "integer"}}}
    document = {"systems": {"s": {"base_url": url} | (system or {})}, "tools": [tool | keys]}
    return load_document(parse(json.dumps(document).encode()), {"SECRET": SECRET}).tools[0]


def token(value, seconds=3600):
    return 200, {"access_token": value, "expires_in": seconds}


@pytest.fixture(autouse=True)
def no_tokens(monkeypatch):
    monkeypatch.setattr("despachante.tools.transports.oauth._tokens", {})  # a later server may get the same port


@pytest.mark.parametrize("trouble", [(429, {}), (502, b"<html>"), (503, {}), (504, {}), None])
def test_a_read_is_tried_again(stand_in, trouble):
    result = run(tool_on(stand_in(trouble, OK).url), {}, QUICK)
    assert (result.outcome, result.data) == ("done", {"ok": True})
    assert [attempt.status for attempt in result.attempts] == [trouble and trouble[0], 200]


@pytest.mark.parametrize(("status", "tries"), [(503, 3), (500, 1), (400, 1), (401, 1), (404, 1)])
def test_attempts_are_bounded(stand_in, status, tries):
    system = stand_in((status, {}))
    result = run(tool_on(system.url), {}, QUICK)
    assert (result.outcome, len(system.seen), len(result.attempts)) == ("failed", tries, tries)


def test_retry_after_is_waited_for(stand_in):
    tool, began = tool_on(stand_in((429, {}, {"Retry-After": "1"}), OK).url), time.monotonic()
    assert run(tool, {}, QUICK).outcome == "done"
    assert time.monotonic() - began >= 1


def test_a_long_retry_after_ends_the_call(stand_in):
    system = stand_in((429, {}, {"Retry-After": "3600"}), OK)
    assert (run(tool_on(system.url), {}, QUICK).status, len(system.seen)) == (429, 1)


def test_retry_after_may_be_a_date():
    assert 30 < seconds_asked(format_datetime(datetime.now(UTC) + timedelta(seconds=90), usegmt=True)) <= 90
    assert seconds_asked("Wed, 21 Oct 2015 07:28:00 GMT") == 0


@settings(derandomize=True, deadline=None)
@given(st.text() | st.from_regex(r"-?\d{1,9}(\.\d)?|\w{3}, \d\d Oct \d{1,9} \d\d:\d\d [+-]\d{4}", fullmatch=True))
def test_any_retry_after_is_a_wait(header):
    assert seconds_asked(header) >= 0


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        *(((status, {}), "unknown") for status in (500, 501, 503, 504)),
        ((429, {}), "failed"),
        (None, "unknown"),
        ("silence", "unknown"),
        ((200, b"<!DOCTYPE html><title>Sign in</title>"), "unknown"),
        ((201, b"<html>Created</html>"), "done"),
        ((200, b"<ok/>"), "done"),
        ((200, b"Saved"), "done"),
        ((200, b"\xe7\xe3"), "done"),
        ((200, b"1" * 5_000_001), "done"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_write_is_sent_once(stand_in, reply, outcome):
    system = stand_in(reply, OK)
    result = run(tool_on(system.url, "POST"), {"n": 1}, Limits(timeout_seconds=2) if reply == "silence" else QUICK)
    assert (result.outcome, len(system.seen)) == (outcome, 1)


def test_a_write_that_never_left_is_known_not_to_have_happened():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(tool_on(f"http://127.0.0.1:{deaf.getsockname()[1]}", "POST"), {}, QUICK)
    assert (result.outcome, len(result.attempts)) == ("not_sent", 1)


def test_only_writes_carry_an_idempotency_key(stand_in):
    system = stand_in(OK)
    write = tool_on(system.url, "POST")
    for tool, key in ((write, "k1"), (write, None), (write, None), (tool_on(system.url), "k2")):
        run(tool, {}, QUICK, key)
    given_key, first, second, of_read = (one.headers["Idempotency-Key"] for one in system.seen)
    assert (given_key, of_read) == ("k1", None)
    assert first and second and first != second


def test_the_effect_decides_on_retries_and_not_the_method(stand_in):
    assert run(tool_on(stand_in((503, {}), OK).url, "POST", effect="read"), {}, QUICK).outcome == "done"
    assert run(tool_on(stand_in((503, {}), OK).url, "GET", effect="write"), {}, QUICK).outcome == "unknown"


@pytest.mark.parametrize(("page", "outcome"), [(OK, "done"), ((422, {"detail": "n"}), "unknown")])
def test_a_write_is_not_called_refused_for_the_page_that_it_leads_to(stand_in, page, outcome):
    system = stand_in((303, b"", {"Location": "/a/7"}), page)
    assert run(tool_on(system.url, "POST"), {"n": 1}, QUICK).outcome == outcome
    assert [(one.method, one.path) for one in system.seen] == [("POST", "/a"), ("GET", "/a/7")]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_credentials_follow_no_redirect_to_another_server(stand_in, status):
    other = stand_in(OK)
    system = stand_in((status, b"", {"Location": other.url}))
    result = run(tool_on(system.url, system={"auth": {"type": "bearer", "token": "${SECRET}"}}), {}, QUICK)
    assert (result.problem, other.seen) == ("redirect", [])


BASIC = b64encode(f"ana:{SECRET}".encode()).decode()
IN_URL = "s3cret%2Fk3y%2Bvalue"


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    ("keys", "place", "sent"),
    [
        ({"auth": {"type": "bearer", "token": "${SECRET}"}}, "Authorization", f"Bearer {SECRET}"),
        ({"auth": {"type": "basic", "username": "ana", "password": "${SECRET}"}}, "Authorization", f"Basic {BASIC}"),
        ({"auth": {"type": "api_key", "name": "X-Key", "key": "${SECRET}"}}, "X-Key", SECRET),
        ({"auth": {"type": "api_key", "name": "k", "in": "cookie", "key": "${SECRET}"}}, "Cookie", f"k={SECRET}"),
        ({"auth": {"type": "api_key", "name": "k", "in": "query", "key": "${SECRET}"}}, None, f"/a?k={IN_URL}&n=1"),
        ({"headers": {"X-Token": "Token ${SECRET}"}}, "X-Token", f"Token {SECRET}"),
    ],
)
def test_a_secret_is_sent_and_never_shown(stand_in, caplog, status, keys, place, sent):
    caplog.set_level("INFO")
    system = stand_in((status, {"message": f"you sent {sent}"}))
    tool = tool_on(system.url, system=keys, sentence="{message}")
    result = run(tool, {"n": 1}, QUICK)
    assert (system.seen[0].headers[place] if place else system.seen[0].path) == sent
    shown = f"{result!r} {tool!r} {preview(tool, {'n': 1})} {caplog.text}"
    assert "you sent" in shown
    assert "s3cret" not in shown
    assert BASIC not in shown


def test_nothing_is_sent_while_a_credential_is_unset(stand_in):
    system = stand_in(OK)
    tool = tool_on(system.url, system={"auth": {"type": "bearer", "token": "${ABSENT}"}, "when_unset": "refuse"})
    result = run(tool, {}, QUICK)
    assert (result.problem, result.outcome, system.seen) == ("not_configured", "not_sent", [])
    assert "ABSENT" in result.detail


def test_a_token_is_fetched_once_and_hidden(stand_in):
    system = stand_in(token("first-token"), (200, {"echo": "first-token"}))
    tool = tool_on(system.url, system={"auth": OAUTH}, scopes=["a.read", "b.read"])
    assert [run(tool, {}, QUICK).data for _ in range(2)] == [{"echo": "***"}] * 2
    asked, *calls = system.seen
    assert parse_qs(asked.body) == {"grant_type": ["client_credentials"], "scope": ["a.read b.read"]}
    assert (asked.path, asked.headers["Authorization"]) == (
        "/token",
        f"Basic {b64encode(f'shop:{IN_URL}'.encode()).decode()}",
    )
    assert [one.headers["Authorization"] for one in calls] == ["Bearer first-token"] * 2


def test_client_credentials_may_go_in_the_body(stand_in):
    system = stand_in(token("first-token"), OK)
    run(tool_on(system.url, system={"auth": OAUTH | {"in": "body"}}), {}, QUICK)
    assert parse_qs(system.seen[0].body)["client_secret"] == [SECRET]
    assert "Authorization" not in system.seen[0].headers


def test_an_expired_token_is_replaced(stand_in):
    system = stand_in(token("first-token", 0), OK, token("second-token"), OK)
    tool = tool_on(system.url, system={"auth": OAUTH})
    assert [run(tool, {}, QUICK).outcome for _ in range(2)] == ["done", "done"]
    assert system.seen[3].headers["Authorization"] == "Bearer second-token"


@pytest.mark.parametrize(("method", "outcome", "requests"), [("GET", "done", 4), ("POST", "failed", 2)])
def test_a_revoked_token_repeats_only_a_read(stand_in, method, outcome, requests):
    system = stand_in(token("first-token"), (401, {}), token("second-token"), OK)
    result = run(tool_on(system.url, method, {"auth": OAUTH}), {}, QUICK)
    assert (result.outcome, len(system.seen)) == (outcome, requests)


@pytest.mark.parametrize("reply", [(401, {"error_description": f"bad {SECRET}"}), (200, {}), token("a\nb")])
def test_without_a_token_nothing_is_sent(stand_in, reply):
    system = stand_in(reply)
    result = run(tool_on(system.url, "POST", {"auth": OAUTH}), {}, QUICK)
    assert (result.problem, result.outcome, [one.path for one in system.seen]) == ("no_token", "not_sent", ["/token"])
    assert result.detail
    assert "s3cret" not in repr(result)


def test_a_mock_answers_in_place_of_the_system(stand_in):
    system = stand_in(OK)
    tool = tool_on(system.url, "POST", mock={"id": 7, "code": "007"}, sentence="{n} became {id}")
    run(tool, {"n": 1}, QUICK).data.clear()
    result = run(tool, {"n": 2}, QUICK)
    assert (result.data, result.sentence, result.simulated) == ({"id": 7, "code": "007"}, "2 became 7", True)
    assert (tool.simulated, system.seen) == (True, [])


def test_a_tool_with_no_endpoint_only_shows_its_call():
    [tool] = load_document(
        parse(b"tools: [{name: pay, description: d, sentence: Paid, requirements: {to: {}}}]"), {}
    ).tools
    result = run(tool, {"to": "João"}, QUICK)
    assert (result.simulated, result.sent, result.data, result.sentence) == (True, False, None, None)
    assert preview(tool, {"to": "João"}) == 'pay(to="João")'


@pytest.mark.parametrize(("body", "expected"), [("form", "n=1"), ("multipart", 'name="n"\r\n\r\n1\r\n')])
def test_form_bodies_and_text_replies(stand_in, body, expected):
    system = stand_in((200, b"saved"))
    assert run(tool_on(system.url, "POST", body=body, reply="text"), {"n": 1}, QUICK).data == "saved"
    assert expected in system.seen[0].body
    assert body in system.seen[0].headers["Content-Type"]
