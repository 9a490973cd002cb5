"""The requirements of a YAML catalog, and the JSON Schema that they stand for."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.formats.parsing import typed
from despachante.tools.formats.yaml import models, scalars
from despachante.tools.formats.yaml.keys import TOO_DEEP
from despachante.tools.formats.yaml.models import SENT_AS, SEPARATORS
from despachante.tools.formats.yaml.scalars import Environment, suggest, text, within
from despachante.tools.patterns import compile_pattern
from despachante.tools.schemas.arguments import spell
from despachante.tools.schemas.normalize import MAX_DEPTH, Schema
from despachante.tools.schemas.schema import with_known_names
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.schemas.text_formats import MOMENTS, TEXT_FORMATS
from despachante.tools.schemas.units import NO_UNIT, infer_unit, read_unit
from despachante.tools.tool import Option, Requirement, words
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
PLAIN_FORMATS = (*(name for name in TEXT_FORMATS if name not in MOMENTS), "password")
_NOT_NUMERIC = "Remove it, or give the requirement a numeric type."


def load_requirements(
    declared: models.Requirements, environment: Environment, parents: tuple[str, ...] = (), *, nested: bool = False
) -> tuple[list[Requirement], Schema]:
    """The requirements of a tool or of a nested object, and the object's schema."""
    requirements: list[Requirement] = []
    schema: Schema = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
    for key, field in declared.items():
        path = (*parents, key)
        with within("fields" if nested else "requirements", key):
            if len(path) > MAX_DEPTH:
                raise CatalogError(*TOO_DEEP)
            sent = {"in": field.location, "sent_name": field.sent_name, "separator": field.separator}
            for name, given in (sent | {"filter": field.filter}).items():
                if nested and given:
                    raise CatalogError("a nested field goes where its object goes", "Remove the key.", field=name)
            if field.fields is not None and not field.many:
                members, schema["properties"][key] = load_requirements(field.fields, environment, path, nested=True)
                required = field.required
                members = [replace(one, required=one.required and required) for one in members]
            else:
                one = (load_requirement if field.fields is None else _list_of_objects)(path, field, environment)
                members, required, schema["properties"][key] = [one], one.required, one.schema
            if field.nullable and field.default is None:  # as JSON Schema has it: required, and satisfied by null
                rules = schema["properties"][key] = schema["properties"][key] | {"nullable": True}
                own = {"schema": rules} if members and members[0].name == ".".join(path) else {}
                members, required = [replace(one, required=False, **own) for one in members], True
        requirements += [replace(one, location=field.location, sent_name=field.sent_name or "") for one in members]
        schema["required"] += [key] if required else []
    if len({one.name for one in requirements}) < len(requirements):
        problem = "a nested field has the same dotted name as another"
        raise CatalogError(problem, "Rename one of them.", field="fields" if nested else "requirements")
    return requirements, schema


def _list_of_objects(path: tuple[str, ...], field: models.Requirement, environment: Environment) -> Requirement:
    members, item = load_requirements(field.fields or {}, environment, nested=True)
    for one in (one for one in members if one.from_caller):
        raise CatalogError(
            "an item of a list can't come from the caller", "Remove the key.", field=f"fields.{one.name}.from_caller"
        )
    whole = load_requirement(path, field.model_copy(update={"type": "object"}), environment)
    return replace(
        whole,
        schema=whole.schema | {"items": item},
        items=tuple(members),
        secret=any(one.secret for one in members),
        masked=any(one.sensitive for one in members) or None,
    )


def load_requirement(path: tuple[str, ...], field: models.Requirement, environment: Environment) -> Requirement:
    name, kind = ".".join(path), _type(field)
    with within("options"):
        options = _options(field.options, kind, field.sent_as, environment)
    question = words(name) if field.question is None else field.question
    item = _item_schema(field, kind, options)
    if field.format is not None:
        with within("format"):
            item |= _format(field.format, kind, environment)
    if field.unit is not None:
        with within("unit"):
            item["x-unit"] = load_unit(field.unit, kind) or NO_UNIT
    schema = ({"type": "array", "items": item} if field.many else item) | {"description": question}
    schema |= _sizes(field, COUNTS, field.many, "a list")
    seems_secret = field.sensitive is not False and is_secret(path, question, item)
    requirement = Requirement(
        name,
        question,
        kind,
        many=field.many,
        options=options,
        schema=schema,
        from_caller=field.from_caller,
        path=path if path[1:] else (),
        separator=SEPARATORS.get(field.separator or "", ""),
        masked=field.sensitive,
        unit=infer_unit(path[-1], question, item, kind),
        secret=seems_secret if field.secret is None else field.secret,
        label=field.label,
        filter=field.filter,
    )
    from_caller = "from_caller" in field.model_fields_set
    if field.default is not None:
        with within("default"):
            if from_caller:
                raise CatalogError("the value comes from the caller, and has no default", "Remove the key.")
            schema = schema | {"default": load_value(field.default, requirement, environment)}
    asked = field.required and field.default is None and not from_caller
    return replace(requirement, required=asked, schema=schema)


def load_unit(written: str, kind: str) -> str:
    if kind not in NUMBERS:
        raise CatalogError(f"type {kind} has no unit", _NOT_NUMERIC)
    if (unit := read_unit(written)) is None:
        raise CatalogError(f"unknown unit {written!r}", f"{suggest(written, UNITS)} A currency is its code: BRL.")
    return unit


def _type(field: models.Requirement) -> str:
    if field.open and (field.type != "text" or not isinstance(field.options, dict)):
        cure = "Write `options: {341: [Itaú]}`."
        raise CatalogError("it applies to text whose options have names", cure, field="open")
    if field.sent_as and field.type == "object":
        raise CatalogError("an object is sent as it is", "Remove the key.", field="sent_as")
    return "enum" if field.type == "text" and field.options is not None and not field.open else field.type


def _given(field: models.Requirement, keywords: dict[str, str]) -> dict[str, Any]:
    return {key: getattr(field, key) for key in keywords if key in field.model_fields_set}


def _sizes(field: models.Requirement, keywords: dict[str, str], applies: bool, subject: str) -> Schema:
    for key, size in (sizes := _given(field, keywords)).items():
        if not applies or not isinstance(size, int) or size < 0:
            raise CatalogError(f"{key} is a count, and applies to {subject}", "Correct or remove it.", field=key)
    return {keywords[key]: size for key, size in sizes.items()}


def _options(written: Any, kind: str, sent_as: str | None, environment: Environment) -> tuple[Option, ...]:
    if isinstance(written, str):
        raise CatalogError("options are a list or a mapping", "Write `options: [a, b]`.")
    if kind == "enum" and not written:
        raise CatalogError("an enum needs options", "Write `options: [a, b]` or `options: {a: [synonym], b: []}`.")
    if kind == "boolean" and written:
        raise CatalogError("a boolean has no options", "Remove them, or write `type: enum`.")
    listed = []
    for value in scalars.mapping(written) if isinstance(written, dict) else scalars.items(written):
        with within(value if isinstance(written, dict) else ""):
            synonyms = scalars.names(written[value], environment) if isinstance(written, dict) else ()
        listed.append(Option(_scalar(value, sent_as or kind, environment), synonyms))
    options = with_known_names(listed)
    if len({option.value for option in options}) < len(options):
        raise CatalogError("an option appears twice", "Keep one.")
    return options


def _item_schema(field: models.Requirement, kind: str, options: tuple[Option, ...]) -> Schema:
    schema = TYPES[kind].schema
    if field.sent_as:
        schema = {"type": "string", "format": schema.get("format")} if field.sent_as == "text" else schema
        schema = {key: rule for key, rule in schema.items() if rule} | {"type": SENT_AS[field.sent_as]}
    schema |= _sizes(field, LENGTHS, schema["type"] == "string", "text")
    if options and not field.open:
        schema["enum"] = [option.value for option in options]
    if synonyms := {str(option.value): list(option.synonyms) for option in options if option.synonyms}:
        schema["x-synonyms"] = synonyms
    for key, bound in _given(field, BOUNDS).items():
        if schema["type"] not in ("integer", "number"):
            raise CatalogError(f"type {kind} has no {key}", _NOT_NUMERIC, field=key)
        schema[BOUNDS[key]] = bound
    if schema.get("multipleOf", 1) <= 0:
        raise CatalogError("the step is not positive", "Write it like 0.01.", field="step")
    if "minimum" in schema and schema["minimum"] > schema.get("maximum", schema["minimum"]):
        raise CatalogError("the minimum is above the maximum", "Swap or correct them.", field="minimum")
    if field.pattern is not None:
        with within("pattern"):
            if schema["type"] != "string":
                raise CatalogError("a pattern applies to text", "Remove it, or use minimum and maximum.")
            compile_pattern(field.pattern)
        schema["pattern"] = field.pattern
    return schema


def _format(written: Any, kind: str, environment: Environment) -> Schema:
    if kind in CODES:
        return {"x-spelling": " ".join(scalars.choice(one, {}, STYLES) for one in scalars.names(written, environment))}
    layout = find_layout(said := text(written, environment))
    if kind == "text" and not layout:
        return {"format": scalars.choice(written, environment, PLAIN_FORMATS)}
    if not layout or layout.type != kind:
        cure = "Use DD/MM/YYYY on a date, HH:MM on a time, or DD/MM/YYYY HH:MM on a datetime."
        raise CatalogError(f"not a layout for type {kind}", cure)
    return {"format": said}


def _scalar(written: Any, kind: str, environment: Environment) -> Any:
    if kind == "object":
        return typed(written)
    if kind == "month" and (month := month_number(text(written, environment))):
        return month
    if (shape := TYPES[kind].shape) and not re.fullmatch(shape[0], said := text(written, environment)):
        raise CatalogError(f"{said!r} is not a {kind}", f"Write it like {shape[1]}.")
    if TYPES[kind].json[0] == "string":
        return "" if written == "" else text(written, environment)
    value = scalars.flag(written, environment) if kind == "boolean" else scalars.number(written, environment)
    if TYPES[kind].json[0] == "integer" and not isinstance(value, int):
        raise CatalogError(f"{value} is not a whole number", "Correct it, or write `type: number`.")
    return value


def load_value(written: Any, requirement: Requirement, environment: Environment, what: str = "default") -> Any:
    """A default or a fixed value, as it is sent."""
    read = partial(_scalar, kind=requirement.type, environment=environment)
    value = list(map(read, scalars.items(written))) if requirement.many else read(written)
    try:
        return spell(requirement, value)
    except Invalid as error:
        problem = f"the {what} {value!r} breaks the requirement's {error.reason} ({error.limit})"
        raise CatalogError(problem, f"Change the {what} or the rule.") from None
