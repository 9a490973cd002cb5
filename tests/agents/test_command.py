import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.agents.command import Command, CommandError
from despachante.agents.dialogue.fragments import plain_word


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (" \n\u200b", "empty"), ("a" * 8001, "8,000")])
def test_a_command_that_cannot_be_read_is_refused(text, cause):
    with pytest.raises(CommandError, match=cause):
        Command.of(text, "pt", datetime.now(UTC))


@settings(derandomize=True, max_examples=80)
@given(st.lists(st.sampled_from(["São", "ação", "서울", "👩‍💻", "12", "x"]), min_size=1, max_size=6), st.data())
def test_evidence_counts_code_points_of_the_command_as_sent(words, data):
    sent = unicodedata.normalize("NFD", " ".join(words))
    at = data.draw(st.integers(0, len(words) - 1))
    start = len(" ".join([*words[:at], ""]))
    evidence = Command.of(sent, "pt", datetime.now(UTC)).evidence(start, start + len(words[at]))
    assert sent[evidence.start : evidence.end] == evidence.text == unicodedata.normalize("NFD", words[at])


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("Sim!", "yes"),
        ("pode, por favor", "yes"),
        ("네", "yes"),
        ("NÃO", "no"),
        ("não, cancela", "cancel"),
        ("não pode", None),
        ("sim, mas em maio", None),
        ("sim?", None),
        ("obrigado", None),
        ("cancela o pedido 7", None),
    ],
)
def test_only_a_plain_yes_is_a_yes(message, word):
    assert plain_word(message) == word
