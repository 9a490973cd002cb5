import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from despachante.tools.catalogs.formats import format_of
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Source


def item(name="t", **field):
    return {"name": name, "description": "Does it", "parameters": {"x": {"description": "The x"} | field}}


def row(*tools):
    return {"query": "q", "tools": json.dumps(tools), "answers": "[]"}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ({"type": "str"}, ("text", False, True, None)),
        ({"type": "int, optional"}, ("integer", False, False, None)),
        ({"type": "int, optional", "default": "10"}, ("integer", False, False, 10)),
        ({"type": "str", "default": 10}, ("text", False, False, "10")),
        ({"type": "str", "default": ""}, ("text", False, True, None)),
        ({"type": "int", "default": "many"}, ("integer", False, False, None)),
        ({"type": "bool, optional", "default": "False"}, ("boolean", False, False, False)),
        ({"type": "str, optional, default='a'"}, ("text", False, False, None)),
        ({"type": "List[float]"}, ("number", True, True, None)),
        ({"type": "List[Union[int, float]]"}, ("number", True, True, None)),
        ({"type": "Tuple[float, float]"}, ("number", True, True, None)),
        ({"type": "List[List[int]]"}, ("object", True, True, None)),
        ({"type": "Callable[[float], float]"}, ("text", False, True, None)),
    ],
)
def test_types_and_defaults(load, field, expected):
    [tool] = load("x.json", [item(**field)]).tools
    [one] = tool.requirements
    assert (one.type, one.many, one.required, one.schema.get("default")) == expected
    assert (one.question, tool.simulated) == ("The x", True)


def test_a_tuple_has_its_length(load):
    schema = load("x.json", [item(type="Tuple[float, float]")]).tools[0].requirements[0].schema
    assert (schema["minItems"], schema["maxItems"]) == (2, 2)


def test_parameters_named_like_keywords(load):
    fields = {name: {"type": "str"} for name in ("type", "properties", "required")}
    tools = load("x.json", [{"name": "a", "parameters": fields}, {"name": "b", "parameters": {}}]).tools
    assert [[one.name for one in tool.requirements] for tool in tools] == [list(fields), []]


@pytest.mark.parametrize("lines", [False, True])
def test_rows_share_their_tools(load, lines):
    rows = [row(item("a"), item("b")), row(item("a")), row(item("b", type="int"))]
    catalog = load("x.jsonl", "\n".join(map(json.dumps, rows))) if lines else load("x.json", rows)
    assert [tool.name for tool in catalog.tools] == ["a", "b"]
    assert [one.name for one in catalog.skipped] == ["b (row 3)"]


def test_a_broken_row_is_named(load):
    with pytest.raises(CatalogError, match="row 2 has no list of tools"):
        load("x.json", [row(item()), {"query": "q", "tools": "[{"}])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(data=st.data())
def test_a_damaged_list_is_refused_clearly_or_gives_valid_schemas(damaged, data):
    tools = [item("a", type="List[int]", default=[1], enum=[1, 2]), item("b", type="str, optional", default="c")]
    document = data.draw(damaged(tools) | damaged([{"query": "q", "tools": tools}]))
    source = Source(Path("x.json"), json.dumps(document).encode(), {})
    with suppress(CatalogError):
        for tool in format_of(source).load(source).tools:
            Draft202012Validator.check_schema(tool.schema)
