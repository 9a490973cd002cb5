"""From canonical values to the arguments object that a tool's schema wants."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from despachante.tools.errors import Invalid
from despachante.tools.schemas.faults import implied
from despachante.tools.schemas.normalize import Schema, demands
from despachante.tools.schemas.schema import item_schema
from despachante.tools.schemas.spellings import all_spellings, spellings
from despachante.tools.schemas.validation import validate
from despachante.tools.tool import Requirement, Tool


def spell(requirement: Requirement, value: Any) -> Any:
    """The value as the requirement's schema wants it written, or `Invalid`."""
    if not requirement.many:
        return _spell_one(requirement, requirement.schema, value)
    schema = item_schema(requirement.schema)
    items = [_spell_one(requirement, schema, item) for item in (value if isinstance(value, list | tuple) else [value])]
    validate(requirement.schema, items, requirement.name)
    return items


def other_spellings(requirement: Requirement, value: Any) -> list[Any]:
    """Further ways to write a value that `spell` gave, likeliest first. They fit the schema, its `format` aside."""
    schema = item_schema(requirement.schema)
    try:
        each = [all_spellings(requirement, schema, item) for item in (value if requirement.many else [value])]
    except (ValueError, OverflowError):
        return []
    others: list[Any] = []
    rules = schema | {"format": ""}  # the system has just refused a value in that format
    rules = requirement.schema | {"items": rules} if requirement.many else rules
    for items in zip(*each, strict=False):
        other = list(items) if requirement.many else items[0]
        with suppress(Invalid):
            validate(rules, other)
            if other != value and other not in others:
                others.append(other)
    return others


def nest(tool: Tool, values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments object, from values keyed by requirement name."""
    paths = {requirement.name: requirement.path for requirement in tool.requirements}
    arguments: dict[str, Any] = {}
    for name, value in values.items():
        *parents, key = paths.get(name) or (name,)
        place = arguments
        for parent in parents:
            place = place.setdefault(parent, {})
        place[key] = value
    _add_required_objects(tool.schema, arguments)
    return arguments


def missing(tool: Tool, values: Mapping[str, Any]) -> list[Requirement]:
    """The requirements still needed. A value can bring others: its object's required fields, or a rule's."""
    arguments = nest(tool, values)
    unsaid = [one for one in tool.requirements if one.name not in values]
    needed = [one for one in unsaid if one.required or _needed(tool, one, arguments)]
    names = {one.name for one in (*needed, *implied(tool, arguments, needed))}
    return [one for one in unsaid if one.name in names]


def _needed(tool: Tool, requirement: Requirement, arguments: dict[str, Any]) -> bool:
    schema, needed = tool.schema, False
    place: dict[str, Any] | None = arguments
    for key in requirement.path:
        needed = (place is not None or needed) and demands(schema, key)
        schema, place = schema["properties"][key], None if place is None else place.get(key)
    return needed


def _add_required_objects(schema: Schema, arguments: dict[str, Any]) -> None:
    """A required object whose fields are all optional has to be there even when empty, and so has a null."""
    for key, field in schema.get("properties", {}).items():
        if field.get("nullable"):
            arguments.setdefault(key, None)
        if field.get("type") == "object" and field.get("properties"):
            if key in schema.get("required", ()) and not field.get("required"):
                arguments.setdefault(key, {})
            if isinstance(arguments.get(key), dict):
                _add_required_objects(field, arguments[key])


def _spell_one(requirement: Requirement, schema: Schema, value: Any) -> Any:
    try:
        candidates = list(spellings(requirement, schema, value)) if schema else [value]
    except (ValueError, OverflowError):
        raise Invalid("type", requirement.type, requirement.name) from None
    refusals = []
    for candidate in candidates:
        try:
            validate(schema, candidate, requirement.name)
        except Invalid as refusal:
            refusals.append(refusal)
        else:
            return candidate
    raise refusals[0]
