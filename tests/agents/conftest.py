import json

import pytest
from pydantic import TypeAdapter

from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.results import Limits
from tests.sketches import NOW

STATE = TypeAdapter(State)


class Chat:
    def __init__(self, agent, system, caller):
        self.agent, self.system, self.caller = agent, system, caller
        self.state, self.reply = State(), None

    @property
    def sent(self):
        return [request.path for request in self.system.seen]

    def say(self, command=None, **rest):
        stored = STATE.validate_json(STATE.dump_json(self.state))  # as the service keeps it
        self.state, self.reply = self.agent.turn(stored, Message(command, **rest), self.caller)
        return self.reply

    def agree(self):
        """Says yes to "is that right?", for tests that are not about the reader's confidence."""
        return self.say(confirm=self.reply.pending) if self.reply.status == "unsure" else self.reply

    def settle(self, command=None, **rest):
        self.say(command, **rest)
        return self.agree()


@pytest.fixture
def read(interpreter):
    return lambda command, tools, **rest: Agent(interpreter, []).interpret(Message(command, now=NOW, **rest), tools)


@pytest.fixture
def fill(read):
    """Reads a command against one tool, with no routing."""
    return lambda command, tool, **rest: read(command, [tool], tool=tool.name, **rest)


@pytest.fixture
def talk(interpreter, tmp_path):
    """Starts a conversation with a `stand_in` system, over these catalog entries or else the demo's."""

    def start(system, tools=None, caller=None, audit=None, seconds=30, **system_keys):
        path = DEMO_CATALOG
        if tools:
            path = tmp_path / "catalog.yaml"
            catalog = {"systems": {"erp": {"base_url": system.url, **system_keys}}, "tools": tools}
            path.write_text(json.dumps(catalog, ensure_ascii=False), "utf-8")
        limits = Limits(timeout_seconds=seconds, backoff_seconds=0.01)
        # A stand-in can't answer the look-ups of the demo's orders.
        loaded = [tool for tool in load_catalog([path], {"DEMO_URL": system.url}) if tools or not tool.entities]
        agent = Agent(interpreter, loaded, limits, audit=audit)
        return Chat(agent, system, caller or Caller())

    return start
