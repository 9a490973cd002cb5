"""A catalog's words laid over the requirements of a tool that came from elsewhere. What is sent keeps its shape."""

from dataclasses import replace
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.fixed import take_over
from despachante.tools.formats.yaml.models import SENT_AS
from despachante.tools.formats.yaml.requirements import load_requirement, load_value
from despachante.tools.formats.yaml.reshaping import keys_of, with_requirement, without_requirement
from despachante.tools.formats.yaml.scalars import Environment, suggest, within
from despachante.tools.schemas.normalize import json_type
from despachante.tools.schemas.schema import item_schema
from despachante.tools.tool import Requirement, Tool

_SHAPE = {"many": "list", "location": "in", "sent_name": "sent_name", "separator": "separator", "nullable": "nullable"}
_SENT_AS = {wire: name for name, wire in SENT_AS.items()}


def dotted(declared: models.Requirements, parent: str = "") -> dict[str, models.Requirement]:
    """By the names that they have once loaded. A list of objects stays one requirement."""
    flat: dict[str, models.Requirement] = {}
    for key, field in declared.items():
        nested = field.fields is not None and not field.many
        flat |= dotted(field.fields or {}, f"{parent}{key}.") if nested else {f"{parent}{key}": field}
    return flat


def lay_over(tool: Tool, declared: models.Requirements, environment: Environment, key: str = "requirements") -> Tool:
    for name, field in declared.items():
        known = {one.name: one for one in tool.requirements}
        with within(key, name):
            if name in known:
                tool = with_requirement(tool, _changed(known[name], field, environment))
            elif field.fields is not None:
                inner = {f"{name}.{member}": one for member, one in field.fields.items()}
                tool = lay_over(tool, inner, environment, "fields")
            elif field.filter:
                tool = with_requirement(tool, load_requirement((name,), field, environment))
            else:
                cure = f"{suggest(name, known)} Only one with a `filter` can be added."
                raise CatalogError(f"{tool.name} has no requirement named {name!r}", cure)
    return tool


@within("only")
def keep_only(tool: Tool, named: tuple[str, ...], also: set[str]) -> Tool:
    """A requirement with a default is still sent, as a fixed value."""
    known = {key for one in (*tool.requirements, *tool.preset) for key in (one.name, keys_of(one)[0])}
    for name in (name for name in named if name not in known):
        raise CatalogError(f"the tool has no requirement named {name!r}", suggest(name, sorted(known)))
    for one in tool.requirements:
        if one.from_caller or {one.name, keys_of(one)[0]} & {*named, *also}:
            continue
        if one.required:
            raise CatalogError(f"{one.name!r} is required", "Keep it, or give it a value under `fixed`.")
        sent = not one.path and (one.schema.get("default") is not None or one.schema.get("nullable"))
        tool = take_over(tool, one, one.schema.get("default")) if sent else without_requirement(tool, one)
    return tool


def _changed(base: Requirement, field: models.Requirement, environment: Environment) -> Requirement:
    said = field.model_fields_set
    for name in (name for name in _SHAPE if name in said and not (name == "many" and field.many == base.many)):
        raise CatalogError(
            "the tool that it comes from says how the value is sent", "Remove the key.", field=_SHAPE[name]
        )
    if base.location == "path" and (field.filter or ("required" in said and not field.required)):
        raise CatalogError("a value in the path is always sent", "Remove `required` and `filter`.")
    if field.fields is not None:
        base = _with_items(base, field.fields, environment)
    own = load_requirement(keys_of(base), _completed(base, field), environment)
    retyped, item = bool(said & {"type", "options"}), dict(item_schema(base.schema))
    if strange := [one.value for one in own.options if one.value not in item.get("enum", [one.value])]:
        raise CatalogError(
            f"the system has no option {strange[0]!r}",
            suggest(str(strange[0]), list(map(str, item["enum"]))),
            field="options",
        )
    ignored = {"description"} | (set() if "sent_as" in said else {"type"})
    ignored |= set() if "format" in said or ("type" in said and "format" not in item) else {"format"}
    rules = {key: rule for key, rule in item_schema(own.schema).items() if key not in ignored}
    counts = {key: own.schema[key] for key in ("minItems", "maxItems") if key in own.schema}
    schema = base.schema | ({"items": item | rules} | counts if base.many else rules)
    new = replace(
        base,
        question=own.question,
        type=own.type if retyped else base.type,
        options=own.options if "options" in said else base.options,
        schema=schema | ({"description": own.question} if "question" in said else {}),
        label=own.label if said & {"label", "question"} else base.label,
        unit=own.unit if said & {"unit", "type"} else base.unit,
        secret=own.secret if "secret" in said else base.secret,
        masked=own.masked if "sensitive" in said else base.masked,
        from_caller=own.from_caller or base.from_caller,
        filter=own.filter or base.filter,
        required=(field.required if "required" in said else base.required) and not own.from_caller,
    )
    if field.default is None:
        return new
    with within("default"):
        if new.from_caller:
            raise CatalogError("the value comes from the caller, and has no default", "Remove the key.")
        return replace(
            new, required=False, schema=new.schema | {"default": load_value(field.default, new, environment)}
        )


def _completed(base: Requirement, field: models.Requirement) -> models.Requirement:
    """What the overlay leaves unsaid is as the base has it."""
    listed = base.type == "enum" or (field.open and field.options is not None)
    inherited: dict[str, Any] = {"question": base.question, "type": "text" if listed else base.type}
    if base.type != "object" and "sent_as" not in field.model_fields_set:
        inherited["sent_as"] = _SENT_AS.get(json_type(item_schema(base.schema)))
    unsaid = {key: value for key, value in inherited.items() if key not in field.model_fields_set}
    return field.model_copy(update=unsaid | {"many": base.many, "default": None, "fields": None})


def _with_items(base: Requirement, fields: models.Requirements, environment: Environment) -> Requirement:
    if not base.items:
        raise CatalogError("it is no list of objects", "Remove the key.", field="fields")
    item = lay_over(Tool(base.name, "", base.items, item_schema(base.schema)), fields, environment, "fields")
    return replace(base, items=item.requirements, schema=base.schema | {"items": item.schema})
