from typing import Any

import pytest

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai, to_openai
from despachante.tools.schemas.arguments import missing, nest
from despachante.tools.schemas.schema import tool_from_schema
from despachante.tools.tool import Option, Requirement


def requirement(field: Any) -> Requirement:
    (only,) = tool_from_schema("t", "", {"properties": {"x": field}}).requirements
    return only


def test_question_is_description_then_title_then_name() -> None:
    fields = {"a": {"description": "Qual?", "title": "A"}, "b": {"title": "Bê"}, "userName": {}}
    tool = tool_from_schema("t", "", {"properties": fields})
    assert [one.question for one in tool.requirements] == ["Qual?", "Bê", "user name"]


def test_nested_field_is_required_only_when_every_level_is() -> None:
    address = {"properties": {"street": {}, "floor": {}}, "required": ["street"]}
    tool = tool_from_schema("t", "", {"properties": {"home": address, "work": address}, "required": ["home"]})
    assert [one.name for one in tool.requirements if one.required] == ["home.street"]
    assert tool.requirements[3].path == ("work", "floor")


def test_cyclic_reference_ends_in_an_object() -> None:
    node = {"properties": {"label": {"type": "string"}, "next": {"$ref": "#/$defs/node"}}}
    tool = tool_from_schema("t", "", {"$defs": {"node": node}, "properties": {"head": {"$ref": "#/$defs/node"}}})
    assert [(one.name, one.type) for one in tool.requirements] == [("head.label", "text"), ("head.next", "object")]


@pytest.mark.parametrize(
    ("field", "kind", "many", "options"),
    [
        ({"anyOf": [{"type": "integer"}, {"type": "null"}], "default": None}, "integer", False, []),
        ({"type": ["null", "integer", "number"]}, "number", False, []),
        ({"type": "int, optional"}, "integer", False, []),
        ({"type": "List[float]"}, "number", True, []),
        ({"const": "a"}, "enum", False, ["a"]),
        ({"oneOf": [{"const": 1}, {"const": 2}]}, "enum", False, [1, 2]),
        ({"allOf": [{"type": "string"}, {"enum": ["a", None]}]}, "enum", False, ["a"]),
        ({"type": "array", "enum": ["a", "b"]}, "enum", True, ["a", "b"]),
        ({"type": "array", "items": {"properties": {"a": {}}}}, "object", True, []),
        ({"type": "dict"}, "object", False, []),
        ({"type": "boolean", "enum": [True, False]}, "boolean", False, []),
        (True, "text", False, []),
    ],
)
def test_schema_dialects(field: Any, kind: str, many: bool, options: list[Any]) -> None:
    read = requirement(field)
    assert (read.type, read.many, read.options) == (kind, many, tuple(map(Option, options)))


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ({"$ref": "other.json"}, "not local"),
        ({"$ref": "#/$defs/gone"}, "points at nothing"),
        ({"type": "strnig"}, "unknown type"),
        ({"minimum": "1.000"}, "Write a number"),
        ({"pattern": "("}, "not valid"),
        ({"pattern": "((a{999}){999}){999}"}, "too large"),
        ({"enum": "a"}, "not a list"),
        ("string", "a schema is an object"),
    ],
)
def test_error_names_tool_and_field(field: Any, complaint: str) -> None:
    with pytest.raises(CatalogError, match=f"tool 't', field 'x'.*{complaint}"):
        requirement(field)


def test_references_that_multiply_are_refused() -> None:
    levels = {str(n): {"properties": {key: {"$ref": f"#/$defs/{n + 1}"} for key in "abcd"}} for n in range(15)}
    with pytest.raises(CatalogError, match="too large"):
        tool_from_schema("t", "", {"$defs": levels | {"15": {}}, "$ref": "#/$defs/0"})


def test_both_forms_load_and_round_trip() -> None:
    parameters = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
    tools = load_openai([{"type": "function", "function": {"name": "a", "parameters": parameters}}, {"name": "b"}])
    assert [len(tool.requirements) for tool in tools] == [1, 0]
    assert to_openai(tools[0])["function"]["parameters"] == parameters
    assert load_openai([to_openai(tool) for tool in tools]) == tools


@pytest.mark.parametrize(
    ("items", "complaint"),
    [
        ([{"name": "a"}, {"name": "a"}], "two tools"),
        ([{"description": "x"}], "'#1'.*no name"),
        (["a"], "not an object"),
        ([{"type": "web_search"}], "not supported"),
        ([{"name": "a", "parameters": {"city": {"type": "string"}}}], "not an object schema"),
    ],
)
def test_bad_tool_lists(items: Any, complaint: str) -> None:
    with pytest.raises(CatalogError, match=complaint):
        load_openai(items)


@pytest.mark.parametrize("parameters", [[], {}, None, {"type": "object", "properties": []}, {"type": "OBJECT"}])
def test_ways_to_say_no_parameters(parameters: Any) -> None:
    assert load_openai([{"name": "a", "parameters": parameters}])[0].requirements == ()


def test_a_number_in_quotes_is_a_number() -> None:
    assert requirement({"type": "integer", "maximum": "12"}).schema["maximum"] == 12


def test_what_zod_writes() -> None:
    month = {"type": "integer", "minimum": -(2**53) + 1, "maximum": 2**53 - 1}
    assert requirement({"anyOf": [{"not": {}}, month], "description": "Which month?"}).type == "month"


def test_in_strict_mode_a_null_stands_for_not_said() -> None:
    address = {"type": ["object", "null"], "properties": {"street": {"type": "string"}}, "required": ["street"]}
    fields = {"city": {"type": "string"}, "days": {"anyOf": [{"type": "integer"}, {"type": "null"}]}, "at": address}
    parameters = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    tool = tool_from_schema("t", "", parameters)
    assert [one.name for one in missing(tool, {})] == ["city"]
    assert nest(tool, {"city": "Natal"}) == {"city": "Natal", "days": None, "at": None}
    assert nest(tool, {"days": 2, "at.street": "A"}) == {"days": 2, "at": {"street": "A"}}
    assert load_openai([to_openai(tool)]) == [tool]
