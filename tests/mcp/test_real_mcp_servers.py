"""Commands for servers that others wrote, from the catalogs in docs/mcp.md."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.settings import load_settings
from despachante.store.opening import open_store
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.errors import CatalogError
from despachante.tools.transports.mcp import stop_servers

DEV = Caller("key:ana", frozenset({"dev"}))


def git(repository, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", "-C", repository, *who, *arguments], text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, documented):
    folder = tmp_path_factory.mktemp("repository")
    git(folder, "init", "-q")
    git(folder, "commit", "-q", "--allow-empty", "-m", "The first commit")
    (folder / "mcp.json").write_text(documented("mcp-server-time"))
    (folder / "git.yaml").write_text(documented("mcp-server-git"))
    return folder


@pytest.fixture(scope="module")
def agent(interpreter, folder, tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        open_store(load_settings(data_dir=tmp_path_factory.mktemp("mcp"))) as store,
    ):
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        tools = load_catalog([folder / "mcp.json", folder / "git.yaml"], {"REPO": str(folder)})
        yield Agent(interpreter, tools, audit=store.audit)
        stop_servers(tools)


def read(agent, command):
    state, reply = agent.turn(State(), Message(command), DEV)
    if reply.status == "unsure":
        _, reply = agent.turn(state, Message(confirm=reply.pending), DEV)
    assert reply.status == "done", reply.message
    return reply.results[0]


@pytest.mark.parametrize(
    ("command", "zone"),
    [("Que horas são em Tóquio?", "Asia/Tokyo"), ("What is the current time in Tokyo?", "Asia/Tokyo")],
)
def test_the_time(agent, command, zone):
    result = read(agent, command)
    assert (result.data["timezone"], result.data["datetime"][11:16] in result.message) == (zone, True)


@pytest.mark.parametrize(
    "command", ["Converta 15:00 de São Paulo para Tóquio", "Convert 15:00 from Sao Paulo to Tokyo"]
)
def test_a_conversion(agent, command):
    result = read(agent, command)
    assert result.data["target"]["datetime"].endswith("T03:00:00+09:00")
    assert ("15:00" in result.message, "03:00" in result.message) == (True, True)


@pytest.mark.parametrize(
    ("command", "shown"),
    [("Mostre os últimos 5 commits", "The first commit"), ("Show the working tree status", "git.yaml")],
)
def test_reading_a_repository(agent, command, shown):
    assert shown in read(agent, command).data


@pytest.mark.parametrize(
    ("command", "name"), [("Crie a branch pagamentos", "pagamentos"), ("Create a branch named hotfix", "hotfix")]
)
def test_a_write_waits_for_a_yes_and_is_audited(agent, folder, command, name):
    state, reply = agent.turn(State(), Message(command), DEV)
    assert (reply.status, git(folder, "branch", "--list", name)) == ("needs_confirmation", "")
    _, reply = agent.turn(state, Message(confirm=reply.pending), DEV)
    assert (reply.status, git(folder, "branch", "--list", name).strip()) == ("done", name)
    record = list(agent.audit.export())[-1]
    assert (record["caller"], record["tool"], record["outcome"]) == ("key:ana", "git_create_branch", "done")


def test_only_the_chosen_tools_are_taken_for_their_roles(agent):
    times = {"get_current_time", "convert_time"}
    assert set(agent.tools_for(DEV).named) == times | {"git_status", "git_log", "git_create_branch"}
    assert set(agent.tools_for(Caller("key:rui", frozenset())).named) == times


def test_a_write_becomes_a_read_only_by_name(scripted, load, tmp_path):
    (tmp_path / "all.yaml").write_text("include: [{file: mcp.json, effect: read}]")
    with pytest.raises(CatalogError, match="no confirmation"):
        load(tmp_path / "all.yaml")
    (tmp_path / "one.yaml").write_text("include: [{file: mcp.json, effect: read, only: change}]")
    assert load(tmp_path / "one.yaml")["change"].effect == "read"


def test_a_name_is_looked_up_on_the_server(scripted, load, interpreter, tmp_path):
    people = [{"login": "mlima", "name": "Marina Lima"}, {"login": "csouza", "name": "Caio Souza"}]
    answer = {"result": {"default": {"content": [], "structuredContent": {"result": people}}}}
    scripted.offer(
        {
            "name": "people",
            "inputSchema": {"type": "object", "properties": answer},
            "annotations": {"readOnlyHint": True},
        },
        {
            "name": "block",
            "inputSchema": {"type": "object", "properties": {"who": {"type": "string"}}, "required": ["who"]},
        },
    )
    (tmp_path / "people.yaml").write_text("""
include: [mcp.json]
entities:
  pessoa: {list: people, value: login, names: [name]}
tools:
  - from: block
    description: Bloqueia o acesso de uma pessoa
    requirements:
      who: {question: "Qual pessoa?", entity: pessoa}
""")
    agent = Agent(interpreter, list(load(tmp_path / "people.yaml").values()))
    state, reply = agent.turn(State(), Message("Bloqueie o acesso da Marina"), DEV)
    agent.turn(state, Message(confirm=reply.pending), DEV)
    assert (scripted.calls[-1]["name"], scripted.calls[-1]["arguments"]) == ("block", {"who": "mlima"})
