"""The rules of a JSON Schema that `normalize` leaves out: `oneOf`, `not`, `if`, `dependentRequired` and the like."""

from collections.abc import Iterator
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.patterns import compile_pattern
from despachante.tools.schemas.normalize import (
    MAX_DEPTH,
    MAX_NODES,
    Schema,
    admits_null,
    keywords,
    listed,
    resolve,
    settle,
    spelled_type,
)

_ONE = ("not", "if", "then", "else", "contains", "propertyNames", "items", "additionalProperties")
_SEVERAL = ("allOf", "anyOf", "oneOf", "prefixItems")
_NAMED = ("properties", "patternProperties", "dependentSchemas")
_COUNTS = ("minProperties", "maxProperties", "minContains", "maxContains")
_ANNOTATIONS = ("description", "title", "default", "examples", "contentMediaType", "writeOnly", "readOnly")
_DROPPED_BY_NORMALIZE = (
    *("not", "if", "then", "else", "contains", "propertyNames", "prefixItems"),
    *("patternProperties", "dependentSchemas", "dependentRequired", *_COUNTS),
)
_NOTHING: tuple[Schema, ...] = ({"type": "null"}, {"not": {}})


def exact(schema: Any, root: Any = None) -> Schema:
    """All of a schema's rules, with references inlined and nothing merged. Null means "not said", as in `normalize`."""
    return _Copier(root or schema).copy(schema, ("#",), 0)


def further_rules(schema: Any, root: Any = None, *, loosely: bool = False) -> Schema:
    """What the normalized schema doesn't check. `loosely` reads `oneOf` as `anyOf` where a branch requires nothing."""
    rules = exact(schema, root)
    if loosely:
        for node in list(_nodes(rules)):
            if any(not _requires(branch) for branch in node.get("oneOf", ())):
                node.setdefault("allOf", []).append({"anyOf": node.pop("oneOf")})
    return _further(rules)


def fields_named(rules: Schema) -> list[str]:
    """The fields of an object that its rules speak of."""
    names = [*rules.get("required", ()), *rules.get("properties", ()), *rules.get("dependentSchemas", ())]
    names += [name for given, needed in rules.get("dependentRequired", {}).items() for name in (given, *needed)]
    parts = [rules[key] for key in ("not", "if", "then", "else") if key in rules]
    parts += [part for key in ("allOf", "anyOf", "oneOf") for part in rules.get(key, ())]
    parts += rules.get("dependentSchemas", {}).values()
    return list(dict.fromkeys([*names, *(name for part in parts for name in fields_named(part))]))


class _Copier:
    def __init__(self, root: Any) -> None:
        self.root = root
        self.nodes = 0

    def copy(self, node: Any, open_refs: tuple[str, ...], depth: int) -> Schema:
        self.nodes += 1
        if depth > MAX_DEPTH or self.nodes > MAX_NODES:
            limits = f"{MAX_DEPTH} levels and {MAX_NODES} fields"
            raise CatalogError("the schema's rules are too large", f"Keep them within {limits}.")
        if node is None or isinstance(node, bool) or node == []:
            return {"not": {}} if node is False else {}
        if not isinstance(node, dict):
            raise CatalogError(f"a rule is an object, not {type(node).__name__}", 'Write {"required": ["name"]}.')
        node = _modern(node)

        def child(value: Any) -> Schema:
            return self.copy(value, open_refs, depth + 1)

        own = {key: rule for key, rule in keywords(node).items() if key not in _ANNOTATIONS and key[:2] != "x-"}
        own |= {key: child(node[key]) for key in _ONE if key in node}
        own |= {key: [child(one) for one in listed(node, key)] for key in _SEVERAL if node.get(key)}
        own |= {key: {str(k): child(v) for k, v in _mapping(node, key).items()} for key in _NAMED if node.get(key)}
        own |= _plain_rules(node)
        for pattern in own.get("patternProperties", ()):
            compile_pattern(pattern)
        if "required" in own:
            fields = _mapping(node, "properties")
            own["required"] = [name for name in own["required"] if not _may_be_unsaid(fields.get(name))]
        parts = own.pop("allOf", [])
        if "$ref" in node and node["$ref"] not in open_refs:
            parts.append(self.copy(resolve(self.root, node["$ref"]), (*open_refs, node["$ref"]), depth + 1))
        kind = spelled_type(node.get("type"))
        if kind.keys() & own.keys() - {"type", "items", "format"}:
            parts, kind = [*parts, kind], {}
        return all_of([settle(kind | own), *parts])


def _modern(node: Schema) -> Schema:
    """Older drafts' keywords under today's names."""
    node = {key: value for key, value in node.items() if value is not None or key == "const"}
    if isinstance(node.get("items"), list):
        node["prefixItems"], node["items"] = node["items"], node.get("additionalItems", True)
    for name, rule in _mapping(node, "dependencies").items():
        key = "dependentRequired" if isinstance(rule, list) else "dependentSchemas"
        node[key] = _mapping(node, key) | {name: rule}
    return node


def _plain_rules(node: Schema) -> Schema:
    rules = {key: node[key] for key in _COUNTS if key in node}
    for key in (key for key, count in rules.items() if type(count) is not int or count < 0):
        raise CatalogError(f"`{key}` is {rules[key]!r}", "Write a whole number, without quotes.")
    needs = _mapping(node, "dependentRequired")
    if not all(isinstance(names, list) and all(isinstance(one, str) for one in names) for names in needs.values()):
        raise CatalogError("`dependentRequired` holds something other than names", 'Write {"card": ["cvv"]}.')
    return rules | ({"dependentRequired": needs} if needs else {})


def _mapping(node: Schema, key: str) -> Schema:
    value = node.get(key) or {}
    if not isinstance(value, dict):
        raise CatalogError(f"`{key}` is not an object", f'Write "{key}": {{...}}.')
    return value


def _may_be_unsaid(field: Any) -> bool:
    return admits_null(field) or (isinstance(field, dict) and field.get("readOnly") is True)


def all_of(parts: list[Schema]) -> Schema:
    parts = [part for part in parts if part]
    return {"allOf": parts} if len(parts) > 1 else parts[0] if parts else {}


def _nodes(rules: Schema) -> Iterator[Schema]:
    yield rules
    children = [rules[key] for key in _ONE if key in rules] + [one for key in _SEVERAL for one in rules.get(key, ())]
    for child in (*children, *(one for key in _NAMED for one in rules.get(key, {}).values())):
        yield from _nodes(child)


def _requires(rules: Schema) -> bool:
    return bool(rules.get("required")) or any(map(_requires, rules.get("allOf", ())))


def _further(rules: Schema) -> Schema:
    own = {key: rules[key] for key in _DROPPED_BY_NORMALIZE if key in rules}
    fields = {name: _further(field) for name, field in rules.get("properties", {}).items()}
    for key, beside in (("additionalProperties", "patternProperties"), ("items", "prefixItems")):
        if key in rules and beside in rules:  # then it applies only to the rest
            own[key] = rules[key]
        elif key in rules and rules[key] not in _NOTHING and (rule := _further(rules[key])):
            own[key] = rule
    if fields := {name: rule for name, rule in fields.items() if rule or "additionalProperties" in own}:
        own["properties"] = fields
    parts = [_further(part) for part in rules.get("allOf", ())]
    for key in ("pattern", "multipleOf", "format"):  # merging keeps only one of each
        stated = [{key: part[key]} for part in rules.get("allOf", ()) if key in part]
        parts += stated if len(stated) > 1 else []
    for key in ("anyOf", "oneOf"):
        branches = [branch for branch in rules.get(key, ()) if branch not in _NOTHING]
        if len(branches) == 1:
            parts.append(_further(branches[0]))
        elif not all(_is_plain(branch) and (key == "anyOf" or "enum" in branch) for branch in branches):
            own[key] = branches
    return all_of([own, *parts])


def _is_plain(branch: Schema) -> bool:
    return not (fields_named(branch) or _further(branch))
