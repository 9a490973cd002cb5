"""Sends a call, and says how it went."""

from contextlib import suppress

from agents.calls import Call, Problem
from agents.conversation import Result
from agents.messages.phrasebook import Phrasebook
from agents.resolve import settle
from tools.arguments import nest
from tools.errors import Invalid
from tools.request import build_request
from tools.send import Limits, send
from tools.tool import Tool


def vet(call: Call, tool: Tool) -> None:
    """Turns a value that the request can't carry, such as a slash in a path, into one to ask for again."""
    try:
        if tool.endpoint and not call.missing:
            build_request(tool, nest(tool, call.values))
    except Invalid as refusal:
        for one in tool.requirements:
            if (one.path or (one.name,))[0] == refusal.requirement:
                call.problems[one.name] = Problem(refusal.reason, str(call.values.pop(one.name, "")), refusal.limit)
        settle(call, tool)


def preview(call: Call, tool: Tool) -> str | None:
    with suppress(Invalid):
        if tool.endpoint and not call.missing:
            request = build_request(tool, nest(tool, call.values))
            return f"{request.method} {request.url}"
    return None


def execute(call: Call, tool: Tool, limits: Limits, phrases: Phrasebook) -> Result:
    if tool.endpoint is None:
        return Result(tool.name, "failed", phrases.no_endpoint.format(tool=tool.name))
    reply = send(build_request(tool, nest(tool, call.values)), limits)
    if reply.problem is None:
        return Result(
            tool.name, "done", phrases.done.format(tool=tool.name), preview(call, tool), reply.status, reply.data
        )
    unknown = tool.effect == "write" and reply.problem in ("timeout", "too_large", "not_json")
    message = phrases.failures["unknown" if unknown else reply.problem]
    message = message.format(tool=tool.name, status=reply.status, detail=reply.detail).strip()
    return Result(tool.name, "failed", message, preview(call, tool), reply.status, reply.data)
