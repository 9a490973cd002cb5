"""Takes secrets out of the words that a reply quotes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt, Problem
from despachante.tools.redaction import MASK, conceal
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import SHORTEST, has_secret, is_hidden, secrets_among

_UNREAD = ("unused", "part")  # these quote words that no requirement took, as it may be with an old password


def veiled(calls: Sequence[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """The calls with their evidence, problems and doubts masked. The values stay whole."""
    if not any(has_secret(tools[call.name]) for call in calls):
        return list(calls)
    words = [word for call in calls for word in _secret_words(call, tools[call.name])]
    return [_veiled(call, tools[call.name], words) for call in calls]


def veiled_trace(trace: dict[str, Any]) -> dict[str, Any]:
    """The trace without the command's own words."""
    command = {"command": MASK} if "command" in trace else {}
    return trace | command | {"parts": [part | {"text": MASK} for part in trace["parts"]]}


def _secret_words(call: Call, tool: Tool) -> list[str]:
    names = [one.name for one in tool.requirements if is_hidden(one)]
    said = [one.text for name in names for one in (call.evidence.get(name), call.problems.get(name)) if one]
    return [*said, *secrets_among(tool, call.values, shortest=1)]


def _veiled(call: Call, tool: Tool, words: Sequence[str]) -> Call:
    names = {one.name for one in tool.requirements if is_hidden(one)}
    telling = [word for word in words if len(word) >= SHORTEST]

    def quoted(name: str, text: str) -> str:
        return MASK if name in names else str(conceal(text, telling))

    def problem(name: str, one: Problem) -> Problem:
        return Problem(one.reason, quoted(name, one.text), conceal(one.limit, telling))

    def doubt(one: Doubt) -> Doubt:
        if one.reason == "tool":
            return one
        return replace(one, text=MASK if one.reason in _UNREAD or one.text in words else conceal(one.text, telling))

    return replace(
        call,
        evidence={name: replace(one, text=quoted(name, one.text)) for name, one in call.evidence.items()},
        problems={name: problem(name, one) for name, one in call.problems.items()},
        doubts=[doubt(one) for one in call.doubts],
    )
