"""The models were trained with their `tokenizer.json`, so that is the reference."""

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.models.files.hub import locate, source
from despachante.models.inputs.tokenizer import END, START, WORDS_AND_MARKS, load_tokenizer
from despachante.settings import EMBEDDER

WORDS = ["relatório", "R$", "1.234,56", "14h30", "d'água", "서울의", "a@b.com", "(nº", "12/05)", "😀", "ﬁm", "\n", "\t"]
TEXTS = st.lists(st.sampled_from([*WORDS, " ", " ", " ", ", "]), max_size=12).map("".join)


@pytest.fixture(scope="module")
def ours():
    return load_tokenizer(locate(source(EMBEDDER)))


@pytest.fixture(scope="module")
def reference():
    return tokenizers.Tokenizer.from_file(str(locate(source(EMBEDDER)) / "tokenizer.json"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS)
def test_ids_and_offsets_are_those_of_the_reference(ours, reference, text):
    expected = reference.encode(text, add_special_tokens=False)
    assert ours.encode(text) == (expected.ids, expected.offsets)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=30))
def test_any_text_gives_tokens_that_lie_in_it_in_order(ours, text):
    _, offsets = ours.encode(text, WORDS_AND_MARKS)
    assert all(0 <= start < end <= len(text) for start, end in offsets)
    assert offsets == sorted(offsets)


def test_a_mark_is_a_token_of_its_own(ours):
    assert ours.encode("2023.", WORDS_AND_MARKS)[1][-1] == (4, 5)


def test_a_typed_special_token_is_text(ours):
    assert not {START, END} & {*ours.encode("<s> oi </s>")[0]}
