"""The models were trained with their `tokenizer.json`, so that is the reference."""

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.models.inputs.tokenizer import END, FILE, START, UNKNOWN, WORDS_AND_MARKS, load_tokenizer
from despachante.settings import READER
from despachante.training.pieces import rows

WORDS = ["relatório", "R$", "1.234,56", "14h30", "d'água", "서울의", "a@b.com", "(nº", "12/05)", "😀", "ﬁm", "\n", "\t"]
TEXTS = st.lists(st.sampled_from([*WORDS, " ", " ", " ", ", "]), max_size=12).map("".join)


@pytest.fixture(scope="module")
def ours(hub_embedder):
    return load_tokenizer(hub_embedder)


@pytest.fixture(scope="module")
def reference(hub_embedder):
    return tokenizers.Tokenizer.from_file(str(hub_embedder / "tokenizer.json"))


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


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS | st.text(max_size=30))
def test_a_sentence_has_the_ids_of_its_tokens(ours, text):
    assert ours.sentence(text, 64) == [START, *ours.encode(text)[0][:64], END]


def test_a_mark_is_a_token_of_its_own(ours):
    assert ours.encode("2023.", WORDS_AND_MARKS)[1][-1] == (4, 5)


def test_a_typed_special_token_is_text(ours):
    assert not {START, END} & {*ours.encode("<s> oi </s>")[0]}


@pytest.mark.parametrize(
    "text",
    [
        "Transfira R$ 1.234,56 para a conta-poupança do João até às 14h30",
        "Could you reschedule tomorrow's appointment with the dentist?",
        "내일 오후 세 시에 회의실을 예약해 주세요",
        "¿Puedes cancelar el pedido que hice ayer por la mañana?",
    ],
)
def test_the_included_vocabulary_cuts_ordinary_text_as_the_whole_one_does(ours, text):
    assert load_tokenizer(READER).encode(text, WORDS_AND_MARKS)[1] == ours.encode(text, WORDS_AND_MARKS)[1]


def test_the_included_vocabulary_spells_any_name():
    assert UNKNOWN not in load_tokenizer(READER).encode("Łukasz Nguyễn Дмитрий 田中 محمد Ελένη Şebnem Þór")[0]


def test_a_shorter_vocabulary_finds_its_rows_in_the_whole_table(ours, hub_embedder):
    whole = (hub_embedder / FILE).read_bytes()
    text, kept = "Cancele o pedido 81, 주문을 취소해 ☃", rows(whole, (READER / FILE).read_bytes())
    assert [kept[number] for number in load_tokenizer(READER).sentence(text, 64)] == ours.sentence(text, 64)
