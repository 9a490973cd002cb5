"""Tools and replies as a large model gets them. They go into its context, so what it has no use for is left out."""

import json
from typing import Any

from mcp import types
from pydantic_core import to_jsonable_python

from despachante.agents.conversation import Reply
from despachante.service.native.bodies import ListedTool
from despachante.tools.tool import Tool

LONGEST_DATA = 50_000  # characters of one system's reply
MOST_OPTIONS = 30


def of_tool(tool: Tool) -> dict[str, Any]:
    listed = ListedTool.of(tool)
    asked = [
        one.model_dump(include={"name", "question", "type", "required", "many"})
        | ({"options": one.options} if 0 < len(one.options) <= MOST_OPTIONS else {})
        for one in listed.requirements
        if not one.from_caller
    ]
    return listed.model_dump(include={"name", "title", "description", "effect", "examples"}) | {"requirements": asked}


def of_reply(reply: Reply) -> dict[str, Any]:
    """Without `pending`, which confirms, and the parts that `message` already holds."""
    repeats: Any = {"__all__": {"message": True, "answer": {"tables"}}}
    left_out = dict.fromkeys(("trace", "pending", "remarks", "card"), True) | {"results": repeats}
    fields: dict[str, Any] = to_jsonable_python(reply, exclude=left_out, inf_nan_mode="null")
    for one in fields["results"]:
        text = one["data"] if isinstance(one["data"], str) else json.dumps(one["data"], ensure_ascii=False)
        if len(text) > LONGEST_DATA:
            one |= {"data": text[:LONGEST_DATA], "data_is_cut": True}
    return fields


def result(fields: dict[str, Any]) -> types.CallToolResult:
    text = types.TextContent(text=json.dumps(fields, ensure_ascii=False))
    return types.CallToolResult(content=[text], structured_content=fields, is_error=fields.get("status") == "failed")


def refusal(reason: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=reason)], is_error=True)
