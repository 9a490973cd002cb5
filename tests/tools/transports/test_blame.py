import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.formats.parsing import parse
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.results import Limits, ToolResult
from despachante.tools.schemas.arguments import other_spellings
from despachante.tools.transports.blame import blame
from despachante.tools.transports.run import run

CATALOG = b"""
systems: {s: {base_url: "${URL}"}}
tools:
  - name: t
    description: d
    request: POST /a
    requirements:
      month: {type: month}
      forecast: {type: boolean}
      forecast_months: {type: integer}
      doc: {type: cpf}
      due: {type: date}
      city: {sent_name: q}
      payer: {fields: {name: {}}}
      payee: {fields: {name: {}}}
      valor: {fields: {original: {type: money, sent_as: text}}}
"""
[TOOL] = load_document(parse(CATALOG), {"URL": "http://127.0.0.1"}).tools  # never called


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ({"detail": [{"loc": ["body", "payee", "name"], "msg": "Too short", "input": {"field": "doc"}}]}, "payee.name"),
        ({"title": "Invalid", "errors": [{"pointer": "#/month", "detail": "must be positive"}]}, "month"),
        ({"title": "Invalid", "invalid-params": [{"name": "doc", "reason": "no such person"}]}, "doc"),
        ({"violacoes": [{"razao": "Zero.", "propriedade": "cob.valor.original"}]}, "valor.original"),
        ({"title": "One or more errors", "errors": {"ForecastMonths": ["Too many"]}}, "forecast_months"),
        ({"errors": [{"source": {"pointer": "/data/attributes/due"}, "detail": "Past"}]}, "due"),
        ({"path": "/month", "errors": [{"field": "q", "defaultMessage": "unknown"}]}, "city"),
        ({"due": ["Date has wrong format."]}, "due"),
        ({"message": "forecast_months must be under 12"}, "forecast_months"),
        ({"erro": "CPF inválido"}, "doc"),
        ("Mês inválido".encode(), "month"),
        ({"message": "Could not find Xique-Xique"}, "city"),
        ({"message": "name is too short"}, None),
        ({"message": "month and due disagree"}, None),
        ({"message": "Bad request"}, None),
        (b"<html>month</html>", None),
    ],
)
def test_the_requirement_that_a_refusal_names(stand_in, body, name):
    [tool] = load_document(parse(CATALOG), {"URL": stand_in((400, body)).url}).tools
    values = {"city": "Xique-Xique"}
    found = blame(tool, run(tool, values, Limits()), values)
    assert (found and found.requirement.name) == name
    assert found is None or found.reason


@pytest.mark.parametrize("status", [401, 404, 409, 500])
def test_other_failures_blame_no_value(stand_in, status):
    [tool] = load_document(parse(CATALOG), {"URL": stand_in((status, {"message": "month is wrong"})).url}).tools
    assert blame(tool, run(tool, {}, Limits())) is None


def test_a_real_fastapi_refusal(demo_url):
    tool = load_catalog([DEMO_CATALOG], {"DEMO_URL": demo_url})[0]
    found = blame(tool, run(tool, {"month": 4, "year": 2999}, Limits()))
    assert found.requirement.name == "year"
    assert found.reason.startswith("Só há dados")


@pytest.mark.parametrize(
    ("name", "sent", "other"),
    [("doc", "52998224725", "529.982.247-25"), ("due", "2026-04-03", "03/04/2026"), ("valor.original", "9.50", "9,50")],
)
def test_the_next_spelling(name, sent, other):
    requirement = next(one for one in TOOL.requirements if one.name == name)
    assert other_spellings(requirement, sent)[0] == other


WORDS = st.sampled_from(
    ["loc", "msg", "errors", "detail", "source", "pointer", "name", "month", "payer", "", "#/", "0"]
)
BODIES = st.recursive(
    st.none() | st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=10
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(BODIES)
def test_only_a_requirement_that_the_body_names_is_blamed(body):
    found = blame(TOOL, ToolResult(422, body, "rejected"))
    assert found is None or any(step in str(body) for step in found.requirement.name.split("."))
