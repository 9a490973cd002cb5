"""Adds to a list or takes from it, and keeps the rest."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.languages import CUES, HINTS
from despachante.tools.tool import Tool
from despachante.values import fold

Change = Literal["add", "remove"]
SYLLABLE = re.compile(HINTS.syllable)


def cues_in(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text))


def change_asked(command: Command) -> Change | None:
    cues = CUES[command.language]
    return (
        "remove" if cues_in(cues.removing, command.folded) else "add" if cues_in(cues.adding, command.folded) else None
    )


def changed(current: Sequence[Any], said: Sequence[Any], change: Change) -> list[Any]:
    if change == "remove":
        return [one for one in current if not any(_same(one, other) for other in said)]
    return [*current, *(one for one in said if not any(_same(one, other) for other in current))]


def with_the_rest(said: Call, call: Call, tool: Tool, reply: Command) -> dict[str, Any]:
    """The values of a reply, where "coloca o Caio junto com eles" gives the whole list and not Caio alone."""
    change = change_asked(reply)
    lists = [one.name for one in tool.requirements if one.many and one.name in said.evidence.keys() & call.values]
    return said.values | {name: changed(call.values[name], said.values[name], change) for name in lists if change}


def _same(one: Any, other: Any) -> bool:
    return fold(one) == fold(other) if isinstance(one, str) and isinstance(other, str) else bool(one == other)


def same_word(said: str, own: str) -> bool:
    """Of folded words, whether they differ only by an ending: "pastel" and "pasteis", "pao" and "paes"."""
    if SYLLABLE.match(own):
        return said.startswith(own) and len(said) - len(own) <= 2  # a particle
    if said == own or not (said + own).isalpha():
        return said == own
    short, long = sorted((said, own), key=lambda word: (word.endswith("s"), len(word)))
    return any(long == short.removesuffix(one) + many for one, many in _PLURALS if short.endswith(one))


_PLURALS = {pair for cues in CUES.values() for pair in cues.plurals}
