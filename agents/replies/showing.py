"""A call as a reply and its trace show it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from despachante.agents.calls import Call
from despachante.agents.conversation import ShownCall, ShownDoubt
from despachante.agents.replies import wording
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import nest
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import masked_with_defaults
from despachante.tools.transports.run import preview


def request_line(call: Call, tool: Tool) -> str | None:
    return _line(call, tool, masked_with_defaults(tool, nest(tool, call.values)))


def shown(call: Call, tool: Tool, phrases: Phrasebook) -> ShownCall:
    doubts = dict.fromkeys(call.doubts)
    return ShownCall(
        call.name,
        nest(tool, call.values),
        call.missing,
        call.confidence,
        call.evidence,
        request=request_line(call, tool),
        effect=tool.effect,
        simulated=tool.simulated,
        values=call.values,
        problems={name: wording.problem(one, phrases) for name, one in call.problems.items()},
        doubts=[ShownDoubt(one.reason, one.text, wording.doubt(one, phrases)) for one in doubts],
        rivals=[one.text for one in doubts if one.reason == "tool"],
    )


def planned(call: Call, tool: Tool) -> dict[str, Any]:
    """All that would be sent, defaults included, with secrets masked."""
    return _plan(call, tool, masked_with_defaults(tool, nest(tool, call.values)))


def digest(calls: Sequence[Call], tools: Mapping[str, Tool]) -> str:
    """Changes with anything that would be sent, a secret too."""
    paired = ((call, tools[call.name]) for call in calls)
    plan = [_plan(call, tool, with_defaults(tool.schema, nest(tool, call.values))) for call, tool in paired]
    return hashlib.sha256(json.dumps(plan, sort_keys=True).encode()).hexdigest()


def _plan(call: Call, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    return {
        "tool": tool.name,
        "effect": tool.effect,
        "simulated": tool.simulated,
        "request": _line(call, tool, arguments),
        "arguments": arguments,
    }


def _line(call: Call, tool: Tool, arguments: dict[str, Any]) -> str | None:
    with suppress(Invalid):
        return None if call.missing else preview(tool, arguments)
    return None
