"""What an operation takes and gives, as the keys of a tool in a YAML catalog."""

import re
from collections.abc import Collection, Iterator

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.fields import is_constant, is_file, is_required, members, requirement
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.schemas.rules import all_of
from despachante.tools.transports.request import PLACEHOLDER, RESERVED_HEADERS

_OWN_HEADERS = RESERVED_HEADERS | {"accept", "authorization", "idempotency-key"}
_SEPARATORS = {"form": "comma", "spaceDelimited": "space", "pipeDelimited": "pipe", "tabDelimited": "tab"}
_ENCODINGS = {"json": r"json|^\*/\*", "form": r"x-www-form-urlencoded", "multipart": r"^multipart/form-data"}
_BY_HAND = "Call it from a Python tool."
_UPLOAD = "it takes a file upload, which a command can't carry"
_JSON = "application/json"
_CONSTANT = "const"  # in place of a requirement's keys


def request_keys(spec: Spec, operation: Operation, context: str, credentials: Collection[str]) -> Node:
    """Raises `CatalogError` for an operation that can't be served. `credentials` are the names that auth sets."""
    if operation.fault:
        raise operation.fault
    if operation.method in ("HEAD", "OPTIONS", "TRACE"):
        raise CatalogError(f"a {operation.method} request has no reply to show", _BY_HAND)
    keys: Node = {"request": str(operation)} | _reply(spec.reply_types(operation))
    rules: list[Schema] = []
    found = list(_parameters(spec, operation, context, {name.lower() for name in credentials}, rules))
    body_rules: Schema = {}
    if bodies := spec.bodies(operation):
        encoding, media_type = _encoding(bodies)
        media = mapping(bodies[media_type])
        keys |= _unusual("content_type", media_type) if encoding == "json" else {"body": encoding}
        schema, body_rules = spec.schema(media.get("schema")), spec.rules(media.get("schema"))
        if operation.method == "POST" and not body_rules:
            schema = _with_constants_required(schema)
        found += _body(schema, encoding, mapping(media.get("encoding")), context)
        if body_rules and not any(location == "body" for _, location, _ in found):
            rules, body_rules = [*rules, {"properties": {"body": body_rules}}], {}
    usual = "query" if operation.method in ("GET", "DELETE") else "body"
    requirements: Node = {}
    fixed: Node = {}
    for name, location, entry in sorted(found, key=lambda one: one[1] != "path"):
        entry |= {} if location in (usual, "path") else {"in": location}
        if name in requirements or name in fixed:
            name, entry = f"{location}_{name}", entry | {"sent_name": name}
        if _CONSTANT not in entry:
            requirements[name] = entry
        elif place := {key: entry[key] for key in ("in", "sent_name") if key in entry}:
            fixed[name] = {"in": location} | place | {"value": entry[_CONSTANT]}
        else:
            fixed[name] = entry[_CONSTANT]
    described = {"requirements": requirements, "rules": all_of(rules), "body_rules": body_rules}
    return keys | {
        key: value for key, value in ({"fixed": fixed} | (described if requirements else {})).items() if value
    }


def _entry(name: str, schema: Schema, context: str, *, required: bool) -> Node | None:
    """An optional constant may be a switch, such as a PATCH's `status: cancelled`, so it is sent only when said."""
    if is_constant(schema) and (required or "default" in schema):
        return {_CONSTANT: schema["enum"][0]}
    return requirement((name,), schema, context, required=required, needed=True)


def _with_constants_required(schema: Schema) -> Schema:
    """In a new record, a constant that is no flag says what kind of record it is."""
    kinds = [key for key, field in members(schema).items() if is_constant(field) and json_type(field) != "boolean"]
    return schema | {"required": [*schema.get("required", ()), *kinds]} if kinds else schema


def _unusual(key: str, media_type: str) -> Node:
    plain = media_type.partition(";")[0].strip().lower() == _JSON and not re.search(
        r";\s*(?!charset)\w", media_type.lower()
    )
    return {} if plain or "*" in media_type else {key: media_type}


def _json_among(types: Collection[str]) -> str | None:
    """Plain JSON where the system takes it too."""
    found = [one for one in types if re.search(_ENCODINGS["json"], one.lower())]
    return min(found, key=lambda one: ("*" in one, bool(_unusual("", one))), default=None)


def _reply(types: list[str]) -> Node:
    if media_type := _json_among(types or [_JSON]):
        return _unusual("accept", media_type)
    if any(re.search(r"^text/|[/+](?:xml|jose|jwt|yaml)", one) for one in types):
        return {"reply": "text"}
    raise CatalogError(f"it replies with a file ({', '.join(types)})", _BY_HAND)


def _parameters(
    spec: Spec, operation: Operation, context: str, credentials: set[str], rules: list[Schema]
) -> Iterator[tuple[str, str, Node]]:
    """Adds to `rules` what a requirement's keys can't say."""
    declared = spec.parameters(operation)
    slots = PLACEHOLDER.findall(operation.path)
    in_path = [one.get("name") for one in declared if one.get("in") == "path"]
    declared += [{"name": slot, "in": "path"} for slot in slots if slot not in in_path]
    for one in declared:
        name, location = str(one.get("name", "")), str(one.get("in"))
        if location not in ("path", "query", "header", "cookie"):
            raise CatalogError(f"{name!r} has `in: {location}`", "Use path, query, header or cookie.")
        required = location == "path" or str(one.get("required")).lower() in ("true", "yes")
        if location == "path":
            if name not in slots:
                continue
        elif name.lower() in credentials or (location == "header" and name.lower() in _OWN_HEADERS):
            continue
        style = one.get("style", "form" if location == "query" else "simple")
        if location == "cookie" or "content" in one or style in ("matrix", "label"):
            if required:
                raise CatalogError(
                    f"it needs {name!r} as a cookie, as JSON in the URL or in an unusual style", _BY_HAND
                )
            continue
        schema = spec.schema(one.get("schema")) | (
            {"description": one["description"]} if one.get("description") else {}
        )
        further = spec.rules(one.get("schema"))
        if location == "query" and schema.get("properties") and style != "deepObject":
            rules += [further] if required else []
            yield from _spread(schema, "query", {}, context, needed=required)
        elif entry := _entry(name, schema, context, required=required):
            rules += [{"properties": {name: further}}] if further else []
            yield name, location, entry | (_separator(one, entry) if location == "query" else {})


def _separator(style: Node, entry: Node) -> Node:
    name = str(style.get("style", "form"))
    joined = entry.get("list") and name in _SEPARATORS and not style.get("explode", name == "form")
    return {"separator": _SEPARATORS[name]} if joined else {}


def _encoding(bodies: Node) -> tuple[str, str]:
    if media_type := _json_among(bodies):
        return "json", media_type
    for encoding, pattern in _ENCODINGS.items():
        for media in (media for media in bodies if re.search(pattern, media.lower())):
            return encoding, media
    if any(re.search(r"octet-stream|^(?:image|audio|video)/|pdf|zip", media) for media in bodies):
        raise CatalogError(_UPLOAD, _BY_HAND)
    raise CatalogError(f"its body is {', '.join(bodies)}, not JSON or a form", _BY_HAND)


def _body(schema: Schema, encoding: str, styles: Node, context: str) -> Iterator[tuple[str, str, Node]]:
    fields = members(schema)
    files = [key for key, field in fields.items() if is_file(field)]
    if is_file(schema) or (files and (len(files) == len(fields) or set(files) & set(schema.get("required", ())))):
        raise CatalogError(_UPLOAD, _BY_HAND)
    if schema.get("properties"):
        rest = schema | {"properties": {key: field for key, field in fields.items() if key not in files}}
        yield from _spread(rest, "body", styles, context, needed=True)
    elif schema and encoding == "json":
        required = json_type(schema) != "object"
        if entry := requirement(("body",), schema, context, required=required, needed=True):
            yield "body", "whole_body", entry


def _spread(
    schema: Schema, location: str, styles: Node, context: str, *, needed: bool
) -> Iterator[tuple[str, str, Node]]:
    for key, field in members(schema).items():
        required = needed and is_required(schema, key)
        if entry := _entry(key, field, context, required=required):
            yield key, location, entry | _separator(mapping(styles.get(key)), entry)
