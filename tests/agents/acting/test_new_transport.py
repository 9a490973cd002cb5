"""A transport that the source knows nothing of gets confirmation, identity, masking and the audit."""

import subprocess
import sys
from dataclasses import dataclass, field, replace

import pytest

from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.store.audit import Audit
from despachante.store.database import open_database
from despachante.tools.results import Limits, ToolResult
from despachante.tools.tool import Transport
from tests.sketches import ask, tool

KEY = "queue-key-0123456789"
ANA = Caller("jwt:ana", token="header.payload.signature")
CANCEL = tool("cancelar_pedido", "Cancela um pedido", id=ask("Qual o número do pedido?", "integer"))
COMMAND = Message("Cancele o pedido 81", tool=CANCEL.name)


@dataclass(frozen=True)
class Queue(Transport):
    published: list = field(default_factory=list, repr=False)
    token: str = field(default="", repr=False)
    secrets = (KEY,)
    forwards_token = True

    def preview(self, tool, arguments):
        return f"PUBLISH orders/{arguments['id']}"

    def on_behalf(self, token):
        return replace(self, token=token)

    def send(self, delivery):
        self.published.append((delivery.arguments, self.token, delivery.idempotency_key))
        return ToolResult(data={"queued_with": KEY})


@pytest.fixture
def queue():
    return Queue()


@pytest.fixture
def agent(interpreter, queue, tmp_path):
    with open_database(tmp_path) as engine:
        yield Agent(interpreter, [replace(CANCEL, transport=queue)], Limits(), audit=Audit(engine))


def test_a_write_waits_for_a_yes_and_is_sent_once_and_audited(agent, queue):
    state, shown = agent.turn(State(), COMMAND, ANA)
    assert (shown.calls[0].request, shown.calls[0].simulated, queue.published) == ("PUBLISH orders/81", False, [])
    assert shown.status == "needs_confirmation"

    state, done = agent.turn(state, Message(confirm=shown.pending), ANA)
    agent.turn(state, Message(confirm=shown.pending), ANA)
    [record] = agent.audit.export()
    assert (done.status, done.results[0].data) == ("done", {"queued_with": "***"})
    assert queue.published == [({"id": 81}, ANA.token, record["id"])]
    assert (record["caller"], record["request"], record["outcome"]) == ("jwt:ana", "PUBLISH orders/81", "done")


def test_nothing_is_sent_for_a_caller_with_no_token(agent, queue):
    _, reply = agent.turn(State(), Message(COMMAND.command), Caller("key:bia"))
    assert (reply.pending, reply.results[0].outcome, queue.published) == (None, "not_sent", [])
    assert "JWT" in reply.results[0].message


def test_a_fingerprint_is_the_same_in_every_process(pytestconfig):
    program = """
from despachante.tools.results import ToolResult
from despachante.tools.tool import Described, Tool, Transport
from despachante.tools.transports.functions import Function
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.mock import Mock

class Plain(Transport):
    def send(self, delivery):
        return ToolResult()

for one in (Plain(), Described(), Function(lambda _: 1), Mock(1, Endpoint("GET", "http://erp.test", "/"))):
    assert " at 0x" not in repr(one)
    print(Tool("t", "", transport=one).fingerprint)
"""
    command = [sys.executable, "-c", program]
    first, second = (subprocess.check_output(command, cwd=pytestconfig.rootpath).split() for _ in range(2))
    assert first == second and len(set(first)) == 4
