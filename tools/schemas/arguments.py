"""From canonical values to the arguments object that a tool's schema wants."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from despachante.tools.errors import Invalid
from despachante.tools.schemas.faults import implied
from despachante.tools.schemas.iso_duration import iso_duration
from despachante.tools.schemas.normalize import Schema, demands, json_type
from despachante.tools.schemas.schema import item_schema
from despachante.tools.schemas.validation import validate
from despachante.tools.tool import Requirement, Tool
from despachante.values import TYPES, fold
from despachante.values.spelling import Field
from despachante.values.time.layouts import Layout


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
        each = [_respellings(requirement, schema, item) for item in (value if requirement.many else [value])]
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
        candidates = list(_spellings(requirement, schema, value)) if schema else [value]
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


def _spellings(requirement: Requirement, schema: Schema, value: Any) -> Iterator[Any]:
    """Raises `ValueError` when the value is not of the requirement's type."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(value)
    field = _field(requirement, schema)
    if field.type in TYPES and (speller := TYPES[field.type].spell):
        ways = speller(value, field)
    elif schema.get("format") == "duration":
        ways = [iso_duration(str(value)) or value]
    else:
        ways = [_code_named(requirement, value) if field.type == "text" and field.options else value]
    for written in ways:
        same = [option for option in field.options if _same(option, written)]
        yield same[0] if same and written not in same else _as_json_type(written, field.json)


def _respellings(requirement: Requirement, schema: Schema, spelled: Any) -> list[Any]:
    """From a value as it was sent. A declared layout is no limit here, as the system has just refused it."""
    if layout := _field(requirement, schema).layout:
        moment = layout.read(str(spelled))
        if layout.date and "DD" not in layout.date.upper():  # a day that nobody said must not appear
            months = (Layout(one).write(moment) for one in ("YYYY-MM", "MM/YYYY", "YYYYMM"))
            return [_as_json_type(month, json_type(schema)) for month in months]
        spelled = (moment.timetz() if requirement.type == "time" else moment).isoformat()
        requirement, schema = replace(requirement, question=""), schema | {"format": ""}
    elif requirement.type == "money" and isinstance(spelled, str):
        spelled = float(spelled.replace(",", "."))
    return list(_spellings(requirement, schema, spelled))


def _field(requirement: Requirement, schema: Schema) -> Field:
    options = [option.value for option in requirement.options]
    return Field(requirement.type, requirement.question, schema, json_type(schema), options)


def _same(option: Any, value: Any) -> bool:
    return fold(str(option)).split() == fold(str(value)).split()


def _code_named(requirement: Requirement, value: Any) -> Any:
    """Where only some codes have names: the code for one of those, or any other code."""
    for option in requirement.options:
        if any(_same(name, value) for name in option.synonyms):
            return option.value
    if all(str(option.value).isdigit() for option in requirement.options) and any(map(str.isalpha, str(value))):
        raise ValueError(value)
    return value


def _as_json_type(value: Any, kind: str) -> Any:
    """The same value in the schema's type, or unchanged where that would alter it."""
    if isinstance(value, bool):
        return str(value).lower() if kind == "string" else int(value) if kind == "integer" else value
    if kind == "string" and isinstance(value, int | float):
        return format(Decimal(str(value)), "f").removesuffix(".0")
    if kind in ("integer", "number") and isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", value):
        value = float(value) if "." in value else int(value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value
