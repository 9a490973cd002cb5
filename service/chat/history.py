"""A list of messages as exchanges: what the user said, and what came of it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from despachante.service.chat.bodies import ChatMessage, FunctionCall
from despachante.service.web.refusals import BadRequest

MOST_BRACKETS = 200  # bounds the nesting of arguments that are remembered


@dataclass
class MadeCall:
    key: str  # its id or, in the legacy form, its name
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    result: str | None = None


@dataclass
class Exchange:
    command: str
    answer: str = ""
    calls: list[MadeCall] = field(default_factory=list)


def exchanges(messages: Sequence[ChatMessage]) -> list[Exchange]:
    spoken = [message for message in messages if message.role not in ("system", "developer")]
    if not spoken or spoken[-1].role == "assistant":
        raise BadRequest("messages", "The last message must be the user's, or the result of a tool.")
    found = [Exchange("")]  # a trimmed history can start anywhere
    unanswered: dict[str, list[MadeCall]] = {}  # by key
    for message in spoken:
        if message.role == "user":
            found.append(Exchange(message.text))
            unanswered = {}
        elif message.role == "assistant":
            found[-1].answer = message.text
            calls = [_made(call.id, call.function) for call in message.tool_calls or ()]
            calls += [_made(message.function_call.name, message.function_call)] if message.function_call else []
            for call in calls:
                found[-1].calls.append(call)
                unanswered.setdefault(call.key, []).append(call)
        elif waiting := unanswered.get(key := message.tool_call_id or message.name or ""):
            waiting.pop(0).result = message.text
        else:  # some programs send a result without the message that asked for it
            found[-1].calls.append(MadeCall(key, message.name or "", result=message.text))
    for call in (call for call in found[-1].calls if call.result is None):
        raise BadRequest("messages", f"The call {call.key!r} has no result. Add a message with that `tool_call_id`.")
    return found


def _made(key: str, function: FunctionCall) -> MadeCall:
    with suppress(ValueError, RecursionError):
        arguments = json.loads(function.arguments)
        written = json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()  # as they may be sent back
        if isinstance(arguments, dict) and written.count(b"[") + written.count(b"{") <= MOST_BRACKETS:
            return MadeCall(key, function.name, arguments)
    return MadeCall(key, function.name)
