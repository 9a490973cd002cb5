"""From a JSON Schema of arguments to a tool and its requirements."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.schemas.legends import with_legend
from despachante.tools.schemas.normalize import Schema, demands, json_type, normalize
from despachante.tools.schemas.option_lists import with_listed_options
from despachante.tools.schemas.rules import further_rules
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.schemas.types import infer_type, with_unit
from despachante.tools.tool import Option, Requirement, Tool, words

_REGIONS = {"N": "Norte", "NE": "Nordeste", "CO": "Centro-Oeste", "SE": "Sudeste", "S": "Sul"}  # IBGE's codes


def tool_from_schema(name: str, description: str, parameters: dict[str, Any] | None) -> Tool:
    try:
        schema, rules = normalize(parameters), further_rules(parameters)
    except CatalogError as error:
        raise error.at(tool=name, field="parameters") from None
    if schema.get("type", "object") != "object" or (parameters and not schema and _lists_fields(parameters)):
        cure = 'Write {"type": "object", "properties": {...}}.'
        raise CatalogError("the parameters are not an object schema", cure, tool=name, field="parameters")
    schema = {"type": "object", "properties": {field: {} for field in schema.get("required", [])}} | schema
    requirements = tuple(_requirements(schema, (), True, description))
    for field, count in Counter(requirement.name for requirement in requirements).items():
        if count > 1:
            raise CatalogError("a nested field has the same dotted name", "Rename one of them.", tool=name, field=field)
    return Tool(name, description, requirements, schema | ({"allOf": [rules]} if rules else {}))


def _lists_fields(parameters: Any) -> bool:
    """Fields written without the `properties` around them would otherwise load as a tool that needs nothing."""
    if not isinstance(parameters, dict):
        return False
    return any(isinstance(one, dict) and "type" in one for key, one in parameters.items() if not key.startswith("$"))


def _requirements(schema: Schema, parents: tuple[str, ...], needed: bool, context: str) -> Iterator[Requirement]:
    for key, field in schema["properties"].items():
        path = (*parents, key)
        required = needed and demands(schema, key)
        if field.get("type") == "object" and field.get("properties"):
            for one in _requirements(field, path, required, context):
                yield replace(one, secret=True) if field.get("writeOnly") else one
            continue
        name = ".".join(path)
        question = field.get("description", "").strip() or field.get("title", "").strip() or words(name) or name
        many = json_type(field) == "array"
        item = with_described_options(field)
        if "enum" in item and "enum" not in item_schema(field):
            field = field | ({"items": item} if many else item)
        kind, unit = with_unit(infer_type(key, question, item, context, many=many), key, whole_text(field), item)
        options = () if kind == "boolean" else _options(item)
        one = Requirement(name, question, kind, required, many, options, field, path if parents else ())
        items = item_requirements(field, context)
        secret = is_secret(path, question, item) or any(own.secret for own in items)
        yield replace(one, unit=unit, secret=secret, items=items, masked=any(own.sensitive for own in items) or None)


def item_requirements(schema: Schema, context: str) -> tuple[Requirement, ...]:
    """The fields of each object of a list, named within the object; none for any other schema."""
    item = item_schema(schema)
    listed = json_type(schema) == "array" and item.get("type") == "object" and item.get("properties")
    return tuple(_requirements(item, (), True, context)) if listed else ()


def with_defaults(schema: Schema, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments as they are sent: in the schema's order, with defaults for those absent."""
    complete = {}
    for name, rules in schema.get("properties", {}).items():
        value = rules.get("default") if arguments.get(name) is None else arguments[name]
        if value is not None or rules.get("nullable"):
            complete[name] = with_defaults(rules, value) if isinstance(value, dict) and "properties" in rules else value
    return complete | {name: value for name, value in arguments.items() if name not in complete and value is not None}


def item_schema(schema: Schema) -> Schema:
    """The schema of one value: of an item where there is a list, of the first where there are alternatives."""
    if "anyOf" in schema:
        schema = {key: value for key, value in schema.items() if key != "anyOf"} | schema["anyOf"][0]
    items: Schema = schema.get("items", {})
    return items if json_type(schema) == "array" else schema


def annotated_item(schema: Schema) -> Schema:
    """The schema of one value, with what a list says of all its items."""
    return {key: schema[key] for key in ("x-unit", "writeOnly") if key in schema} | item_schema(schema)


def with_described_options(schema: Schema) -> Schema:
    """The same, with the options that its words give."""
    return with_listed_options(with_legend(annotated_item(schema), whole_text(schema)), whole_text(schema))


def whole_text(schema: Schema) -> str:
    """All that a field says in words, its description first."""
    texts = (one.get(key, "") for one in (schema, item_schema(schema)) for key in ("description", "title"))
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def named_values(schema: Schema) -> list[Any]:
    """The options or, with no `enum`, the values that have a name while others stay allowed."""
    if "enum" in schema or not isinstance(schema.get("x-synonyms"), dict):
        return list(schema.get("enum", ()))
    numeric = json_type(schema) in ("integer", "number")
    return [int(key) if numeric and re.fullmatch(r"-?[0-9]{1,18}", key) else key for key in schema["x-synonyms"]]


def _options(schema: Schema) -> tuple[Option, ...]:
    synonyms = schema.get("x-synonyms")

    def said(value: Any) -> tuple[str, ...]:
        listed = synonyms.get(str(value)) if isinstance(synonyms, dict) else None
        return tuple(map(str, listed)) if isinstance(listed, list) else ()

    return with_known_names([Option(value, said(value)) for value in named_values(schema)])


def with_known_names(options: list[Option]) -> tuple[Option, ...]:
    """The five region codes mean nothing else together, so they need no synonyms from the catalog."""
    if {str(option.value) for option in options} != _REGIONS.keys():
        return tuple(options)
    return tuple(Option(option.value, option.synonyms or (_REGIONS[option.value],)) for option in options)
