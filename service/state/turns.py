"""A turn of a conversation that lives in the store."""

import logging
from dataclasses import replace

from pydantic import TypeAdapter

from despachante.agents.command import CommandError
from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.agents.dialogue.agent import Agent
from despachante.store.conversations import Conversations
from despachante.store.database import StoreError

_STATE = TypeAdapter(State)

logger = logging.getLogger(__name__)


def take_turn(
    agent: Agent, conversations: Conversations, key: str | None, message: Message, caller: Caller
) -> tuple[str, Reply]:
    """The conversation's id, and the reply."""
    if key is None:
        state, reply = agent.turn(State(), message, caller)
        return conversations.create(caller.name, _STATE.dump_json(state).decode()), reply
    claim = conversations.claim(key, caller.name)
    before = state = State(interrupted=True)
    try:
        before = _STATE.validate_json(claim.state)
        before.interrupted |= claim.interrupted
        state = replace(before, interrupted=True)  # after a fault nobody knows what was sent
        with conversations.renewing(claim):
            state, reply = agent.turn(before, message, caller)
    except CommandError:  # refused before anything ran
        state = before
        raise
    finally:
        try:
            conversations.release(claim, _STATE.dump_json(state).decode())
        except StoreError as error:  # a write may have gone out, and an error in place of its result invites another
            logger.error("A turn was not stored. %s", error)
    return key, reply
