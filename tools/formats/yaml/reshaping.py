"""Changing or dropping one requirement of a loaded tool, so that the tool's schema still agrees."""

from dataclasses import replace

from despachante.tools.schemas.normalize import Schema
from despachante.tools.tool import Requirement, Tool


def keys_of(requirement: Requirement) -> tuple[str, ...]:
    return requirement.path or (requirement.name,)


def with_requirement(tool: Tool, new: Requirement) -> Tool:
    """In place of the one of its name, else after the others."""
    known = {one.name: one for one in tool.requirements}
    changed = new.name not in known or known[new.name].required != new.required
    schema = _with_field(tool.schema, keys_of(new), new.schema, new.required if changed else None)
    return replace(tool, requirements=tuple((known | {new.name: new}).values()), schema=schema)


def without_requirement(tool: Tool, old: Requirement) -> Tool:
    kept = tuple(one for one in tool.requirements if one.name != old.name)
    return replace(tool, requirements=kept, schema=_with_field(tool.schema, keys_of(old), None, False))


def with_object_required(tool: Tool, keys: tuple[str, ...]) -> Tool:
    """For an object that is always sent: what it requires is then always needed."""
    schema = tool.schema
    if (field := _field_at(schema, keys)) is None:
        return tool
    tool = replace(tool, schema=_with_field(schema, keys, field, True))
    needed = (replace(one, required=True) if _always_needed(tool.schema, one) else one for one in tool.requirements)
    return replace(tool, requirements=tuple(needed))


def _always_needed(schema: Schema, requirement: Requirement) -> bool:
    keys = keys_of(requirement)
    along = (key in (_field_at(schema, keys[:depth]) or {}).get("required", ()) for depth, key in enumerate(keys))
    return all(along) and not requirement.schema.get("nullable")


def _field_at(schema: Schema, keys: tuple[str, ...]) -> Schema | None:
    if not keys:
        return schema
    inner = schema.get("properties", {}).get(keys[0])
    return None if inner is None else _field_at(inner, keys[1:])


def _with_field(schema: Schema, keys: tuple[str, ...], field: Schema | None, required: bool | None) -> Schema:
    """`field` None removes it, along with an object that it leaves empty. `required` None leaves that as it is."""
    key, fields = keys[0], dict(schema.get("properties", {}))
    if keys[1:]:
        inner = _with_field(fields[key], keys[1:], field, required)
        field, required = (inner, required or None) if inner["properties"] else (None, False)
    if field is None:
        fields.pop(key, None)
    else:
        fields[key] = field
    if required is None:
        return schema | {"properties": fields}
    others = [name for name in schema.get("required", ()) if name != key]
    return schema | {"properties": fields, "required": others + [key] * required}
