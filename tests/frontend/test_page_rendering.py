import csv
import html
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from despachante.frontend.language import LANGUAGES
from despachante.frontend.state.tables import tables
from despachante.frontend.views.cases import _expected
from despachante.frontend.views.why import highlight
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.series import series
from despachante.training.evaluation.scoring import same

PT, EN, KO = LANGUAGES.values()
quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)
languages = st.sampled_from([PT, EN, KO])
texts = st.text("ab1 =+-@<>&*_[]()!`:.;,\"'\\\n\t한", max_size=12)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=12,
)


def sheet(table, language):
    text = table.csv(language).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=";" if language is PT else ","))


@pytest.mark.parametrize(
    ("language", "cells"),
    [
        (PT, ["81234", "2023", "1.234,50", "12.000", "03/04/2023", "03/04/2023 14:30 UTC-03:00", "sim", "Ana"]),
        (EN, ["81234", "2023", "1,234.50", "12,000", "04/03/2023", "04/03/2023 14:30 UTC-03:00", "yes", "Ana"]),
        (KO, ["81234", "2023", "1,234.50", "12,000", "2023.04.03", "2023.04.03 14:30 UTC-03:00", "예", "Ana"]),
    ],
)
def test_cells_are_written_the_local_way(language, cells):
    row = {"orderId": 81234, "safra": 2023, "total": 1234.5, "units": 12000, "day": "2023-04-03"}
    row |= {"at": "2023-04-03T14:30:00-03:00", "paid": True, "client": {"name": "Ana"}}
    [table] = tables([row, {"total": 0.25}])
    assert table.cells(language, 1000)[0] == cells


@pytest.mark.parametrize(
    ("value", "shown"), [(0.1 + 0.2, "0,3"), (1e-7, "0,0000001"), (10**30 + 1, "1" + ".000" * 9 + ".001")]
)
def test_numbers_are_not_rounded(value, shown):
    assert PT.show(value) == shown


@pytest.mark.parametrize("text", ["12.50", "1,2,3", "0.500", "1e3", "nan", "mil", "4.20.0"])
def test_what_is_not_a_brazilian_number_is_refused(text):
    with pytest.raises(ValueError, match="não é um número"):
        PT.read_number(text)


@quick
@given(st.integers(-(10**13), 10**13), languages)
def test_a_number_reads_back_as_it_was_written(cents, language):
    assert language.read_number(language.number(cents / 100, 2)) == cents / 100


def test_a_formula_stays_text_and_a_negative_number_a_number():
    [table] = tables([{"=a": "=1+1", "b": " @SUM(A1)", "c": "-2+3", "d": -1234.5, "e": ["+x"], "f": 'ação; "x"'}])
    assert sheet(table, PT) == [
        ["'=a", "b", "c", "d", "e", "f"],
        ["'=1+1", "' @SUM(A1)", "'-2+3", "-1234,5", "'+x", 'ação; "x"'],
    ]


@quick
@given(any_json, languages)
def test_any_json_becomes_tables_with_no_markup_and_no_formula(data, language):
    for table in tables(data):
        series(table)
        drawn = markup.table(table.columns, table.cells(language, 200))
        assert set(re.findall(r"</?(\w*)", drawn)) <= {"div", "table", "thead", "tbody", "tr", "th", "td"}
        header, *rows = sheet(table, language)
        assert [len(row) for row in rows] == [len(header)] * len(table.rows)
        assert not any(cell.strip().startswith(("=", "+", "@")) for row in (header, *rows) for cell in row)


@quick
@given(texts)
def test_a_label_is_only_its_text(text):
    rendered = MarkdownIt().renderInline(markup.label(text))
    assert "<" not in rendered
    assert html.unescape(rendered).replace("\u2060", "") == " ".join(text.split())


def test_spans_count_code_points_and_may_overlap():
    marked = highlight("😀 <em> abril de 2023", {(7, 20): ["period"], (16, 20): ["year"]})
    assert marked.replace(' class=""', "") == (
        '<p class="spans">😀 &lt;em&gt; <mark>abril de </mark>'
        "<mark>2023<small>period</small><small>year</small></mark></p>"
    )


def test_months_with_written_money_are_a_series():
    months = {"maio": "R$ 1.000,50", "junho": "-R$ 20,00", "julho": "R$ 3,00"}
    [table] = tables([{"Período": f"{name} de 2023", "Saldo": money, "Vendas": 3} for name, money in months.items()])
    assert (series(table).over_time, series(table).lines) == (True, {"Saldo": [1000.5, -20, 3]})


def test_a_ranking_gets_bars_and_identifiers_get_no_chart():
    [ranking] = tables([{"Posição": n, "Produto": f"p{n}", "Unidades": 9 - n} for n in range(4)])
    assert (series(ranking).over_time, series(ranking).lines) == (False, {"Unidades": [9, 8, 7, 6]})
    [people] = tables([{"id": n, "name": f"p{n}"} for n in range(9)])
    assert series(people) is None


def test_a_case_expects_a_value_that_was_overlooked_and_lacks_one_that_was_not_said():
    kinds = {"month": "month", "to.city": "text", "to.cpf": "cpf", "user": "text"}
    requirements = [{"name": name, "type": kind, "from_caller": name == "user"} for name, kind in kinds.items()]
    values = {"month": 4, "to.city": "Recife", "to.cpf": "52998224725", "user": "ana"}
    arguments = {"month": 4, "to": {"city": "Recife", "cpf": "52998224725"}, "user": "ana"}
    call = {"name": "send", "values": values, "arguments": arguments, "evidence": {}}
    tool = {"requirements": requirements, "parameters": {}}
    expected = _expected("Envie em Abril ao 529.982.247-25", {"missing": ["month", "to.city", "to.cpf"]}, call, tool)
    assert expected["missing"] == ["to.city"]
    assert same({"month": 4, "to": {"cpf": "52998224725"}}, expected["arguments"])
