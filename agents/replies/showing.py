"""A call as a reply and its trace show it, with its secrets masked."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt, Evidence, Problem, Record
from despachante.agents.conversation import ShownCall, ShownDoubt, ShownRecord
from despachante.agents.replies import wording
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.errors import Invalid
from despachante.tools.redaction import MASK, conceal
from despachante.tools.schemas.arguments import nest
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import SHORTEST, has_secret, is_hidden, masked_with_defaults, secrets_among
from despachante.tools.transports.run import preview

_UNREAD = ("unused", "part")  # these quote words that no requirement took, as it may be with an old password


def request_line(call: Call, tool: Tool) -> str | None:
    return _line(call, tool, masked_with_defaults(tool, nest(tool, call.values)))


def shown(call: Call, tools: Mapping[str, Tool], phrases: Phrasebook) -> ShownCall:
    tool, doubts = tools[call.name], dict.fromkeys(call.doubts)
    return ShownCall(
        call.name,
        nest(tool, call.values),
        call.missing,
        call.confidence,
        _sources(call, tool),
        request=request_line(call, tool),
        effect=tool.effect,
        simulated=tool.simulated,
        values=call.values,
        problems={name: wording.problem(one, phrases) for name, one in call.problems.items()},
        doubts=[ShownDoubt(one.reason, one.text, wording.doubt(one, tools, phrases)) for one in doubts],
        rivals=[one.text for one in doubts if one.reason == "tool"],
        title=tool.title,
        labels={one.name: one.label for one in tool.requirements},
        records={name: list(map(_record, own)) for name, own in call.records.items() if own and name in call.values},
        not_looked_up=call.unlinked,
        from_call=call.from_call,
        fixed=wording.fixed(tool, phrases),
    )


def _record(record: Record) -> ShownRecord:
    return ShownRecord(record.entity, record.value, record.label, record.detail)


def _sources(call: Call, tool: Tool) -> dict[str, Evidence]:
    """The evidence, with that of the values for which the command has no words."""
    evidence = dict(call.evidence)
    for one in tool.requirements:
        default = one.schema.get("default")
        if one.from_caller and one.name in call.values:
            evidence[one.name] = Evidence("", 0, 0, "caller")
        elif default is not None and call.values.get(one.name, default) == default:
            evidence.setdefault(one.name, Evidence("", 0, 0, "catalog"))
    return evidence | dict.fromkeys(tool.fixed, Evidence("", 0, 0, "catalog"))


def planned(call: Call, tool: Tool) -> dict[str, Any]:
    """All that would be sent, defaults included, with secrets masked."""
    return _plan(call, tool, masked_with_defaults(tool, nest(tool, call.values)))


def digest(calls: Sequence[Call], tools: Mapping[str, Tool]) -> str:
    """Changes with anything that would be sent, a secret too."""
    paired = ((call, tools[call.name]) for call in calls)
    sent = ((call, tool, with_defaults(tool.schema, nest(tool, call.values))) for call, tool in paired)
    plan = [_plan(call, tool, tool.with_fixed(arguments)) for call, tool, arguments in sent]
    return hashlib.sha256(json.dumps(plan, sort_keys=True).encode()).hexdigest()


def _plan(call: Call, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    return {
        "tool": tool.name,
        "effect": tool.effect,
        "simulated": tool.simulated,
        "request": _line(call, tool, arguments),
        "arguments": arguments,
    } | ({"from_call": call.from_call} if call.from_call else {})


def _line(call: Call, tool: Tool, arguments: dict[str, Any]) -> str | None:
    with suppress(Invalid):
        return None if call.missing or call.unlinked or call.from_call else preview(tool, arguments)
    return None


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
