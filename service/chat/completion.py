"""An answer in OpenAI's shape, whole or as server-sent events."""

import json
import secrets
import time
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field

from despachante.service.chat.bodies import Answer, ChatRequest, FunctionCall, ToolCall


class AssistantMessage(BaseModel):
    role: Literal["assistant"] = "assistant"
    content: str | None = None
    tool_calls: list[ToolCall] | None = Field(None, exclude_if=lambda calls: calls is None)
    function_call: FunctionCall | None = Field(None, exclude_if=lambda call: call is None)
    refusal: str | None = None


class Choice(BaseModel):
    index: int = 0
    message: AssistantMessage
    finish_reason: Literal["stop", "tool_calls", "function_call"]
    logprobs: None = None


class Usage(BaseModel):
    """Counts words, as no tokens are generated."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class Completion(BaseModel):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: Usage


def completion(request: ChatRequest, answer: Answer) -> Completion:
    calls = [
        FunctionCall(name=one.name, arguments=json.dumps(one.arguments, ensure_ascii=False)) for one in answer.calls
    ]
    if answer.refused:
        choice = Choice(message=AssistantMessage(refusal=answer.text), finish_reason="stop")
    elif not calls:
        choice = Choice(message=AssistantMessage(content=answer.text), finish_reason="stop")
    elif request.functions:
        choice = Choice(message=AssistantMessage(function_call=calls[0]), finish_reason="function_call")
    else:
        tool_calls = [ToolCall(id=f"call_{secrets.token_hex(12)}", function=call) for call in calls]
        choice = Choice(message=AssistantMessage(tool_calls=tool_calls), finish_reason="tool_calls")
    read = sum(len(message.text.split()) for message in request.messages)
    written = len(" ".join([answer.text, *(f"{call.name} {call.arguments}" for call in calls)]).split())
    usage = Usage(prompt_tokens=read, completion_tokens=written, total_tokens=read + written)
    key = f"chatcmpl-{secrets.token_hex(12)}"
    return Completion(id=key, created=int(time.time()), model=request.model, choices=[choice], usage=usage)


def events(whole: Completion, with_usage: bool) -> str:
    """The answer is complete before the first event, so an error never arrives in the middle of a stream."""
    [choice] = whole.choices
    steps = [*((delta, None) for delta in _deltas(choice.message)), ({}, choice.finish_reason)]
    common = {"id": whole.id, "object": "chat.completion.chunk", "created": whole.created, "model": whole.model}
    chunks: list[dict[str, Any]] = [
        common | {"choices": [{"index": 0, "delta": delta, "logprobs": None, "finish_reason": reason}]}
        for delta, reason in steps
    ]
    if with_usage:
        chunks = [chunk | {"usage": None} for chunk in chunks]
        chunks.append(common | {"choices": [], "usage": whole.usage.model_dump()})
    # As ASCII, since some clients also split lines at U+2028.
    return "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])


def _deltas(message: AssistantMessage) -> Iterator[dict[str, Any]]:
    """As OpenAI sends them: a call's name, and then its arguments. Some programs count on that."""
    opening: dict[str, Any] = {"role": "assistant", "content": None}
    if message.content is not None:
        yield opening | {"content": ""}
        yield {"content": message.content}
    if message.refusal is not None:
        yield opening | {"refusal": ""}
        yield {"refusal": message.refusal}
    if call := message.function_call:
        yield opening | {"function_call": {"name": call.name, "arguments": ""}}
        yield {"function_call": {"arguments": call.arguments}}
    for index, one in enumerate(message.tool_calls or ()):
        named = {"index": index, **one.model_dump(), "function": {"name": one.function.name, "arguments": ""}}
        yield ({} if index else opening) | {"tool_calls": [named]}
        yield {"tool_calls": [{"index": index, "function": {"arguments": one.function.arguments}}]}
