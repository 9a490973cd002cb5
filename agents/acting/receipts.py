"""What became of each confirmation, for a client that lost the reply and sends it again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from despachante.agents.calls import Call
from despachante.agents.conversation import Result
from despachante.agents.replies.showing import request_line
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.schemas.arguments import nest
from despachante.tools.tool import Tool

MOST_RECEIPTS = 10


def with_receipt(
    receipts: Mapping[str, list[Result]], confirmation: str, results: Sequence[Result]
) -> dict[str, list[Result]]:
    """A system's reply is never stored, so a receipt has neither its data nor its words."""
    receipt = [replace(one, message="", data=None, answer=None, sentence=None) for one in results]
    return dict([*receipts.items(), (confirmation, receipt)][-MOST_RECEIPTS:])


def lost(call: Call, tool: Tool) -> Result:
    """The result of a call that was waiting for a yes when its turn was cut short."""
    result = Result(tool.name, "failed", "", request_line(call, tool), outcome="unknown", title=tool.title)
    return replace(result, arguments=nest(tool, call.values), simulated=tool.simulated)


def retold(result: Result, phrases: Phrasebook) -> Result:
    if result.status == "done":
        template = phrases.accepted if result.http_status == 202 else phrases.done
    else:
        template = phrases.failures["unknown" if result.outcome == "unknown" else "not_done"]
    message = template.format(tool=result.title or result.name, detail="").strip()
    return replace(result, message=f"{phrases.simulated} {message}" if result.simulated else message)
