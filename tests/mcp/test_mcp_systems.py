"""MCP servers as systems, when they are well and when they are not."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import types

from despachante.tools.errors import CatalogError
from despachante.tools.results import Limits
from despachante.tools.transports.mcp import stop_servers
from despachante.tools.transports.mcp.results import read_result
from despachante.tools.transports.run import run

PATIENT, HASTY = Limits(30, backoff_seconds=0), Limits(0.5, read_attempts=1)
READS = {"annotations": {"readOnlyHint": True}}


def alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def texts(*written, **more):
    return {"content": [{"type": "text", "text": one} for one in written], **more}


def test_every_page_is_read_and_only_a_hinted_tool_reads(scripted, load):
    scripted.offer(
        {"name": "get_a", "title": "Get an A", **READS},
        {"name": "get_b"},
        {"name": "get_c", "annotations": {"readOnlyHint": False, "destructiveHint": False}},
        {"name": "odd", "inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/nowhere"}}}},
        {"name": "get_d", **READS},
    )
    tools = load(scripted.file)
    effects = {name: tool.effect for name, tool in tools.items()}
    assert effects == {"get_a": "read", "get_b": "write", "get_c": "write", "get_d": "read"}
    assert tools["get_a"].title == "Get an A"
    assert list(load.skipped) == ["odd"]


def test_a_file_as_other_clients_write_it(scripted, load):
    tools = load(
        {
            "one": scripted.entry
            | {"type": "stdio", "autoApprove": ["change"], "env": {"A": "${env:A}", "B": "", "C": 8}},
            "two": scripted.entry | {"disabledTools": ["change"]},
            "three": {"command": "not-installed", "disabled": True},
        },
        A="1",
    )
    assert {name: tool.effect for name, tool in tools.items()} == {
        "one_look": "read",
        "change": "write",
        "two_look": "read",
    }
    assert list(load.skipped) == ["three"]
    assert run(tools["one_look"], {}, PATIENT).data["environment"].items() >= {"A": "1", "B": "", "C": "8"}.items()
    assert scripted.calls[0]["name"] == "look"


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({}, "either a `command` or a `url`"),
        ({"command": "npx -y server"}, "under `args`"),
        ({"command": "/no/such/server"}, "No such file"),
        ({"command": "sh", "headers": {"A": "b"}}, "doesn't go with `command`"),
        ({"command": "sh", "cwd": "/no/such/folder"}, "no folder"),
        ({"command": "sh", "env": {"KEY": "${UNSET}"}}, "UNSET is not set"),
        (
            {"command": "sh", "args": ["-c", "echo bad key $MY_TOKEN >&2"], "env": {"MY_TOKEN": "hunter22"}},
            "bad key ***",
        ),
        ({"url": "crm/mcp"}, "not an HTTP address"),
        ({"type": "sse", "url": "http://crm.invalid/sse"}, "SSE transport"),
    ],
)
def test_a_server_that_cannot_be_used_is_named_with_the_cause(load, entry, said):
    with pytest.raises(CatalogError, match=r"mcpServers\.crm") as error:
        load({"crm": entry})
    assert said in str(error.value)


def test_a_working_folder_is_found_from_the_catalog(scripted, load, tmp_path):
    (tmp_path / "inner").mkdir()
    pid = run(load({"one": scripted.entry | {"cwd": "inner"}})["look"], {}, PATIENT).data["pid"]
    assert Path(f"/proc/{pid}/cwd").resolve() == tmp_path / "inner"


def test_restrictions_beside_the_servers_are_not_ignored(scripted, load, tmp_path):
    mixed = {"mcpServers": {"scripted": scripted.entry}, "include": [{"system": "scripted", "roles": ["dev"]}]}
    (tmp_path / "mixed.json").write_text(json.dumps(mixed))
    with pytest.raises(CatalogError, match="under `systems`"):
        load(tmp_path / "mixed.json")


def test_results(scripted, load):
    tools = load(scripted.file)
    picture = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
    for result, data in [
        (texts("ignored", structuredContent={"total": 3}), {"total": 3}),
        (texts("1", "2", structuredContent={"result": [1, 2]}), [1, 2]),
        (texts('{"id": 1}'), {"id": 1}),
        (texts('{"id": 1}', '{"id": 2}'), [{"id": 1}, {"id": 2}]),
        (texts("12e45"), "12e45"),
        ({"content": [*texts("A chart:")["content"], picture]}, "A chart:\n[image/png]"),
        (texts(), None),
    ]:
        got = run(tools["look"], {"result": result}, PATIENT)
        assert (got.outcome, got.data) == ("done", data)
    for answer, outcome in [
        ({"result": texts("No such order.", isError=True)}, "failed"),
        ({"error": {"code": -32602, "message": "No such order."}}, "failed"),
        ({"error": {"code": -32603, "message": "No such order."}}, "unknown"),
    ]:
        got = run(tools["change"], answer, PATIENT, "audit-7")
        assert (got.outcome, got.detail) == (outcome, "No such order.")
    assert scripted.calls[-1]["_meta"]["despachante/idempotency-key"] == "audit-7"
    large, small = {"result": texts("x" * 2000)}, Limits(30, max_reply_bytes=1000)
    assert run(tools["look"], large, small).problem == "too_large"
    assert run(tools["change"], large, small).outcome == "done"


@pytest.mark.parametrize(
    ("said", "problem"),
    [
        ("Error executing tool pay", "crashed"),
        ("Error executing tool pay: Error executing tool debit", "crashed"),
        ("Error calling tool 'pay'", "crashed"),
        ("MCP error -32602: Output validation error: Invalid structured content for tool pay", "crashed"),
        ("Cannot read properties of undefined (reading 'id')", "crashed"),
        ("Error executing tool pay: The read operation timed out", "crashed"),
        ("Request failed with status code 502", "crashed"),
        ("", "crashed"),
        ("Error executing tool pay: No such order.", "rejected"),
        ("Order 502 is already paid.", "rejected"),
        ("Request failed with status code 404", "rejected"),
    ],
)
def test_a_crash_is_told_from_a_refusal(said, problem):
    assert read_result(types.CallToolResult.model_validate(texts(said, isError=True)), 10_000, ()).problem == problem


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text() | st.sampled_from(["[NaN]", '["\\ud800"]', "[" * 200 + "]" * 200, "{}"]), max_size=3),
    st.booleans(),
)
def test_any_text_gives_data_that_can_be_passed_on(written, failed):
    result = read_result(types.CallToolResult.model_validate(texts(*written, isError=failed)), 10_000, ())
    json.dumps([result.data, result.detail], ensure_ascii=False, allow_nan=False).encode()
    assert (result.problem in ("rejected", "crashed")) == failed


def test_a_child_gets_only_its_own_environment_and_its_keys_are_masked(scripted, load, monkeypatch):
    monkeypatch.setenv("PAYROLL_PASSWORD", "not for children")
    given = {"CRM": "${CRM}", "API_KEY": "written-in-the-file", "REGION": "America/Recife"}
    tools = load({"scripted": scripted.entry | {"env": given}}, CRM="from-a-variable")
    seen = run(tools["look"], {}, PATIENT).data["environment"]
    seen.pop("LC_CTYPE", None)  # Python sets it for itself
    usual = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    assert seen == usual | {"CRM": "***", "API_KEY": "***", "REGION": "America/Recife"}
    assert "from-a-variable" not in repr(tools["look"])


def test_a_server_that_dies(scripted, load, eventually):
    tools = load(scripted.file)
    assert run(tools["change"], {"do": "die"}, PATIENT).outcome == "unknown"
    assert len(scripted.calls) == 1
    for name in ("change", "look"):  # between calls, which costs neither anything
        os.kill(pid := run(tools["look"], {}, PATIENT).data["pid"], signal.SIGKILL)
        eventually(lambda pid=pid: not alive(pid))
        assert run(tools[name], {}, PATIENT).outcome == "done"
    assert [call["name"] for call in scripted.calls].count("change") == 2


def test_a_server_that_hangs_is_replaced(scripted, load):
    tools = load(scripted.file)
    pid = run(tools["look"], {}, PATIENT).data["pid"]
    hung = run(tools["change"], {"do": "hang"}, Limits(3))  # time enough for the call to arrive
    assert (hung.problem, hung.outcome) == ("timeout", "unknown")
    assert run(tools["change"], {}, HASTY).outcome == "not_sent"
    assert run(tools["look"], {}, PATIENT).data["pid"] != pid
    assert not alive(pid)
    assert [call["name"] for call in scripted.calls] == ["look", "change", "look"]


def test_stopping_ends_what_the_server_started(scripted, load, eventually):
    tools = load(scripted.file)
    started = run(tools["look"], {"do": "spawn"}, PATIENT).data
    stop_servers(tools.values())
    assert not alive(started["pid"])
    eventually(lambda: not alive(started["helper"]))


def test_no_child_outlives_a_killed_parent(scripted, eventually):
    script = """
import sys
from despachante.tools.catalogs.catalog import load_sources
from despachante.tools.results import Limits
from despachante.tools.transports.run import run
look = load_sources([sys.argv[1]], {})[0]
started = run(look, {"do": "spawn"}, Limits()).data
print(started["pid"], started["helper"], flush=True)
run(look, {"do": "hang"}, Limits(60))
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, scripted.file], cwd=root, stdout=subprocess.PIPE) as parent:
        children = parent.stdout.readline().decode().split()
        eventually(lambda: len(scripted.calls) == 2)
        assert list(map(alive, children)) == [True, True]
        parent.kill()
    eventually(lambda: not any(map(alive, children)))


def test_a_tool_that_has_changed_is_not_called(scripted, load, eventually):
    scripted.offer({"name": "look", **READS}, {"name": "same", **READS}, {"name": "change"}, {"name": "drop"})
    tools = load(scripted.file)
    other = {"type": "object", "properties": {"cents": {"type": "integer"}}}
    scripted.offer({"name": "look"}, {"name": "same", **READS}, {"name": "change", "inputSchema": other})
    for name, word in [("drop", "removed"), ("change", "changed"), ("look", "changed")]:
        refused = run(tools[name], {}, PATIENT)
        assert (refused.outcome, word in refused.detail) == ("not_sent", True)
    assert run(tools["same"], {}, PATIENT).outcome == "done"
    assert [call["name"] for call in scripted.calls] == ["same"]


def test_the_service_follows_a_changed_list(scripted, serving, shared_models, eventually):
    schema = {"type": "object", "properties": {"do": {"type": "string", "default": "announce"}}}
    stock = {"name": "stock", "description": "Shows the stock", "inputSchema": schema, **READS}
    scripted.offer(stock, {"name": "old"})
    with serving(catalog=[scripted.file]) as client:
        scripted.offer(stock, {"name": "new"})
        reply = client.post("/v1/commands", json={"command": "show the stock", "tool": "stock"}).json()
        eventually(lambda: [one["name"] for one in client.get("/v1/tools").json()["tools"]] == ["stock", "new"])
    assert not alive(reply["results"][0]["data"]["pid"])
