"""JSON Schema as people write it, reduced to a self-contained subset that is safe to validate against."""

import json
import math
from typing import Any
from urllib.parse import unquote

import regex

from despachante.tools.errors import CatalogError
from despachante.tools.patterns import compile_pattern

Schema = dict[str, Any]

MAX_DEPTH = 40
MAX_NODES = 5000  # a few references can expand to millions of fields

_SPELLINGS = {
    "string": "string str text char",
    "integer": "integer int long int32 int64",
    "number": "number float double decimal",
    "boolean": "boolean bool",
    "array": "array list tuple set sequence arraylist",
    "object": "object dict map mapping hashmap",
    "null": "null none nonetype",
}
_TYPES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FORMATS = {"date": "date", "time": "time", "datetime": "date-time"}
_TEXTS = ("description", "title", "format", "pattern", "contentMediaType")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")


def normalize(schema: Any, root: Any = None) -> Schema:
    """Inline references, merge `allOf`, drop null alternatives and spell types the standard way.

    References point into `root`, which is the schema itself by default.
    """
    return _Normalizer(root or schema).visit(schema, (), ("#",), 0)


def json_type(schema: Schema) -> str:
    """The type to read a value as. Of several, the first."""
    if "type" in schema:
        return str(schema["type"])
    if "anyOf" in schema:
        return json_type(schema["anyOf"][0])
    return _type_of(schema["enum"][0] if "enum" in schema else schema.get("default"))


def _type_of(value: Any) -> str:
    return {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}.get(type(value), "string")


class _AtTimes(dict[str, Any]):
    """A field as only some alternatives describe it. Its limits give way to a description that always holds."""


class _Normalizer:
    def __init__(self, root: Any) -> None:
        self.root = root
        self.nodes = 0

    def visit(self, node: Any, path: tuple[str, ...], open_refs: tuple[str, ...], depth: int) -> Schema:
        try:
            return self._visit(node, path, open_refs, depth)
        except CatalogError as error:
            raise error.at(field=".".join(path) or "parameters") from None

    def _visit(self, node: Any, path: tuple[str, ...], open_refs: tuple[str, ...], depth: int) -> Schema:
        self.nodes += 1
        if depth > MAX_DEPTH or self.nodes > MAX_NODES:
            limits = f"{MAX_DEPTH} levels and {MAX_NODES} fields"
            raise CatalogError("the schema is too large", f"Keep it within {limits}, with references expanded.")
        if node is None or isinstance(node, bool) or node == []:  # PHP writes an empty object as []
            return {}
        if node == {"not": {}}:  # Zod's way to say that the value may be absent
            return {"type": "null"}
        if not isinstance(node, dict):
            raise CatalogError(f"a schema is an object, not {type(node).__name__}", 'Write {"type": "string"}.')

        def child(value: Any, *keys: str) -> Schema:
            return self.visit(value, path + keys, open_refs, depth + 1)

        parts = [child(part) for part in listed(node, "allOf")]
        if "$ref" in node:
            ref, target = node["$ref"], resolve(self.root, node["$ref"])
            cyclic = ref in open_refs
            parts.append({"type": "object"} if cyclic else self.visit(target, path, (*open_refs, ref), depth + 1))
        parts.append(_either([child(branch) for branch in listed(node, "anyOf") + listed(node, "oneOf")]))
        parts.append(spelled_type(node.get("type")))

        own = keywords(node)
        if node.get("properties") is not None:
            fields = node["properties"] or {}
            if not isinstance(fields, dict):
                raise CatalogError("`properties` is not an object", "Map each field's name to its schema.")
            own["properties"] = {str(name): child(value, str(name)) for name, value in fields.items()}
            for name in (name for name in own.get("required", ()) if admits_null(fields.get(name))):
                own["properties"][name]["nullable"] = True
            # Swagger and older drafts mark the field itself.
            marked = [
                str(name) for name, one in fields.items() if isinstance(one, dict) and one.get("required") is True
            ]
            parts.append({"required": marked} if marked else {})
        items = node.get("prefixItems", node.get("items"))
        if isinstance(items, list):
            own["items"] = _either([child(item) for item in items])
        elif items is not None:
            own["items"] = child(items)
        extra = node.get("additionalProperties", node.get("unevaluatedProperties"))
        if (isinstance(extra, dict) or extra is False) and not node.get("patternProperties"):
            own["additionalProperties"] = False if extra is False else child(extra)
        fields = _conditional_fields([child(one) for one in _conditional(node)])
        return settle(_merge([*parts, own, {"properties": fields} if fields else {}]))


def _conditional(node: Schema) -> list[Any]:
    """The schemas that hold only at times. `tools.rules` checks them; here they add fields that can be said."""
    tables = (node.get(key) for key in ("dependentRequired", "dependentSchemas", "dependencies"))
    rules = [rule for table in tables if isinstance(table, dict) for rule in table.values()]
    rules += [node[key] for key in ("then", "else") if key in node and "if" in node]
    return [{"required": rule} if isinstance(rule, list) else rule for rule in rules]


def _conditional_fields(branches: list[Schema]) -> dict[str, Schema]:
    fields: dict[str, list[Schema]] = {name: [] for branch in branches for name in branch.get("required", ())}
    for name, field in (pair for branch in branches for pair in branch.get("properties", {}).items()):
        fields.setdefault(name, []).append(field)
    return {name: _AtTimes(_either(alternatives)) for name, alternatives in fields.items()}


def resolve(root: Any, ref: Any) -> Any:
    if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
        raise CatalogError(f"$ref {ref!r} is not local", "Copy the schema into $defs and write #/$defs/NAME.")
    node = root
    for step in unquote(ref).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        try:
            node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            raise CatalogError(f"$ref {ref!r} points at nothing", f"Define {key!r} or correct the path.") from None
    return node


def demands(schema: Schema, key: str) -> bool:
    """Whether a field needs a value. In OpenAI's strict mode all are required, and the optional ones take null."""
    return key in schema.get("required", ()) and not schema["properties"][key].get("nullable")


def admits_null(node: Any) -> bool:
    if not isinstance(node, dict):
        return False
    kinds = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    branches = listed(node, "anyOf") + listed(node, "oneOf")
    return "null" in kinds or node.get("nullable") is True or any(map(admits_null, branches))


def listed(node: Schema, key: str) -> list[Any]:
    value = node.get(key) or []
    if not isinstance(value, list):
        raise CatalogError(f"`{key}` is not a list", f'Write "{key}": [...].')
    return value


def spelled_type(kind: Any) -> Schema:
    """`str`, `int, optional`, `List[float]`, `["string", "null"]`."""
    if kind is None:
        return {}
    if isinstance(kind, str) and kind in _TYPES:
        return {"type": _TYPES[kind]}
    if isinstance(kind, list) and all(one is None or isinstance(one, str) for one in kind):
        return _either([spelled_type(one or "null") for one in kind])
    names = regex.findall(r"\w+", kind.lower()) if isinstance(kind, str) and len(kind) <= 100 else ["?"]
    names = [name for name in names if name not in ("optional", "typing", "union")] or ["any"]
    if names[0] == "any":
        return {}
    if names[0] in _FORMATS:
        return {"type": "string", "format": _FORMATS[names[0]]}
    if names[0] not in _TYPES:
        raise CatalogError(f"unknown type {kind!r}", "Use string, integer, number, boolean, array or object.")
    if _TYPES[names[0]] == "array" and len(names) > 1:
        return {"type": "array", "items": spelled_type(" ".join(names[1:]))}
    return {"type": _TYPES[names[0]]}


def keywords(node: Schema) -> Schema:
    """The keywords that hold no further schema, checked."""
    present = {key: value for key, value in node.items() if value is not None}
    own = {key: value for key, value in present.items() if key == "default" or str(key).startswith("x-")}
    for key in (key for key in _TEXTS if key in present):
        if isinstance(node[key], dict | list):
            raise CatalogError(f"`{key}` is not text", "Put it in quotes.")
        own[key] = str(node[key])
    for key in (key for key in _COUNTS + _BOUNDS if key in present):
        value = node[key]
        if isinstance(value, str) and regex.fullmatch(r"-?(?:0|[1-9][0-9]{0,19})(?:\.[0-9]{1,2})?", value):
            value = json.loads(value)  # not "1.000", which can be read two ways
        if isinstance(value, bool) and key.startswith("exclusive"):
            continue
        if not (type(value) is int or (type(value) is float and math.isfinite(value))):
            raise CatalogError(f"`{key}` is {value!r}", "Write a number, without quotes.")
        if (key in _COUNTS and value < 0) or (key == "multipleOf" and value <= 0):
            raise CatalogError(f"`{key}` is {value!r}", "Write a positive number.")
        own[key] = value
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if node.get(flag) is True and bound in own:  # OpenAPI 3.0's spelling
            own[flag] = own.pop(bound)
    if "pattern" in own:
        compile_pattern(own["pattern"])
    own |= {flag: True for flag in ("uniqueItems", "readOnly", "writeOnly") if node.get(flag) is True}
    examples = node["examples"] if isinstance(node.get("examples"), list) else [node.get("example")]
    if examples := [one for one in examples if isinstance(one, str | int | float)]:
        own["examples"] = examples
    if options := [
        value for value in ([node["const"]] if "const" in node else listed(node, "enum")) if value is not None
    ]:
        own["enum"] = options
    elif "const" in node:
        own["type"] = "null"
    if not isinstance(node.get("required"), bool) and (required := listed(node, "required")):
        if not all(isinstance(name, str) for name in required):
            raise CatalogError("`required` holds something other than names", "List the names of the required fields.")
        own["required"] = required
    return own


def _either(branches: list[Schema]) -> Schema:
    """Alternatives. Null means "not said", which leaving the value out already says."""
    branches = [branch for branch in branches if branch.get("type") != "null"]
    if not branches or all(branch == branches[0] for branch in branches):
        return branches[0] if branches else {}
    if all("enum" in branch for branch in branches):
        titles = {str(one["enum"][0]): [one["title"]] for one in branches if "title" in one and len(one["enum"]) == 1}
        return {"enum": [value for one in branches for value in one["enum"]]} | (
            {"x-synonyms": titles} if titles else {}
        )
    if all(branch.get("type") == "object" for branch in branches):
        # Any alternative's field may be said; only what they all need is required.
        fields: dict[str, list[Schema]] = {}
        for branch in branches:
            for name, field in branch.get("properties", {}).items():
                fields.setdefault(name, []).append(field)
        shared = [name for name in fields if all(name in branch.get("required", []) for branch in branches)]
        return {
            "type": "object",
            "properties": {
                name: _either(one) if len(one) == len(branches) else _AtTimes(_either(one))
                for name, one in fields.items()
            },
            "required": shared,
        }
    if any(branch.get("type") == "number" for branch in branches):
        branches.sort(key=lambda branch: branch.get("type") == "integer")  # reading 2.5 as an integer would lose it
    return {"anyOf": branches}


def _merge_field(known: Schema | None, field: Schema) -> Schema:
    if not (known and field):
        return known or field
    sure = [one for one in (known, field) if not isinstance(one, _AtTimes)]
    if not sure:
        return _AtTimes(_either([known, field]))
    notes: list[Schema] = [
        {key: one[key] for key in ("description", "title", "type") if key in one} for one in (known, field)
    ]
    return _merge([*notes, *sure])


def _merge(parts: list[Schema]) -> Schema:
    merged: Schema = {}
    for part in parts:
        for key, value in part.items():
            if key == "required":
                value = list(dict.fromkeys([*merged.get(key, []), *value]))
            elif key == "properties" and key in merged:
                known = merged[key]
                value = known | {name: _merge_field(known.get(name), field) for name, field in value.items()}
            elif key in merged and key in _COUNTS + _BOUNDS[:-1]:
                value = (max if "min" in key.lower() else min)(merged[key], value)
            elif key in merged and key == "enum":
                value = [one for one in value if one in merged[key]] or value
            merged[key] = value
    return merged


def settle(schema: Schema) -> Schema:
    """Fill in an implied type, and mend slips that would leave no value valid."""
    if "type" not in schema and ("properties" in schema or "items" in schema):
        schema["type"] = "object" if "properties" in schema else "array"
    if "enum" in schema:
        kinds = {_type_of(value) for value in schema["enum"]}
        if schema.get("type") == "array" and "array" not in kinds:
            schema["items"] = settle(schema.get("items", {}) | {"enum": schema.pop("enum")})
        elif "type" in schema and not kinds & {schema["type"], "integer" if schema["type"] == "number" else ""}:
            del schema["type"]
    if schema.get("type") == "object" and "properties" in schema:
        undeclared: Schema = {name: {} for name in schema.get("required", []) if name not in schema["properties"]}
        schema["properties"] = schema["properties"] | undeclared
    return schema
