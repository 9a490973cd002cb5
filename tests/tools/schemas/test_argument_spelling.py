import time
from typing import Any

import pytest

from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import missing, nest, spell
from despachante.tools.schemas.schema import tool_from_schema


def spelled(name: str, field: dict[str, Any], value: Any) -> Any:
    tool = tool_from_schema("t", "", {"properties": {name: {"type": "string"} | field}})
    return spell(tool.requirements[0], value)


@pytest.mark.parametrize(
    ("name", "field", "value", "expected"),
    [
        ("x", {}, 12.0, "12"),
        ("x", {"type": "integer"}, "12", 12),
        ("x", {"type": "integer"}, 12.0, 12),
        ("x", {"type": "number", "multipleOf": 0.01}, 19.99, 19.99),
        ("x", {"type": "boolean"}, False, False),
        ("x", {"format": "money"}, 1234.5, "1234.50"),
        ("valor", {"pattern": r"^\d+\.\d\d$"}, 37, "37.00"),
        ("year", {}, 2023, "2023"),
        ("month", {}, 4, "4"),
        ("month", {"pattern": r"^\d\d$"}, 4, "04"),
        ("month", {"description": "Qual o nome do mês?"}, 3, "março"),
        ("month", {"description": "The month, e.g. January"}, 4, "April"),
        ("month", {"enum": ["MAR", "ABR"]}, 4, "ABR"),
        ("d", {"description": "Data (DD/MM/AAAA)"}, "2026-04-03", "03/04/2026"),
        ("d", {"description": "Data (DD/MM/AAAA)", "format": "date"}, "2026-04-03", "2026-04-03"),
        ("d", {"description": "Date, mm-dd-yy"}, "2026-04-03", "04-03-26"),
        ("d", {"description": "Competência (AAAAMM)", "type": "integer"}, "2026-04-01", 202604),
        ("t", {"format": "time"}, "14:30:00", "14:30:00"),
        ("t", {"description": "Time, HH:MM AM/PM"}, "14:30:00", "02:30 PM"),
        ("t", {"format": "time", "pattern": r"^\d\d:\d\d$"}, "14:30:00", "14:30"),
        ("t", {"description": "As YYYY-MM-DDTHH:MM:SSZ"}, "2026-04-03T22:30:00-03:00", "2026-04-04T01:30:00Z"),
        ("cpf", {}, "52998224725", "52998224725"),
        ("cpf", {"pattern": r"^\d{3}\.\d{3}\.\d{3}-\d\d$"}, "52998224725", "529.982.247-25"),
        ("cnpj", {"minLength": 18}, "12ABC34501DE35", "12.ABC.345/01DE-35"),
        ("cep", {"maxLength": 8}, "01001-000", "01001000"),
        ("phone", {"pattern": r"^\(\d\d\) \d{5}-\d{4}$"}, "+5511987654321", "(11) 98765-4321"),
        ("uf", {"enum": ["sp", "rj"]}, "SP", "sp"),
        ("x", {"type": "array", "items": {"type": "string"}}, [1, "b"], ["1", "b"]),
    ],
)
def test_spelling(name: str, field: dict[str, Any], value: Any, expected: Any) -> None:
    result = spelled(name, field, value)
    assert (result, type(result)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("field", "value", "reason", "limit"),
    [
        ({"type": "integer", "minimum": 1}, 0, "minimum", 1),
        ({"type": "number", "exclusiveMaximum": 5}, 5, "maximum", 5),
        ({"type": "integer"}, 2.5, "type", "integer"),
        ({"type": "number"}, float("nan"), "type", "number"),
        ({"format": "date"}, "2026-02-30", "type", "date"),
        ({"pattern": "^a"}, "b", "pattern", "^a"),
        ({"maxLength": 2}, "abc", "length", 2),
        ({"enum": ["a"]}, "b", "options", ["a"]),
        ({"type": "array", "maxItems": 1}, ["a", "b"], "items", 1),
    ],
)
def test_refusal_gives_reason_and_limit(field: dict[str, Any], value: Any, reason: str, limit: Any) -> None:
    with pytest.raises(Invalid) as refusal:
        spelled("x", field, value)
    assert (refusal.value.reason, refusal.value.limit, refusal.value.requirement) == (reason, limit, "x")


def test_backtracking_pattern_does_not_hang() -> None:
    start = time.thread_time()
    with pytest.raises(Invalid, match="pattern"):
        spelled("x", {"pattern": "^(a|aa)+$"}, "a" * 200 + "!")
    assert time.thread_time() - start < 5


def test_nesting_and_what_it_leaves_missing() -> None:
    address = {"properties": {"street": {}, "city": {}}, "required": ["street", "city"]}
    fields = {"a.b": {}, "address": address, "filters": {"properties": {"tag": {}}}}
    tool = tool_from_schema("t", "", {"properties": fields, "required": ["filters"]})
    values = {"a.b": "x", "address.street": "Rua A"}
    assert nest(tool, values) == {"a.b": "x", "address": {"street": "Rua A"}, "filters": {}}
    assert [one.name for one in missing(tool, values)] == ["address.city"]
    assert missing(tool, {}) == []
