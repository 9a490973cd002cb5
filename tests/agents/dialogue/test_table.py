"""The table of what each kind of message does in each phase."""

import pytest

from despachante.agents.calls import Call
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.table import PHASES, TABLE, kind_of, move_for
from despachante.agents.dialogue.turn import Turn
from tests.sketches import ask, tool

TOOL = tool("buscar", "Busca um cliente", nome=ask("Qual o nome?"))
FULL = Call("buscar", {"nome": "Ana"})
STATES = {
    "idle": {},
    "asking": {"calls": [Call("buscar", missing=["nome"])], "last": [FULL]},
    "confirming": {"calls": [FULL], "pending": "shown", "last": [FULL]},
    "offering": {"suggestions": ["buscar"], "last": [FULL]},
    "finished": {"last": [FULL]},
}
MESSAGES = {
    "text": Message("sim, mas amanhã"),
    "yes": Message("Sim, por favor"),
    "no": Message("아니요"),
    "cancel": Message("no, never mind"),
    "skip": Message("pular"),
    "dont_know": Message("não sei"),
    "courtesy": Message("please"),
    "small_talk": Message("Oi, tudo bem?"),
    "tool": Message("busque a Ana", tool="buscar"),
    "choice": Message(choice=0),
    "more": Message(more=True),
    "arguments": Message(arguments={}),
    "confirm": Message(confirm="shown"),
    "confirm_used": Message(confirm="used"),
    "confirm_old": Message(confirm="other"),
    "empty": Message(),
}


def turn(phase, kind):
    return Turn(Agent(None, [TOOL]), [TOOL], State(**STATES[phase], receipts={"used": []}), MESSAGES[kind], Caller())


def test_every_kind_of_message_has_a_move_in_every_phase():
    assert tuple(State(**fields).phase for fields in STATES.values()) == PHASES
    assert [kind_of(turn("confirming", kind)) for kind in MESSAGES] == list(TABLE)
    assert all(len(row) == len(PHASES) and all(map(callable, row)) for row in TABLE.values())


@pytest.mark.parametrize("phase", PHASES)
def test_only_a_yes_to_what_was_shown_confirms(phase):
    confirming = [kind for kind in MESSAGES if move_for(turn(phase, kind)).__name__ == "confirm"]
    assert confirming == (["yes", "confirm"] if phase == "confirming" else [])
