"""From given scores to calls, with no model in the way."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.agents.calibration import Calibration
from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot, assign
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import span_candidates
from despachante.agents.filling.corrections import corrected
from despachante.agents.filling.further import take_further
from despachante.agents.filling.grouping import group
from despachante.models.inputs.reading import Span
from despachante.tools.tool import Requirement

NOW = datetime.fromisoformat("2026-03-18T10:00:00-03:00")


def slot(name, text, *words, score=5, many=False, required=False):
    found = [Candidate(word, text.index(word), text.index(word) + len(word), score) for word in words]
    return Slot(Requirement(name, name, many=many, required=required), found)


def calls(*slots):
    assign(slots)
    take_further(slots, "", Calibration())
    return [{name: [one.value for one in taken] for name, taken in call.items()} for call in group(slots)]


def test_a_span_goes_to_the_requirement_that_wants_it_most():
    text = "to Lima"
    assert calls(slot("origin", text, "Lima", score=2), slot("target", text, "Lima")) == [{"target": ["Lima"]}]


def test_an_unlikely_span_is_not_taken():
    assert calls(slot("city", "to Lima", "Lima", score=-4)) == [{}]


def test_items_that_outscore_their_whole_are_taken_apart():
    items = slot("items", "tea and jam", "tea", "jam", score=3, many=True)
    items.candidates.insert(0, Candidate("tea and jam", 0, 11, 4))
    assert calls(items) == [{"items": ["tea", "jam"]}]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("para Lima, digo, Quito", ["Quito"]),
        ("para Lima... não, desculpa, para Quito", ["Quito"]),
        ("to Lima, no wait, Quito", ["Quito"]),
        ("para Lima, não para Quito", ["Lima"]),
        ("to Lima instead of Quito", ["Lima"]),
        ("para Lima e Quito", ["Lima", "Quito"]),
        ("para Lima, não esqueça, e também Quito", ["Lima", "Quito"]),
    ],
)
def test_a_value_taken_back_makes_no_call(text, kept):
    city = slot("city", text, "Lima", "Quito")
    city.candidates = corrected(city.candidates, text)
    assert calls(city) == [{"city": [one]} for one in kept]


def test_a_period_runs_forwards():
    command = Command.of("das 12h às 15h", "pt", NOW)
    start, end = (Requirement(name, name, "time") for name in ("inicio", "fim"))
    spans = [Span(4, 7, 2), Span(11, 14, 2)]
    slots = [Slot(start, span_candidates(start, [spans[0], Span(11, 14, 3)], command))]
    slots.append(Slot(end, span_candidates(end, spans, command)))
    assign(slots, [(start, end)])
    assert [one.taken[0].value for one in slots] == ["12:00:00", "15:00:00"]


@pytest.mark.parametrize(
    ("question", "said", "doubtful"),
    [("As 'City, State'", "Austin", True), ("As 'City, State'", "Austin, TX", False), ("ISO code", "euros", True)],
)
def test_text_in_another_form_than_the_one_asked_for_is_in_doubt(question, said, doubtful):
    [found] = span_candidates(Requirement("x", question), [Span(0, len(said), 5)], Command.of(said, "en", NOW))
    assert found.doubtful == doubtful


def test_a_value_said_once_is_shared():
    text = "Lima and Quito tomorrow"
    assert calls(slot("city", text, "Lima", "Quito"), slot("day", text, "tomorrow")) == [
        {"city": ["Lima"], "day": ["tomorrow"]},
        {"city": ["Quito"], "day": ["tomorrow"]},
    ]


@pytest.mark.parametrize("text", ["Lima monday and Quito friday", "Lima and Quito, monday and friday respectively"])
def test_repeated_values_pair_up_in_order(text):
    assert calls(slot("city", text, "Lima", "Quito"), slot("day", text, "monday", "friday")) == [
        {"city": ["Lima"], "day": ["monday"]},
        {"city": ["Quito"], "day": ["friday"]},
    ]


def test_list_items_stay_with_their_own_call():
    text = "Ana wants tea and jam, Bia wants rice"
    assert calls(slot("who", text, "Ana", "Bia"), slot("items", text, "tea", "jam", "rice", many=True)) == [
        {"who": ["Ana"], "items": ["tea", "jam"]},
        {"who": ["Bia"], "items": ["rice"]},
    ]


@pytest.mark.parametrize(
    ("question", "kind", "text", "said", "value"),
    [
        ("Qual o desconto?", "number", "com 5% de desconto", "5", 5),
        ("Qual a data inicial?", "date", "vendas do mês passado", "mês passado", "2026-02-01"),
        ("Qual a data final?", "date", "vendas do mês passado", "mês passado", "2026-02-28"),
        ("Qual a data inicial?", "date", "15 dias a partir de 10/07/2026", "10/07/2026", "2026-07-10"),
        ("Qual o fim do período?", "datetime", "vendas de ontem", "ontem", "2026-03-17T23:59:59-03:00"),
        ("Qual o nome?", "text", "chame Mariana já", "Maria", "Mariana"),
    ],
)
def test_a_span_becomes_the_value_that_was_asked_for(question, kind, text, said, value):
    span = Span(text.index(said), text.index(said) + len(said), 5)
    command = Command.of(text, "pt", NOW)
    assert span_candidates(Requirement("x", question, kind), [span], command)[0].value == value


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 5), st.floats(-6, 6)), max_size=5), max_size=4))
def test_no_span_ever_serves_two_requirements(offers):
    slots = [
        Slot(Requirement(str(n), ""), sorted((Candidate(a, a, a + b, s) for a, b, s in own), key=lambda c: -c.score))
        for n, own in enumerate(offers)
    ]
    calls(*slots)
    used = [at for one in slots for taken in one.taken for at in range(taken.start, taken.end)]
    assert len(used) == len(set(used))
    assert all(0 <= one.certainty <= 1 + 1e-9 for one in slots)
