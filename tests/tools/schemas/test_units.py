import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.catalogs.lint import flaws
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Overrides
from despachante.tools.schemas.schema import tool_from_schema

FIELDS = [
    ("x", {"minimum": 0, "maximum": 1}, "fraction"),
    ("x", {"type": "integer", "minimum": 0, "maximum": 1}, ""),
    ("x", "Desconto, de 0 a 1", "fraction"),
    ("x", "Opacity (0.0-1.0)", "fraction"),
    ("x", "할인율 (0~1)", "fraction"),
    ("x", "The fee share as a decimal, e.g. 0.05", "fraction"),
    ("x", "Interest rate, as a decimal", "fraction"),
    ("x", "Percentage off (0.15 for 15%)", "fraction"),
    ("x", {"description": "Growth. The default is 2%.", "default": 0.02}, "fraction"),
    ("x", "Juros. Use 5 para 5%.", "percent"),
    ("x", {"minimum": 0, "maximum": 100}, "percent"),
    ("x", "Desconto, um decimal de 0 a 100", "percent"),
    ("x", "Desconto (%)", "percent"),
    ("x", "Percentual de comissão", "percent"),
    ("valor", "Valor do desconto. Informe sempre em porcentagem.", "percent"),
    ("discount_pct", "", "percent"),
    ("x", {"description": "Percentual de desconto", "maximum": 1}, ""),
    ("x", {"description": "De 0 a 1", "minimum": 0, "maximum": 100}, ""),
    ("x", "Percentage, e.g. 0.05", ""),
    ("x", "Valor fixo ou percentual", ""),
    ("x", "Valor da multa, limitado a 2% do total", ""),
    ("x", "The interest rate", ""),
    ("x", "Probability of rain", ""),
    ("x", "A decimal number", ""),
    ("x", "The percentile", ""),
    ("x", "População, de 0 a 1.000", ""),
    ("x", {"description": "Quantos itens?", "minimum": 0, "maximum": 100}, ""),
    ("x", {"description": "Idade em anos", "minimum": 0, "maximum": 100}, "year"),
    ("temp_budget", "The budget for temp staff", ""),
    ("x", "Temperature in Kelvin", "kelvin"),
    ("valor", "Valor da cobrança. Em centavos.", "cent"),
    ("valor", "Valor em centavos (R$)", "cent"),
    ("amount", "Amount in USD cents", "cent"),
    ("amount_cents", "", "cent"),
    ("amount", "Amount in dollars and cents", "USD"),
    ("valor", "Valor em reais, sem centavos", "BRL"),
    ("valor", "Valor em reais. Em centavos.", ""),
    ("valor", "Preço (R$)", "BRL"),
    ("price_usd", "", "USD"),
    ("x", "금액 (원)", "KRW"),
    ("x", "Revenue in millions of dollars", ""),
    ("x", "Receita em reais, em milhares", ""),
    ("x", "Total in all stores", ""),
    ("price", "The price for all nights", ""),
    ("x", "Timeout. In seconds.", "second"),
    ("x", "How long to wait. The server reads this value in milliseconds and rounds it.", "millisecond"),
    ("x", "Timeout in seconds. Most jobs take a few minutes to finish.", "second"),
    ("x", "Timeout in seconds. Older servers read it in minutes.", ""),
    ("x", "Page size. Results that are some days old are left out.", ""),
    ("peso_kg", "", "kg"),
    ("x", "Quantos dias?", "day"),
    ("x", {"description": "Timeout in seconds", "x-unit": "minutes"}, "minute"),
    ("x", {"description": "Timeout in seconds", "x-unit": "none"}, ""),
    ("x", {"type": "array", "items": {"type": "number"}, "x-unit": "kg"}, "kg"),
    ("x", {"type": "string", "description": "Timeout in seconds"}, ""),
]


def as_schema(field):
    return {"type": "number"} | ({"description": field} if isinstance(field, str) else field)


@pytest.mark.parametrize(("name", "field", "unit"), FIELDS)
def test_a_unit_is_inferred_only_where_nothing_is_in_doubt(name, field, unit, only_requirement):
    assert only_requirement(name, as_schema(field)).unit == unit


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "0",
                "1",
                "100",
                "0,5",
                "1.2.3",
                "%",
                "a",
                "em",
                "in",
                "(",
                ")",
                ".",
                "ex.:",
                "R$",
                "reais",
                "cents",
                "원",
                "단위",
                "decimal",
            ]
        )
    )
)
def test_any_description_loads(parts):
    field = {"type": "number", "description": " ".join(parts)}
    [one] = tool_from_schema("t", "", {"properties": {"x": field}}).requirements
    assert one.unit in ("", "percent", "fraction", "cent", "BRL", "KRW", "USD")


def test_the_import_writes_the_unit_and_cents_are_not_money(save, spec_with):
    spec = save("erp.json", spec_with({"valor": {"type": "integer", "description": "Valor da cobrança. Em centavos."}}))
    text = to_yaml(import_spec(str(spec), Overrides()))
    assert "unit: cent" in text and "type: integer" in text


def catalog(requirement):
    return f"tools: [{{name: t, description: d, requirements: {{x: {requirement}}}}}]"


@pytest.mark.parametrize(
    ("requirement", "unit"),
    [
        ("{type: money, unit: brl}", "BRL"),
        ("{type: integer, unit: segundos}", "second"),
        ("{type: number, unit: fraction, question: Percentual}", "fraction"),
        ("{type: number, unit: none, question: Percentual}", ""),
        ("{type: number, question: Percentual}", "percent"),
    ],
)
def test_a_catalog_states_a_unit(load, requirement, unit):
    assert load("c.yaml", catalog(requirement)).tools[0].requirements[0].unit == unit


@pytest.mark.parametrize(
    ("requirement", "message"),
    [("{type: number, unit: fractoin}", "Did you mean 'fraction'"), ("{unit: kg}", "type text has no unit")],
)
def test_a_wrong_unit_is_refused(load, requirement, message):
    with pytest.raises(CatalogError, match=message):
        load("c.yaml", catalog(requirement))


def test_an_include_lays_units_over_its_tools(save, load):
    save("t.json", [{"name": "pay", "parameters": {"properties": {"amount": {"type": "integer"}}}}])
    include = "include: [{{file: t.json, units: {}}}]".format
    assert load("c.yaml", include("{pay: {amount: cent}}")).tools[0].requirements[0].unit == "cent"
    for units, meant in (("{pai: {amount: cent}}", "pay"), ("{pay: {amont: cent}}", "amount")):
        with pytest.raises(CatalogError, match=f"Did you mean '{meant}'"):
            load("c.yaml", include(units))


def test_an_unknown_x_unit_is_reported():
    tool = tool_from_schema("t", "d", {"properties": {"weight": {"type": "number", "x-unit": "crates"}}})
    assert tool.requirements[0].unit == ""
    assert any("crates" in flaw for flaw in flaws(tool))
