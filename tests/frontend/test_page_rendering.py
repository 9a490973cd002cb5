import csv
import html
import io
import re
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import load_workbook
from stdnum.br import cpf

from despachante.frontend.language import LANGUAGES
from despachante.frontend.state.spreadsheets import as_csv, as_xlsx
from despachante.frontend.state.tables import tables
from despachante.frontend.state.turns import Message, Turn
from despachante.frontend.views.cases import _expected
from despachante.frontend.views.disguise import disguised
from despachante.frontend.views.why import explain, highlight
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.series import series
from despachante.frontend.widgets.spelling import Spelling, records_of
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
    text = as_csv(table, language).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=";" if language is PT else ","))


def workbook(table, language):
    return list(load_workbook(io.BytesIO(as_xlsx(table, language))).active.rows)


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
        ["'=a", "B", "C", "D", "E", "F"],
        ["'=1+1", "' @SUM(A1)", "'-2+3", "-1234,5", "'+x", 'ação; "x"'],
    ]


@quick
@given(any_json, languages)
def test_any_json_becomes_tables_with_no_markup_and_no_formula(data, language):
    for table in tables(data):
        series(table, language)
        assert all(cell.data_type != "f" for row in workbook(table, language) for cell in row)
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
    assert series(table, PT).lines == ({"Saldo": [1000.5, -20, 3]})


def test_a_ranking_gets_bars_and_identifiers_get_no_chart():
    [ranking] = tables([{"Posição": n, "Produto": f"p{n}", "Unidades": 9 - n} for n in range(4)])
    assert (series(ranking, PT).times, series(ranking, PT).lines) == (None, {"Unidades": [9, 8, 7, 6]})
    [people] = tables([{"id": n, "name": f"p{n}"} for n in range(9)])
    assert series(people, PT) is None


def test_a_case_expects_a_value_that_was_overlooked_and_lacks_one_that_was_not_said():
    kinds = {"month": "month", "to.city": "text", "to.cpf": "cpf", "user": "text"}
    requirements = [
        {"name": name, "type": kind, "from_caller": name == "user", "schema": {}, "many": False}
        for name, kind in kinds.items()
    ]
    values = {"month": 4, "to.city": "Recife", "to.cpf": "52998224725", "user": "ana"}
    arguments = {"month": 4, "to": {"city": "Recife", "cpf": "52998224725"}, "user": "ana"}
    call = {"name": "send", "values": values, "arguments": arguments, "evidence": {}, "records": {}, "missing": []}
    tool = {"requirements": requirements, "parameters": {}}
    expected = _expected("Envie em Abril ao 529.982.247-25", {"missing": ["month", "to.city", "to.cpf"]}, call, tool)
    assert expected["missing"] == ["to.city"]
    assert same({"month": 4, "to": {"cpf": "52998224725"}}, expected["arguments"])


@quick
@given(st.dates(date(1000, 1, 1)), languages)
def test_a_day_reads_back_as_it_was_written(day, language):
    assert language.read_day(language.day(day)) == language.read_day(day.isoformat()) == day


@pytest.mark.parametrize(
    ("language", "text", "day"),
    [(PT, "25/06/16", "2016-06-25"), (PT, "1/2/85", "1985-02-01"), (PT, "25062016", "2016-06-25"),
     (EN, "6/25/16", "2016-06-25"), (KO, "2016년 6월 25일", "2016-06-25"), (KO, "16. 6. 25.", "2016-06-25")],
)  # fmt: skip
def test_days_as_people_type_them(language, text, day):
    assert language.read_day(text).isoformat() == day


@pytest.mark.parametrize("text", ["31/02/2015", "06/25/2016", "25/06/201", "25/06", "ontem", "00/01/2020"])
def test_what_is_not_a_day_is_refused(text):
    with pytest.raises(ValueError, match="não é uma data"):
        PT.read_day(text)


def test_clocks_as_people_type_them():
    typed = {"14:30": "14:30", "9h": "09:00", "9h05": "09:05", "2:30 PM": "14:30", "12am": "00:00"}
    assert {text: PT.clock(PT.read_clock(text)) for text in typed} == typed
    for text in ("24:00", "14:60", "13pm", "1430"):
        with pytest.raises(ValueError, match="não é um horário"):
            PT.read_clock(text)


def test_written_money_and_dates_are_numbers_and_dates_in_a_spreadsheet_and_text_stays_text():
    row = {"valor": "-R$ 34.040,62", "dia": "03/04/2023", "em": "2023-04-03T14:30:00-03:00", "n": 7, "cep": "01310100"}
    texts = {"f": "=1+1", "link": "https://a.example", "xml": "<r>&</r>", "longo": 10**18 + 1, "antes": "1850-01-02"}
    [table] = tables([row | texts])
    assert sheet(table, PT)[1][0] == "-34040,62"
    assert [cell.value for cell in workbook(table, PT)[1]] == [
        *(-34040.62, datetime(2023, 4, 3), datetime(2023, 4, 3, 14, 30), 7, "01310100"),
        *("=1+1", "https://a.example", "<r>&</r>", "1000000000000000001", "1850-01-02"),
    ]


def test_a_csv_keeps_the_signs_of_a_column_in_several_currencies():
    [table] = tables([{"valor": "R$ 1,00"}, {"valor": "US$ 2.00"}])
    assert sheet(table, PT)[1:] == [["R$ 1,00"], ["US$ 2.00"]]


def test_raw_keys_become_words():
    [table] = tables([{"data_de_nascimento": 1, "orderID": 2, "cliente": {"fullName": 3}, "Já Escrito": 4}])
    assert table.columns == ("Data de nascimento", "Order ID", "Cliente › Full name", "Já Escrito")


@pytest.mark.parametrize(
    "labels",
    [
        ["2024-01-03", "2023-12-31", "2023-12-30"],
        ["03/01/2024", "31/12/2023", "30/12/2023"],
        ["2024-01-01T03:00:00Z", "2023-12-31T21:00:00-03:00", "2023-12-31T23:00:00Z"],
        ["março de 2024", "dezembro de 2023", "novembro de 2023"],
        ["2024-03", "2023-12", "2023-11"],
        ["03/2024", "12/2023", "11/2023"],
        ["mar", "dez", "nov"],
        [3, 12, 11],
        [2024, 2021, 2020],
    ],
)
def test_time_runs_forwards_and_to_scale_when_rows_come_newest_first(labels):
    [table] = tables([{"mês": label, "total": 1.5} for label in labels])
    last, middle, first = series(table, PT).times
    assert last - middle == pytest.approx(3 * (middle - first), 1e-6)
    assert middle > first


def test_a_disguise_is_the_same_in_the_command_and_in_the_calls():
    arguments = {"cpf": [52998224725], "conta": ["AB-1234"], "nota": ["ver 111.444.777-35"], "n": [3]}
    case = {"command": "3 de 529.982.247-25, conta AB 1234: ver 111.444.777-35", "expect": [{"arguments": arguments}]}
    found = disguised(case, [(52998224725, "529.982.247-25"), ("AB-1234", "AB 1234")])
    [number], [account], [note], [n] = found["expect"][0]["arguments"].values()
    assert found["command"] == f"{n} de {cpf.format(str(number))}, conta {account.replace('-', ' ')}: {note}"
    assert (cpf.is_valid(str(number)), cpf.is_valid(note[4:])) == (True, True)
    assert not re.search(r"529\.?982\.?247|111\.444\.777|AB.1234", str(found))
    assert disguised({"command": "salário de mil reais", "expect": []}, [(1000, "mil reais")]) is None


def test_namesakes_in_one_box_are_read_back_as_themselves():
    requirement = {"name": "to", "type": "text", "entity": "pessoa", "many": True, "schema": {}}
    people = [(1, "Ana", "TI"), (2, "Ana", "RH"), (3, "Ana", "RH"), (4, "Rui", "TI")]
    records = [{"entity": "pessoa", "value": value, "label": name, "detail": more} for value, name, more in people]
    call = {"records": {"to": records}, "values": {"to": [1, 2, 3, 4]}}
    spelling = Spelling(requirement, PT, records_of(requirement, call))
    lines = [spelling.written(value) for value in (1, 2, 3, 4)]
    assert (lines, list(map(spelling.read, lines))) == (["Ana (TI)", "Ana (2)", "Ana (3)", "Rui"], [1, 2, 3, 4])


def test_an_option_is_shown_in_words():
    names = {2: "alta", "fluxo_de_caixa": "fluxo de caixa", "despesas": "despesa", "open": ""}
    requirement = {"type": "enum", "many": False, "schema": {}, "options": [*names], "option_names": [*names.values()]}
    assert list(map(Spelling(requirement, PT).option, names)) == ["2 (alta)", "fluxo de caixa", "despesas", "open"]


def why(status, calls, trace):
    tool = {"name": "a", "requirements": []}
    trace = {"command": "x", "attempts": [], "steps": [], "plan": [{"arguments": {}} for _ in calls]} | trace
    reply = {"status": status, "calls": calls, "results": [], "suggestions": [], "tools": [tool], "trace": trace}
    return str(explain([Turn(Message.of("x"), datetime(2024, 1, 1), replies=[reply])], ["x"], EN))


def test_a_refusal_names_its_causes_and_lists_features_that_the_page_does_not_know():
    best = {"name": "a", "probability": 0.9, "vector": 0.5, "fit": -2.0, "is a counter-example": 1.0, "<new>": 0.25}
    part = {"text": "x", "served": 0.1, "candidates": [best, {"name": "b", "probability": 0.0, "vector": 0.1}]}
    text = why("no_tool", [], {"parts": [part]})
    for shown in ("is only 9%", "its counter-examples", "To the reader", "(not read)", "&lt;new&gt;"):
        assert shown in text
    assert "90%" not in text


@pytest.mark.parametrize(
    ("features", "causes"),
    [({}, []), ({"which": -0.5, "values": 5, "new": 1}, ["came close"]), ({"which": 0, "values": 0}, ["the values"])],
)
def test_low_confidence_names_its_causes(features, causes):
    call = {"name": "a", "effect": "read", "simulated": False, "confidence": 0.6, "missing": [], "evidence": {}}
    call |= {"request": None, "doubts": [{"reason": "low"}]}
    part = {"text": "x", "served": 1.0, "candidates": [{"name": "a", "probability": 1.0}]}
    text = why("unsure", [call], {"parts": [part], "features": features})
    assert "The confidence, 60%" in text
    assert [one for one in ("came close", "the values", "no tool serves") if one in text] == causes
