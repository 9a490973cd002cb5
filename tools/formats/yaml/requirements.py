"""The requirements of a YAML catalog, and the JSON Schema that they stand for."""

import re
from dataclasses import replace
from typing import Any, cast, get_args

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.formats.yaml.entry import Entry, suggest, typed
from despachante.tools.patterns import compile_pattern
from despachante.tools.schemas.arguments import spell
from despachante.tools.schemas.normalize import MAX_DEPTH, Schema
from despachante.tools.schemas.schema import with_known_names
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.schemas.text_formats import MOMENTS, TEXT_FORMATS
from despachante.tools.schemas.units import NO_UNIT, infer_unit, read_unit
from despachante.tools.tool import Location, Option, Requirement, words
from despachante.values import CODES, NUMBERS, TYPES, UNITS
from despachante.values.spelling import STYLES, month_number
from despachante.values.time.layouts import find_layout

# Each key of a requirement, and its JSON Schema keyword.
BOUNDS = {
    "minimum": "minimum",
    "maximum": "maximum",
    "above": "exclusiveMinimum",
    "below": "exclusiveMaximum",
    "step": "multipleOf",
}
LENGTHS = {"min_length": "minLength", "max_length": "maxLength"}
COUNTS = {"min_items": "minItems", "max_items": "maxItems"}
SENT_AS = {"text": "string", "integer": "integer", "number": "number"}
PLAIN_FORMATS = (*(name for name in TEXT_FORMATS if name not in MOMENTS), "password")
SEPARATORS = {"comma": ",", "space": " ", "pipe": "|", "tab": "\t"}

_GROUP_KEYS = ("fields", "required", "in", "sent_name")
_KEYS = (
    *("question", "type", "required", "list", "options", "default", "pattern", "format", "in"),
    *("sent_as", "sent_name", "separator", "fields", *BOUNDS, *LENGTHS, *COUNTS),
    *("sensitive", "secret", "from_caller", "unit", "open"),
)


def load_requirements(entry: Entry, parents: tuple[str, ...] = ()) -> tuple[list[Requirement], Schema]:
    """The requirements of a tool or of a nested object, and the object's schema."""
    requirements: list[Requirement] = []
    schema: Schema = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
    for key, field in entry.fields().items():
        path = (*parents, key)
        if len(path) > MAX_DEPTH:
            raise field.error("the fields nest too deep", f"Keep within {MAX_DEPTH} levels.")
        if isinstance(field.value, dict) and field["fields"]:
            field.allow(_GROUP_KEYS)
            members, schema["properties"][key] = load_requirements(field["fields"], path)
            required = field["required"].flag()
            members = [replace(one, required=one.required and required) for one in members]
        else:
            one = load_requirement(path, field)
            members, required = [replace(one, path=path if parents else ())], one.required
            schema["properties"][key] = one.schema
        for outer in (field[name] for name in ("in", "sent_name", "separator") if parents and field[name]):
            raise outer.error("a nested field goes where its object goes", "Remove the key.")
        sent_name = field["sent_name"].text() if field["sent_name"] else ""
        requirements += [replace(one, location=_location(field), sent_name=sent_name) for one in members]
        schema["required"] += [key] if required else []
    if len({one.name for one in requirements}) < len(requirements):
        raise entry.error("a nested field has the same dotted name as another", "Rename one of them.")
    return requirements, schema


def _location(entry: Entry) -> Location | None:
    return cast(Location, entry["in"].choice(get_args(Location))) if entry["in"] else None


def load_requirement(path: tuple[str, ...], entry: Entry) -> Requirement:
    name = ".".join(path)
    if isinstance(entry.value, str):
        raise entry.error("a requirement has keys", f'Write `{name}: {{question: "...", type: text}}`.')
    entry.allow(_KEYS)
    kind, many = _type(entry)
    options = _options(entry["options"], kind, _sent_as(entry, kind))
    question = entry["question"].text() if entry["question"] else words(name)
    item = _item_schema(entry, kind, options)
    if entry["unit"]:
        item["x-unit"] = load_unit(entry["unit"], kind) or NO_UNIT
    schema = ({"type": "array", "items": item} if many else item) | {"description": question}
    schema |= _sizes(entry, COUNTS, many, "a list")
    separator = SEPARATORS[entry["separator"].choice(SEPARATORS)] if entry["separator"] else ""
    required = entry["required"].flag()
    requirement = Requirement(name, question, kind, required, many, options, schema, separator=separator)
    masked = entry["sensitive"].flag() if entry["sensitive"] else None
    secret = entry["secret"].flag() if entry["secret"] else masked is not False and is_secret(path, question, item)
    requirement = replace(requirement, masked=masked, secret=secret, unit=infer_unit(path[-1], question, item, kind))
    if "from_caller" in (entry.value or ()):
        if entry["default"]:
            raise entry["default"].error("the value comes from the caller, and has no default", "Remove the key.")
        return replace(requirement, required=False, from_caller=entry["from_caller"].text())  # never asked for
    if not entry["default"]:
        return requirement
    # With a default there is nothing left to ask for.
    return replace(requirement, required=False, schema=schema | {"default": _default(entry["default"], requirement)})


def load_unit(entry: Entry, kind: str) -> str:
    if kind not in NUMBERS:
        raise entry.error(f"type {kind} has no unit", "Remove it, or give the requirement a numeric type.")
    unit = read_unit(entry.text())
    if unit is None:
        raise entry.error(
            f"unknown unit {entry.text()!r}", f"{suggest(entry.text(), UNITS)} A currency is its code: BRL."
        )
    return unit


def _type(entry: Entry) -> tuple[str, bool]:
    kinds = entry["type"].each()
    if len(kinds) > 1:
        raise entry["type"].error("a list has one type", "Write it like `type: [text]`.")
    kind = kinds[0].choice(TYPES) if kinds else "text"
    if entry["open"].flag() and (kind != "text" or not isinstance(entry["options"].value, dict)):
        raise entry["open"].error("it applies to text whose options have names", "Write `options: {341: [Itaú]}`.")
    kind = "enum" if kind == "text" and entry["options"] and not entry["open"].flag() else kind
    return kind, isinstance(entry["type"].value, list) or entry["list"].flag()


def _sent_as(entry: Entry, kind: str) -> str | None:
    if entry["sent_as"] and kind == "object":
        raise entry["sent_as"].error("an object is sent as it is", "Remove the key.")
    return entry["sent_as"].choice(SENT_AS) if entry["sent_as"] else None


def _sizes(entry: Entry, keywords: dict[str, str], applies: bool, subject: str) -> Schema:
    sizes = {key: entry[key].number() for key in keywords if entry[key]}
    for key, size in sizes.items():
        if not applies or not isinstance(size, int) or size < 0:
            raise entry[key].error(f"{key} is a count, and applies to {subject}", "Correct or remove it.")
    return {keywords[key]: size for key, size in sizes.items()}


def _options(entry: Entry, kind: str, sent_as: str | None) -> tuple[Option, ...]:
    if isinstance(entry.value, dict):
        listed = [(replace(entry, value=value), synonyms.names()) for value, synonyms in entry.fields().items()]
    elif isinstance(entry.value, str):
        raise entry.error("options are a list or a mapping", "Write `options: [a, b]`.")
    else:
        listed = [(value, ()) for value in entry.each()]
    if kind == "enum" and not listed:
        raise entry.error("an enum needs options", "Write `options: [a, b]` or `options: {a: [synonym], b: []}`.")
    if kind == "boolean" and listed:
        raise entry.error("a boolean has no options", "Remove them, or write `type: enum`.")
    options = with_known_names([Option(_scalar(value, sent_as or kind), synonyms) for value, synonyms in listed])
    if len({option.value for option in options}) < len(options):
        raise entry.error("an option appears twice", "Keep one.")
    return options


def _item_schema(entry: Entry, kind: str, options: tuple[Option, ...]) -> Schema:
    schema = TYPES[kind].schema
    if sent_as := _sent_as(entry, kind):
        schema = {"type": "string", "format": schema.get("format")} if sent_as == "text" else schema
        schema = {key: rule for key, rule in schema.items() if rule} | {"type": SENT_AS[sent_as]}
    schema |= _sizes(entry, LENGTHS, schema["type"] == "string", "text")
    if options and not entry["open"].flag():
        schema["enum"] = [option.value for option in options]
    if synonyms := {str(option.value): list(option.synonyms) for option in options if option.synonyms}:
        schema["x-synonyms"] = synonyms
    for key in (key for key in BOUNDS if entry[key]):
        if schema["type"] not in ("integer", "number"):
            raise entry[key].error(f"type {kind} has no {key}", "Remove it, or give the requirement a numeric type.")
        schema[BOUNDS[key]] = entry[key].number()
    if schema.get("multipleOf", 1) <= 0:
        raise entry["step"].error("the step is not positive", "Write it like 0.01.")
    if "minimum" in schema and schema["minimum"] > schema.get("maximum", schema["minimum"]):
        raise entry["minimum"].error("the minimum is above the maximum", "Swap or correct them.")
    if entry["pattern"]:
        schema["pattern"] = _pattern(entry["pattern"], schema)
    return schema | (_format(entry["format"], kind) if entry["format"] else {})


def _format(entry: Entry, kind: str) -> Schema:
    if kind in CODES:
        return {"x-spelling": " ".join(replace(entry, value=one).choice(STYLES) for one in entry.names())}
    if kind == "text" and not find_layout(entry.text()):
        return {"format": entry.choice(PLAIN_FORMATS)}
    layout = find_layout(entry.text())
    if not layout or layout.type != kind:
        cure = "Use DD/MM/YYYY on a date, HH:MM on a time, or DD/MM/YYYY HH:MM on a datetime."
        raise entry.error(f"not a layout for type {kind}", cure)
    return {"format": entry.text()}


def _pattern(entry: Entry, schema: Schema) -> str:
    if schema["type"] != "string":
        raise entry.error("a pattern applies to text", "Remove it, or use minimum and maximum.")
    try:
        compile_pattern(entry.text())
    except CatalogError as error:
        raise error.at(tool=entry.tool, field=entry.field) from None
    return entry.text()


def _scalar(entry: Entry, kind: str) -> Any:
    if kind == "object":
        return typed(entry.value)
    if kind == "month" and (month := month_number(entry.text())):
        return month
    if (shape := TYPES[kind].shape) and not re.fullmatch(shape[0], entry.text()):
        raise entry.error(f"{entry.text()!r} is not a {kind}", f"Write it like {shape[1]}.")
    if TYPES[kind].json[0] == "string":
        return "" if entry.value == "" else entry.text()
    value = entry.flag() if kind == "boolean" else entry.number()
    if TYPES[kind].json[0] == "integer" and not isinstance(value, int):
        raise entry.error(f"{value} is not a whole number", "Correct it, or write `type: number`.")
    return value


def _default(entry: Entry, requirement: Requirement) -> Any:
    kind = requirement.type
    value = [_scalar(item, kind) for item in entry.each()] if requirement.many else _scalar(entry, kind)
    try:
        return spell(requirement, value)
    except Invalid as error:
        problem = f"the default {value!r} breaks the requirement's {error.reason} ({error.limit})"
        raise entry.error(problem, "Change the default or the rule.") from None
