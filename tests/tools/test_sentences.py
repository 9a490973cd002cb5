import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.errors import CatalogError
from despachante.tools.sentence import MOST_LINES, check_template, fill

REPLY = {
    "main": {"temp": 21.5, "low": 18.0},
    "name": "Recife",
    "tags": ["a", "b"],
    "hits": [{"t": "x"}, {}, {"t": "y"}],
}


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("Em {city} faz {main.temp} °C", "Em recife faz 21,5 °C"),
        ("It is {main.temp} in {name}, down to {main.low}", "It is 21.5 in Recife, down to 18"),
        ("{name} / {arguments.name}", "Recife / asked"),
        ("{tags} {tags[-1]} {{literal}}", "a, b b {literal}"),
        ("Found:\n- {hits[*].t}", "Found:\n- x\n- y"),
        ("{absent}", None),
        ("{main}", None),
        ("{tags[5]}", None),
        ("{name.__class__}", None),
        ("Found:\n- {absent[*]}", None),
    ],
)
def test_filling(template, sentence):
    assert fill(template, REPLY, {"city": "recife", "name": "asked"}) == sentence


def test_replies_that_are_no_object():
    assert fill("{reply}", 12.0, {}) == "12"
    assert len(fill("{[*]}", list(range(99)), {}).splitlines()) == MOST_LINES


@pytest.mark.parametrize("template", ["{", "a}", "{}", "{a:>9}", "{a!r}", "{a b}"])
def test_a_stray_brace_is_refused(template):
    with pytest.raises(CatalogError, match="brace"):
        check_template(template)


def test_a_sentence_names_no_variable(load):
    [tool] = load("c.yaml", 'tools: [{name: t, description: d, sentence: "US${price}"}]', price="secret").tools
    assert fill(tool.sentence, {"price": 3}, {}) == "US$3"


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("{}ab \n\r\x1b\x85é")))
def test_a_value_stays_text_on_its_line(value):
    sentence = fill("<{a}>", {"a": value, "b": "LEAK"}, {})
    assert sentence.isprintable()
    assert sentence.replace(" ", "") == f"<{''.join(letter for letter in value if letter in '{}abé')}>"
