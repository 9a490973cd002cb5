import json
import time
import timeit
import unicodedata
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.values import KINDS, Context, find, fold

NOW = datetime.fromisoformat("2026-03-18T10:00:00-03:00")
LANGUAGES = ("pt", "en", "ko")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)

FRAGMENTS = (
    "0 1 2 12 31 99 2026 0000 9999999999 1e999 9^99 1,5 1.234 / - : . , % R$ [ ] º ½ h e de a às dia mil milhões meia "
    "zero vírgula sobre avos março sexta último útil trimestre anos horas dias atrás daqui fim natal amanhã and point "
    "half third of may next week ago pm to 만 억 일 십 점 분의 시 월 년 후 부터 영 첫째 주 \u0301 \u200b "
    "dobro metade vezes mais menos neg reais antes depois anterior véspera penúltimo meia-noite "
    "dezembo K twice oh 의 배 전"
)
soups = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS.split()), st.sampled_from(["", " ", " "])).map("".join), max_size=9
)
texts = st.one_of(soups.map("".join), st.text(max_size=30))


@quick
@given(texts, st.sampled_from(LANGUAGES), st.sampled_from(["future", "past", "nearest"]))
def test_any_text_gives_sorted_json_values_with_true_offsets(text, language, prefer):
    for kind in KINDS:
        matches = find(kind, text, Context(language, NOW, prefer))
        assert [m.start for m in matches] == sorted(m.start for m in matches)
        for match in matches:
            assert match.text == text[match.start : match.end] != ""
            assert (match.value is None) == (match.problem is not None)
            json.dumps([match.value, match.last], allow_nan=False)


@quick
@given(texts)
def test_fold_keeps_the_length(text):
    assert len(fold(text)) == len(text)


def test_fold_drops_case_and_accents_only():
    assert fold("AÇÃO 서울") == "acao 서울"
    assert fold(unicodedata.normalize("NFD", "São João")).split() == ["sao", "joao"]


def test_offsets_count_the_text_as_given():
    text = unicodedata.normalize("NFD", "🙂 AÇÃO  até TRÊS de MARÇO")
    [match] = find("date", text, Context("pt", NOW))
    assert (unicodedata.normalize("NFC", text[match.start :]), match.end) == ("TRÊS de MARÇO", len(text))


@quick
@given(st.integers(0, 10**12))
def test_money_reads_back(cents):
    english = f"{cents // 100:,}.{cents % 100:02}"
    for language, text in (("en", f"${english}"), ("pt", "R$ " + english.translate(str.maketrans(",.", ".,")))):
        assert [m.value for m in find("money", text, Context(language, NOW))] == [cents / 100]


@quick
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_dates_read_back(day):
    written = {"pt": f"{day:%d/%m/%Y}", "en": f"{day:%m/%d/%Y}", "ko": f"{day.year}년 {day.month}월 {day.day}일에"}
    for language, text in written.items():
        assert [(m.value, m.doubtful) for m in find("date", text, Context(language, NOW))] == [(str(day), False)]


@quick
@given(st.integers(0, 1439), st.integers(1, 600))
def test_an_offset_moves_a_time_across_midnight_too(minute, before):
    anchor = NOW.replace(hour=0) + timedelta(days=1, minutes=minute)
    written = {
        "pt": f"amanhã, {before} minutos antes das {anchor:%H:%M}",
        "en": f"tomorrow, {before} minutes before {anchor:%I:%M %p}",
    }
    for language, text in written.items():
        [match] = find("datetime", text, Context(language, NOW))
        assert match.value == (anchor - timedelta(minutes=before)).isoformat()


@quick
@given(st.text("0123456789", min_size=8, max_size=8))
def test_dictated_digits_read_back(digits):
    names = {
        "pt": "zero um dois três quatro cinco meia sete oito nove",
        "en": "oh one two three four five six seven eight nine",
        "ko": "공 일 이 삼 사 오 육 칠 팔 구",
    }
    for language, words in names.items():
        text, context = " ".join(words.split()[int(digit)] for digit in digits), Context(language, NOW)
        assert [m.value for m in find("cep", text, context)] == [digits]
        assert [m.value for m in find("integer", text, context)] == [int(digits)]


@pytest.mark.parametrize(
    "piece",
    ["9", "1,", "1 ", "mil ", "dia 1 a ", "a.", "(", "일", "1h", "\u0301", "1 mais ", "o dobro de ", "1h antes das "],
)
def test_long_repetitive_text_is_read_in_linear_time(piece):
    def read(size):
        for kind in KINDS:
            find(kind, piece * (size // len(piece)), Context("ko" if piece == "일" else "pt", NOW))

    def seconds(size):
        """Of this thread alone, and with no garbage collection. Backtracking can't be counted in any other way."""
        return timeit.timeit(lambda: read(size), timer=time.thread_time, number=1)

    read(50)  # compiles the patterns
    assert any(seconds(4000) < 24 * seconds(500) + 0.2 for _ in range(5))  # quadratic would be 64 times, every time


def test_an_unknown_kind_names_the_known_ones():
    with pytest.raises(ValueError, match="cnpj"):
        find("colour", "azul", Context("pt", NOW))
