"""A turn of a conversation that lives in the store."""

from pydantic import TypeAdapter

from agents.command import CommandError
from agents.conversation import Caller, Message, Reply, State
from service.runtime import Loaded

_STATE = TypeAdapter(State)


def take_turn(loaded: Loaded, key: str | None, message: Message, caller: Caller) -> tuple[str, Reply]:
    """The conversation's id, and the reply."""
    if key is None:
        state, reply = loaded.agent.turn(State(), message, caller)
        return loaded.conversations.create(caller.name, _STATE.dump_json(state).decode()), reply
    claimed = loaded.conversations.claim(key, caller.name)
    state = State()  # after a fault nobody knows what was sent, so nothing stays waiting
    try:
        state, reply = loaded.agent.turn(_STATE.validate_json(claimed), message, caller)
    except CommandError:  # refused before anything ran
        state = _STATE.validate_json(claimed)
        raise
    finally:
        loaded.conversations.release(key, _STATE.dump_json(state).decode())
    return key, reply
