"""From a field's JSON Schema to a requirement as a YAML catalog writes it."""

from contextlib import suppress
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.spec import Node, mapping, sequence
from despachante.tools.formats.openapi.systems import literal
from despachante.tools.formats.parsing import as_parsed
from despachante.tools.formats.yaml.models import SENT_AS, Requirement
from despachante.tools.formats.yaml.requirements import BOUNDS, COUNTS, LENGTHS, PLAIN_FORMATS, load_requirement
from despachante.tools.prose import first_sentence, paragraphs, shorten
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.schemas.schema import (
    annotated_item,
    item_schema,
    named_values,
    whole_text,
    with_described_options,
)
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.schemas.types import infer_type, with_unit
from despachante.tools.schemas.units import NO_UNIT, infer_unit
from despachante.tools.tool import words
from despachante.values import CODES, MOMENTS, TYPES
from despachante.values.spelling import code_style
from despachante.values.time.layouts import find_layout

_SHORT_QUESTION, _LONGEST_QUESTION = 60, 90


def is_file(schema: Schema) -> bool:
    item = item_schema(schema)
    return item.get("format") == "binary" or "contentMediaType" in item


def members(schema: Schema) -> dict[str, Schema]:
    """An object's fields, less those that only the system writes."""
    return {key: field for key, field in schema.get("properties", {}).items() if not field.get("readOnly")}


def is_required(schema: Schema, key: str) -> bool:
    """Specs require fields that they never describe. If the system does want one, its refusal names it."""
    return key in schema.get("required", ()) and bool(schema["properties"][key])


def requirement(path: tuple[str, ...], schema: Schema, context: str, *, required: bool, needed: bool) -> Node | None:
    """`required` is within its object, and `needed` is whether that object is always sent."""
    flag = {"nullable": True} if required and schema.get("nullable") else {"required": True} if required else {}
    if schema.get("properties") and json_type(schema) == "object":
        fields = _fields(path, schema, context, needed=needed and "required" in flag)
        return flag | {"fields": fields} if fields else None
    item = annotated_item(schema)
    if (
        json_type(schema) == "array"
        and json_type(item) == "object"
        and (fields := _fields((), item, context, needed=False))
    ):
        counts = {key: schema[keyword] for key, keyword in COUNTS.items() if keyword in schema}
        return {"question": _question(path, schema), "list": True} | flag | counts | {"fields": fields}
    entry = _value(path, schema, context) | flag
    if is_constant(schema) and required:  # in an object that is only sometimes sent, it goes along with the object
        schema, needed = schema | {"default": schema["enum"][0]}, True
    # The system fills in an optional value itself, and sending its default could overwrite what is stored.
    if required and needed and schema.get("default") is not None:
        with suppress(CatalogError):  # a default that breaks its own rules is asked for
            load_requirement(path, Requirement.read(as_parsed(entry | {"default": schema["default"]}), {}), {})
            entry = {key: value for key, value in entry.items() if key not in flag} | {"default": schema["default"]}
    return entry


def is_constant(schema: Schema) -> bool:
    return bool(schema.get("x-const")) and len(schema.get("enum", ())) == 1


def _fields(path: tuple[str, ...], schema: Schema, context: str, *, needed: bool) -> Node:
    inherited = {"writeOnly": True} if schema.get("writeOnly") else {}
    fields = {
        key: requirement((*path, key), field | inherited, context, required=is_required(schema, key), needed=needed)
        for key, field in members(schema).items()
    }
    return {key: field for key, field in fields.items() if field}


def _value(path: tuple[str, ...], schema: Schema, context: str) -> Node:
    many, item = json_type(schema) == "array", with_described_options(schema)
    question, prose = _question(path, item | schema), " ".join(paragraphs(schema.get("description")))
    wire = json_type(item)
    options = _options(item) if wire in SENT_AS.values() else {}
    kind = infer_type(path[-1], question, item, context, many=many, prose=prose)
    if kind in ("text", "integer") and schema.get("title"):  # "Valor", where the description goes on at length
        kind = infer_type(path[-1], schema["title"], item, context, many=many, prose=prose)
    kind, unit = with_unit(kind, path[-1], "\n\n".join(paragraphs(whole_text(schema))), item)
    entry: Node = {"question": question, "type": kind} | ({"list": True} if many else {})
    # The question alone may suggest a unit that the rest of the description put in doubt.
    if unit or infer_unit(path[-1], question, {key: item[key] for key in item if key != "x-unit"}, kind):
        entry["unit"] = unit or NO_UNIT
    if is_secret(path, question, item):
        entry["secret"] = True
    if wire in SENT_AS.values() and (TYPES[kind].json[0] != wire or (options and kind != "enum")):
        entry["sent_as"] = next(name for name, spelled in SENT_AS.items() if spelled == wire)
    if options:
        explained = {literal(str(key)): said for key, said in options.items()}  # the catalog reads these keys as values
        entry["options"] = explained if any(options.values()) else list(options)
        entry |= {} if "enum" in item else {"open": True}
    if kind in CODES and (style := code_style(kind, prose, item)):
        entry["format"] = ", ".join(style)
    if kind == "text" and item.get("format") in PLAIN_FORMATS:
        entry["format"] = item["format"]
    if kind in MOMENTS and item.get("format") not in ("date", "time", "date-time"):
        layout = find_layout(f"{item.get('format', '')} {question} {prose}")
        entry |= {"format": str(layout)} if layout and layout.type == kind else {}
    rules = LENGTHS | {"pattern": "pattern"} if wire == "string" else BOUNDS if wire in ("integer", "number") else {}
    entry |= {key: item[keyword] for key, keyword in rules.items() if item.get(keyword, "") != ""}
    return entry | {key: schema[keyword] for key, keyword in COUNTS.items() if many and keyword in schema}


def _question(path: tuple[str, ...], schema: Schema) -> str:
    sentence, title = first_sentence(schema.get("description")), first_sentence(schema.get("title"))
    # A title that repeats the name, as FastAPI's do, tells nothing new.
    telling = title and slug(title) != slug(path[-1])
    rambling = not len(title) <= len(sentence) <= _SHORT_QUESTION
    better = rambling or _words_named(path[-1], title) > _words_named(path[-1], sentence)
    question = (
        title
        if telling and better and not sentence.endswith("?")
        else sentence or title or words(path[-1].replace("-", " ")) or path[-1]
    )
    question = shorten(question, _LONGEST_QUESTION)
    # Shared schemas ask "Nome" of the payer and of the payee alike.
    if len(path) > 1 and slug(path[-2]) not in slug(question):
        return f"{question} ({words(path[-2])})"
    return question


def _words_named(name: str, text: str) -> int:
    """How many of the name's words the text holds, `rec` in "recorrência" too."""
    return sum(f"_{word}" in f"_{slug(text)}" for word in slug(name).split("_"))


def _options(item: Schema) -> dict[Any, list[str]]:
    """Each value with its synonyms."""
    listed = [value for value in named_values(item) if isinstance(value, str | int | float)]
    synonyms = mapping(item.get("x-synonyms"))
    return {value: [str(said) for said in sequence(synonyms.get(str(value)))] for value in listed}
