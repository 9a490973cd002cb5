"""A list of messages as exchanges: what the user said, and what came of it."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from despachante.agents.command import LONGEST
from despachante.agents.dialogue.chatting import small_talk
from despachante.agents.dialogue.fragments import plain_word, says_only
from despachante.service.chat.bodies import ChatMessage, FunctionCall, Named, ToolCall
from despachante.service.web.refusals import BadRequest

MOST_BRACKETS = 200  # bounds the nesting of arguments that are remembered
MOST_IN_A_ROW = 20
HANDOFF = "transfer_to_"  # how agent libraries name the tool that passes a command to another agent
STOCK_PHRASE = 200  # characters; a longer message is more than a yes or a thanks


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
    for message in _joined(spoken):
        if message.role == "user":
            found.append(Exchange(message.text))
            unanswered = {}
        elif message.role == "assistant":
            found[-1].answer = message.text
            calls = [
                _made(call.id, call.function if isinstance(call, ToolCall) else call.custom)
                for call in message.tool_calls or ()
            ]
            calls += [_made(message.function_call.name, message.function_call)] if message.function_call else []
            for call in calls:
                found[-1].calls.append(call)
                unanswered.setdefault(call.key, []).append(call)
        elif waiting := unanswered.get(key := message.tool_call_id or message.name or ""):
            waiting.pop(0).result = message.text
        else:  # some programs send a result without the message that asked for it
            found[-1].calls.append(MadeCall(key, message.name or "", result=message.text))
    for call in (call for call in found[-1].calls if call.result is None):
        raise BadRequest("messages", f"The call {call.key!r} has no result. Send its result after it, with that id.")
    return found


def past_handoffs(history: Sequence[Exchange], offered: Collection[str]) -> list[Exchange]:
    """An agent that was handed a command has yet to serve it. One that still offers the handoff has made it."""

    def counts(call: MadeCall) -> bool:
        return call.name in offered or not call.name.startswith(HANDOFF)

    return [replace(one, calls=list(filter(counts, one.calls))) for one in history]


def _joined(messages: Sequence[ChatMessage]) -> Iterator[ChatMessage]:
    """User messages in a row are one. Some front ends keep an empty message in place of a reply that failed."""
    said = (one for one in messages if one.role != "assistant" or one.text or one.tool_calls or one.function_call)
    for is_user, group in groupby(said, lambda message: message.role == "user"):
        run = list(group)
        yield from [ChatMessage(role="user", content=_together([one.text for one in run]))] if is_user else run


def _together(texts: Sequence[str]) -> str:
    """The latest that fit in one command, as an earlier one may have been refused for its length."""
    if len(texts) == 1 or len(texts[-1]) > LONGEST:
        return texts[-1]
    kept: list[str] = []
    for text in reversed([text.strip() for text in texts[-MOST_IN_A_ROW:]]):
        if len("\n".join([text, *kept])) > LONGEST:
            break
        word = plain_word(text) if (short := len(text) <= STOCK_PHRASE) else None
        if word in ("no", "cancel") and not kept:  # it takes back what came before
            return text
        idle = short and not word and (small_talk(text) or says_only(text) == "courtesy")
        if text and not idle and text not in kept:  # sent again, it is meant once
            kept.insert(0, text)
    return "\n".join(kept) or texts[-1]


def _made(key: str, function: FunctionCall | Named) -> MadeCall:
    if isinstance(function, Named):  # a custom tool's input is free text
        return MadeCall(key, function.name)
    with suppress(ValueError, RecursionError):
        arguments = json.loads(function.arguments)
        written = json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()  # as they may be sent back
        if isinstance(arguments, dict) and written.count(b"[") + written.count(b"{") <= MOST_BRACKETS:
            return MadeCall(key, function.name, arguments)
    return MadeCall(key, function.name)
