"""Words against names, with no model and no system."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.agents.calls import Record
from despachante.agents.linking.matching import best, picked
from despachante.agents.linking.references import name_in, parse
from despachante.agents.linking.words import content
from despachante.languages import CODES
from despachante.tools.entities import Entity

TICKET = Entity("chamado", "number", words=("chamado", "ticket", "티켓"))
NAMES = ["Paula Souza", "Paulo Souza", "Ar-condicionado pingando", "Erro 500 no Pix", "Erro 502 no Pix", "김민수"]
RECORDS = [Record("x", n, name, names=(name,), key=str(n)) for n, name in enumerate(NAMES, 2)]


@pytest.mark.parametrize(
    ("language", "said", "found", "guess"),
    [
        ("pt", "PAULA", ["Paula Souza"], False),
        ("pt", "souza", ["Paula Souza", "Paulo Souza"], False),
        ("pt", "Paula Sousa", ["Paula Souza"], True),
        ("pt", "o do ar condicionado", ["Ar-condicionado pingando"], False),
        ("pt", "erros 502", ["Erro 502 no Pix"], False),
        ("pt", "501", [], False),
        ("ko", "김민수님에게", ["김민수"], False),
    ],
)
def test_the_best_fits(language, said, found, guess):
    fits = best(content(said, language), RECORDS, language)
    assert ([one.record.label for one in fits], any(one.is_guess for one in fits)) == (found, guess)


@pytest.mark.parametrize(("said", "at"), [("2", 1), ("#2", 0), ("o último", 2), ("3º", 2), ("o paulo", 1)])
def test_an_answer_picks_by_place_number_or_name(said, at):
    assert picked(said, RECORDS[:3], "pt") == [RECORDS[at]]


@pytest.mark.parametrize(
    ("language", "said", "meaning"),
    [
        ("pt", "o penúltimo", {"positions": (-2,)}),
        ("pt", "os três últimos", {"positions": (-3, -2, -1)}),
        ("pt", "os chamados 3 a 5", {"numbers": ("3", "4", "5")}),
        ("pt", "suporte#12", {"numbers": ("12",)}),
        ("pt", "o do erro 500", {"numbers": (), "several": False}),
        ("pt", "meus chamados", {"own": True, "several": True, "words": ()}),
        ("pt", "nele", {"words": (), "several": False}),
        ("en", "the last two", {"positions": (-2, -1)}),
        ("en", "all tickets except the 2nd", {"several": True, "but": "the 2nd"}),
        ("ko", "마지막 거", {"positions": (-1,)}),
        ("ko", "12번 티켓을", {"numbers": ("12",)}),
    ],
)
def test_what_a_mention_says(language, said, meaning):
    assert {name: getattr(parse(said, TICKET, language), name) for name in meaning} == meaning


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aoº°#19٣ -.,çÃ번째İß", max_size=14) | st.text(max_size=14), st.sampled_from(CODES))
def test_any_text_is_a_mention_whose_name_is_part_of_it(text, language):
    text = unicodedata.normalize("NFC", text)
    assert name_in(text, TICKET, language) in text
    assert set(picked(text, RECORDS, language)) <= set(RECORDS)
