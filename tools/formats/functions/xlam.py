"""xLAM's list of tools, and the rows of its data set, which hold such lists as JSON text."""

import json
import re
from contextlib import suppress
from typing import Any

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.formats.source import Catalog, Skipped, Source
from despachante.tools.schemas.normalize import Schema, normalize
from despachante.tools.schemas.validation import validate
from despachante.tools.tool import Tool

_AFTER_TYPE = re.compile(r",\s*(?:optional|default)\b.*", re.IGNORECASE)


def is_xlam(source: Source) -> bool:
    return any(_is_row(item) or _has_bare_parameters(item) for item in _items(source))


def load_xlam(source: Source) -> Catalog:
    items = _items(source)
    if not any(map(_is_row, items)):
        return Catalog(load_openai([_as_openai(item) for item in items]))
    # Rows repeat their tools, and now and then use one name for two.
    first: dict[str, Any] = {}
    skipped: dict[str, Skipped] = {}
    tools: list[Tool] = []
    for number, row in enumerate(items, 1):
        for item in _tools_of(row, number):
            name = str(item.get("name"))
            if name not in first:
                first[name] = item
                tools += load_openai([_as_openai(item)])
            elif first[name] != item:
                skipped.setdefault(name, Skipped(f"{name} (row {number})", "an earlier, different tool has this name"))
    return Catalog(tools, list(skipped.values()))


def _items(source: Source) -> list[Any]:
    return source.data if isinstance(source.data, list) else [source.data]


def _is_row(item: Any) -> bool:
    return isinstance(item, dict) and "query" in item and "tools" in item


def _has_bare_parameters(item: Any) -> bool:
    fields = item.get("parameters") if isinstance(item, dict) else None
    if not isinstance(fields, dict) or not fields or not all(isinstance(one, dict) for one in fields.values()):
        return False
    return "properties" not in fields or isinstance(fields["properties"].get("type"), str)


def _tools_of(row: Any, number: int) -> list[dict[str, Any]]:
    tools = row.get("tools") if isinstance(row, dict) else None
    with suppress(ValueError, RecursionError):
        tools = json.loads(tools) if isinstance(tools, str) else tools
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise CatalogError(f"row {number} has no list of tools", "Write the list as JSON text.", field="tools")
    return tools


def _as_openai(item: Any) -> Any:
    if not _has_bare_parameters(item):
        return item
    properties, required = {}, []
    for name, field in item["parameters"].items():
        written = str(field.get("type") or "str")
        schema = _type_schema(_AFTER_TYPE.sub("", written))
        kinds = {"description": str, "enum": list}
        schema |= {key: field[key] for key, kind in kinds.items() if field.get(key) and isinstance(field[key], kind)}
        default = field.get("default")
        if default not in (None, ""):
            schema |= _default(schema, default)
        elif field.get("required", not re.search("optional|default", written, re.IGNORECASE)):
            required.append(name)
        properties[name] = schema
    return item | {"parameters": {"type": "object", "properties": properties, "required": required}}


def _type_schema(written: str) -> Schema:
    if "float" in written:  # in Union[int, float] or Tuple[int, float], an integer would lose the fraction
        written = re.sub(r"\bint\b", "float", written)
    try:
        schema = normalize({"type": written})
    except CatalogError:
        return {"type": "string"}  # a Callable, or a class of some library, can only be said in words
    if fixed := re.fullmatch(r"tuple\[([\w\s,]+)\]", written.strip(), re.IGNORECASE):
        kinds = [kind.strip() for kind in fixed[1].split(",")]
        schema |= {"minItems": len(kinds), "maxItems": len(kinds)} | ({"items": {}} if len(set(kinds)) > 1 else {})
    return schema


def _default(schema: Schema, default: Any) -> Schema:
    """The data set writes "10" for an integer and 10 for text. A default that fits in no spelling is left out."""
    spellings = [default, str(default)]
    with suppress(ValueError):
        spellings.append(json.loads(str(default).lower()))
    for spelling in spellings:
        with suppress(Invalid):
            validate(schema, spelling)
            return {"default": spelling}
    return {}
