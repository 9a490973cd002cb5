"""OpenAI's `tools` and legacy `functions`."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.marks import unmarked
from despachante.tools.schemas.schema import tool_from_schema
from despachante.tools.tool import Tool

# Under Anthropic's or MCP's key, a schema would otherwise load as a tool that needs nothing.
SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
HINT_KEYS = ("examples", "counter_examples", "keywords")
_SHAPE = 'Write {"type": "function", "function": {"name": ..., "description": ..., "parameters": ...}}.'


def load_openai(items: list[dict[str, Any]]) -> list[Tool]:
    if not isinstance(items, list):
        raise CatalogError("the tools are not a list", "Put them between [ and ].")
    tools: dict[str, Tool] = {}
    for position, item in enumerate(items, 1):
        tool = _load(item, f"#{position}")
        if tool.name in tools:
            raise CatalogError("two tools have this name", "Rename or remove one.", tool=tool.name, field="name")
        tools[tool.name] = tool
    return list(tools.values())


def to_openai(tool: Tool) -> dict[str, Any]:
    parameters = deepcopy(tool.schema) or {"type": "object", "properties": {}}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _load(item: Any, position: str) -> Tool:
    function = item.get("function", item) if isinstance(item, dict) else None
    if not isinstance(function, dict):
        raise CatalogError("the tool is not an object", _SHAPE, tool=position, field="function")
    if item.get("type", "function") != "function":
        raise CatalogError(f"tools of type {item['type']!r} are not supported", _SHAPE, tool=position, field="type")
    name, description = function.get("name"), function.get("description") or ""
    if not isinstance(name, str) or not name.strip():
        raise CatalogError("the tool has no name", _SHAPE, tool=position, field="name")
    if not isinstance(description, str):
        raise CatalogError("the description is not text", "Put it in quotes.", tool=name, field="description")
    schemas = (function.get(key) for key in SCHEMA_KEYS)
    tool = tool_from_schema(name, description, next(filter(None, schemas), None))
    examples, counter_examples, keywords = (_texts(function.get(key) or [], name, key) for key in HINT_KEYS)
    read = [unmarked(example, {one.name for one in tool.requirements}) for example in examples]
    examples, marks = tuple(text for text, _ in read), tuple(own for _, own in read)
    return replace(
        tool, examples=examples, marks=marks if any(marks) else (), counter_examples=counter_examples, keywords=keywords
    )


def _texts(given: Any, tool: str, key: str) -> tuple[str, ...]:
    if not isinstance(given, list) or not all(isinstance(one, str) for one in given):
        raise CatalogError(f"{key} is not a list of texts", 'Write ["…", "…"].', tool=tool, field=key)
    return tuple(one for one in given if one.strip())
