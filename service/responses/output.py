"""A chat completion as a response, whole or as server-sent events."""

import json
import secrets
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from despachante.service.chat.completion import AssistantMessage, Completion
from despachante.service.responses.bodies import ResponseRequest

Event = tuple[str, dict[str, Any]]


class Usage(BaseModel):
    """Counts words, as no tokens are generated."""

    input_tokens: int
    input_tokens_details: dict[str, int] = {"cached_tokens": 0, "cache_write_tokens": 0}
    output_tokens: int
    output_tokens_details: dict[str, int] = {"reasoning_tokens": 0}
    total_tokens: int


class ModelResponse(BaseModel):
    id: str
    object: Literal["response"] = "response"
    created_at: int
    completed_at: int
    status: Literal["completed"] = "completed"
    error: None = None
    incomplete_details: None = None
    model: str
    output: list[dict[str, Any]]
    usage: Usage
    # As in the request.
    instructions: str | None
    metadata: dict[str, str]
    parallel_tool_calls: bool
    previous_response_id: str | None
    store: bool
    text: dict[str, Any]
    tool_choice: str | dict[str, Any]
    tools: list[dict[str, Any]]


def response(request: ResponseRequest, whole: Completion, key: str) -> ModelResponse:
    choice, used = request.tool_choice or "auto", whole.usage
    return ModelResponse(
        id=key,
        created_at=whole.created,
        completed_at=whole.created,
        model=whole.model,
        output=_items(whole.choices[0].message),
        usage=Usage(
            input_tokens=used.prompt_tokens, output_tokens=used.completion_tokens, total_tokens=used.total_tokens
        ),
        instructions=request.instructions,
        metadata=request.metadata or {},
        parallel_tool_calls=request.parallel_tool_calls is not False,
        previous_response_id=request.previous_response_id,
        store=request.store is not False,
        text={"format": (request.text and request.text.format) or {"type": "text"}},
        tool_choice=choice if isinstance(choice, str) else choice.model_dump(),
        tools=request.tools or [],
    )


def _items(message: AssistantMessage) -> list[dict[str, Any]]:
    if message.tool_calls:
        return [_item("fc", "function_call", call_id=one.id, **one.function.model_dump()) for one in message.tool_calls]
    said = {"type": "output_text", "text": message.content, "annotations": list[Any](), "logprobs": list[Any]()}
    part = said if message.refusal is None else {"type": "refusal", "refusal": message.refusal}
    return [_item("msg", "message", role="assistant", content=[part])]


def _item(prefix: str, kind: str, **fields: Any) -> dict[str, Any]:
    return {"id": f"{prefix}_{secrets.token_hex(12)}", "type": kind, "status": "completed", **fields}


def events(whole: ModelResponse) -> str:
    """The response is complete before the first event, so an error never arrives in the middle of a stream."""
    done = whole.model_dump()
    unfinished: dict[str, Any] = {"status": "in_progress", "completed_at": None, "output": [], "usage": None}
    begun = {"response": done | unfinished}
    items = (event for index, item in enumerate(whole.output) for event in _item_events(index, item))
    steps = [("created", begun), ("in_progress", begun), *items, ("completed", {"response": done})]
    sent = [{"type": f"response.{name}", "sequence_number": n, **fields} for n, (name, fields) in enumerate(steps)]
    return "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in sent)


def _item_events(index: int, item: dict[str, Any]) -> Iterator[Event]:
    place, is_call = {"item_id": item["id"], "output_index": index}, item["type"] == "function_call"
    empty: dict[str, Any] = {"arguments": ""} if is_call else {"content": []}
    yield "output_item.added", {"output_index": index, "item": item | empty | {"status": "in_progress"}}
    if is_call:
        yield "function_call_arguments.delta", place | {"delta": item["arguments"]}
        yield "function_call_arguments.done", place | {"name": item["name"], "arguments": item["arguments"]}
    else:
        yield from _part_events(place | {"content_index": 0}, item["content"][0])
    yield "output_item.done", {"output_index": index, "item": item}


def _part_events(place: dict[str, Any], part: dict[str, Any]) -> Iterator[Event]:
    field = "refusal" if part["type"] == "refusal" else "text"
    inner: dict[str, Any] = place | ({"logprobs": []} if field == "text" else {})
    yield "content_part.added", place | {"part": part | {field: ""}}
    yield f"{part['type']}.delta", inner | {"delta": part[field]}
    yield f"{part['type']}.done", inner | {field: part[field]}
    yield "content_part.done", place | {"part": part}
