import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.formats.functions.openai import load_openai, to_openai
from despachante.tools.schemas.arguments import missing, nest, spell
from despachante.tools.schemas.faults import check_rules
from despachante.tools.schemas.schema import tool_from_schema

FIELDS = {name: {"type": "integer"} for name in "abc"}
EITHER = {"oneOf": [{"required": ["a"]}, {"required": ["b", "c"]}]}
IF_ONE = {"if": {"properties": {"a": {"const": 1}}, "required": ["a"]}}
KINDS = {
    "oneOf": [
        {"properties": {"a": {"const": 1}}, "required": ["a", "b"]},
        {"properties": {"a": {"const": 2}}, "required": ["a", "c"]},
    ]
}


def verdict(tool, values):
    """What is asked for, else the field that is refused, else nothing."""
    if needed := missing(tool, values):
        return [one.name for one in needed]
    try:
        check_rules(tool, nest(tool, values))
    except Invalid as refusal:
        return refusal.field
    return None


@pytest.mark.parametrize(
    ("rules", "values", "expected"),
    [
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, ["b"]),
        ({"dependentRequired": {"a": ["b"]}, "required": ["c"]}, {"a": 1}, ["b", "c"]),
        ({"dependentRequired": {"a": ["b"]}}, {"c": 1}, None),
        ({"dependencies": {"a": ["d"]}}, {"a": 1}, ["d"]),
        (IF_ONE | {"then": {"required": ["b"]}, "else": {"required": ["c"]}}, {"a": 1}, ["b"]),
        (IF_ONE | {"then": {"required": ["b"]}, "else": {"required": ["c"]}}, {"a": 2}, ["c"]),
        (IF_ONE | {"else": {"required": ["c"]}, "required": ["a"]}, {}, ["a"]),
        (IF_ONE | {"then": {"properties": {"b": {"maximum": 5}}}}, {"a": 1, "b": 9}, "b"),
        (EITHER, {}, ["a"]),
        (EITHER, {"b": 1}, ["c"]),
        (EITHER, {"b": 1, "c": 1}, None),
        (EITHER, {"a": 1, "b": 1, "c": 1}, "c"),
        (KINDS, {"a": 2}, ["c"]),
        ({"not": {"required": ["a", "b"]}}, {"a": 1, "b": 1, "c": 1}, "b"),
        ({"minProperties": 1}, {}, ["a"]),
        ({"allOf": [{"properties": {"a": {"not": {"const": 0}}}}]}, {"a": 0, "b": 1}, "a"),
        ({"allOf": [{"properties": {"d": {"properties": FIELDS} | EITHER}}]}, {"d.b": 1}, ["d.c"]),
        ({"allOf": [{"properties": {"d": {"properties": FIELDS} | EITHER}}]}, {"a": 1}, None),
        ({"allOf": [{"properties": {"d": {"properties": FIELDS, "maxProperties": 1}}}]}, {"d.a": 1, "d.b": 1}, "d.b"),
    ],
)
def test_rules_between_fields(rules, values, expected, tool_with):
    tool = tool_with(FIELDS, **rules)
    assert verdict(tool, values) == expected


def test_a_limit_that_holds_at_times_does_not_hold_always(tool_with):
    tool = tool_with(FIELDS, allOf=[IF_ONE | {"then": {"properties": {"b": {"maximum": 5}}}}])
    assert spell(next(one for one in tool.requirements if one.name == "b"), 9) == 9


def test_all_of_keeps_the_tighter_limit(only_requirement):
    with pytest.raises(Invalid, match="maximum"):
        spell(only_requirement("x", {"type": "integer", "allOf": [{"maximum": 5}, {"maximum": 50}]}), 9)


def test_a_null_is_not_said():
    fields = {name: {"type": ["integer", "null"]} for name in "abc"}
    tool = tool_from_schema("t", "", {"properties": fields, "required": list("abc")} | EITHER)
    assert (verdict(tool, {"a": 1}), verdict(tool, {"b": 1})) == (None, ["c"])


def test_a_bodys_rules_see_only_the_body(load, spec_with):
    spec = spec_with({"id": {"type": "integer"}, "a": {"type": "integer"}}, minProperties=1)
    spec["paths"] = {"/x/{id}": spec["paths"]["/x"]}
    [tool] = load("erp.json", spec).tools
    assert (verdict(tool, {"id": "7"}), verdict(tool, {"id": "7", "body_id": 1})) == (["body_id"], None)


def test_a_spec_whose_alternatives_overlap_stays_usable(load, spec_with):
    spec = spec_with({}, oneOf=[{"properties": {name: {"type": "integer"}}} for name in "ab"])
    assert verdict(load("erp.json", spec).tools[0], {"a": 1}) is None


def test_a_catalog_writes_rules(load):
    catalog = "tools: [{{name: t, description: d, requirements: {{card: {{}}, cvv: {{}}}}, rules: {}}}]".format
    assert verdict(load("c.yaml", catalog("{dependentRequired: {card: [cvv]}}")).tools[0], {"card": "1"}) == ["cvv"]
    with pytest.raises(CatalogError, match="Did you mean 'cvv'"):
        load("c.yaml", catalog("{dependentRequired: {card: [cv]}}"))


NAMES = st.lists(st.sampled_from("abc"), min_size=1, max_size=2, unique=True)
RULES = st.recursive(
    st.fixed_dictionaries({"required": NAMES})
    | st.fixed_dictionaries({"dependentRequired": st.dictionaries(st.sampled_from("abc"), NAMES, max_size=2)})
    | st.builds(lambda name, n: {"properties": {name: {"const": n}}}, st.sampled_from("abc"), st.integers(1, 2)),
    lambda rule: (
        st.dictionaries(st.sampled_from(["not", "if", "then", "else"]), rule, min_size=1)
        | st.dictionaries(st.sampled_from(["oneOf", "anyOf"]), st.lists(rule, min_size=2, max_size=3), min_size=1)
    ),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(RULES, st.dictionaries(st.sampled_from("abc"), st.integers(1, 2)))
def test_a_call_passes_exactly_when_its_schema_allows_it(rule, values):
    schema = {"type": "object", "properties": FIELDS, "not": {"not": rule}}
    for whole in (schema, schema | rule) if "properties" not in rule else (schema,):
        tool = tool_from_schema("t", "", whole)
        for loaded in (tool, *load_openai([to_openai(tool)])):
            assert (verdict(loaded, values) is None) == Draft202012Validator(whole).is_valid(values)


def test_patterns_on_keys_have_the_time_limit():
    field = {"type": "object", "patternProperties": {"^(a|aa)+$": {}}, "additionalProperties": False}
    tool, start = tool_from_schema("t", "", {"properties": {"x": field}}), time.thread_time()
    assert (verdict(tool, {"x": {"aa": 1}}), verdict(tool, {"x": {"a" * 200 + "!": 1}})) == (None, "x")
    assert time.thread_time() - start < 5


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "Maria Silva"),
        ("uri", "https://example.com/a?b=1", "example com"),
        ("ipv4", "10.0.0.1", "10.0.0.256"),
        ("ipv6", "::1", "10.0.0.1"),
        ("hostname", "erp.example.com", "o servidor"),
        ("duration", "P1DT2H", "P"),
        ("email", "ana@example.com", "ana"),
    ],
)
def test_formats(name, good, bad, only_requirement):
    one = only_requirement("x", {"type": "string", "format": name})
    assert spell(one, good) == good
    with pytest.raises(Invalid, match="pattern"):
        spell(one, bad)


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("ten minutes", "PT10M"),
        ("for 2 days and 3 hours", "P2DT3H"),
        ("uma hora e meia", "PT1H30M"),
        ("duas semanas", "P14D"),
        ("18 meses", "P1Y6M"),
        ("30분", "PT30M"),
        ("10", None),
        ("5 kg", None),
        ("ten minutes before noon", None),
    ],
)
def test_a_duration_is_computed(said, sent, only_requirement):
    one = only_requirement("x", {"type": "string", "format": "duration"})
    if sent:
        assert spell(one, said) == sent
    else:
        with pytest.raises(Invalid):
            spell(one, said)
