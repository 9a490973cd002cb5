"""Keeps passwords and tokens off the screen. The service masks its own sentences, and gives their values whole."""

import re

from despachante.frontend.state.client import Json
from despachante.frontend.state.turns import Turn

MASK = "***"


def has_secret(turn: Turn) -> bool:
    return any(one.get("secret") for tool in turn.reply.get("tools", []) for one in tool["requirements"])


def said(turns: list[Turn], at: int) -> str:
    """The user's words in a turn, without those that the service took for a secret."""
    turn = turns[at]
    if not turn.message.typed:
        return turn.message.said
    # An answer that was refused is in no call, and may be the password all the same.
    asked = (call["missing"][0] == one["name"] for call, one in _secrets(turns[at - 1]) if call["missing"])
    if at and turn.command is None and turn.reply.get("status") != "no_tool" and any(asked):
        return MASK
    given = [call["values"].get(one["name"]) for call, one in _secrets(turn)]
    values = [str(item) for value in given for item in (value if isinstance(value, list) else [value]) if item]
    pattern = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.sub(pattern, MASK, turn.message.said) if values else turn.message.said


def _secrets(turn: Turn) -> list[tuple[Json, Json]]:
    """Each call, with each of its requirements that is a secret."""
    return [(call, one) for call in turn.calls for one in turn.tool(call["name"])["requirements"] if one.get("secret")]
