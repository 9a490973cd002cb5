"""Digits that are said or typed one by one: "quatro sete meia nove", "8 1 5 3"."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from despachante.languages.grammar.language import NumberWords
from despachante.languages.grammar.numeral import LONGEST, Numeral
from despachante.languages.grammar.text import Text, either, pattern

_FEWEST = 3  # lone digits in a row; two are more often two numbers
_SHORTEST_DOCUMENT = 7


@dataclass(frozen=True)
class Group:
    start: int
    end: int
    digits: str
    lone: bool  # said digit by digit, unlike "onze"
    typed: bool


def dictated_numbers(text: Text, words: NumberWords, numerals: list[Numeral]) -> Iterator[Numeral]:
    """Typed digits give a composite, since "1 2 3" may be a list."""
    lone = [group for group in _groups(text, words, numerals) if group.lone]
    for run in _runs(text, lone, r" |(?<!\d)-"):
        digits, start = "".join(group.digits for group in run), run[0].start
        if _FEWEST <= len(digits) <= LONGEST and not text.before(words.point, start):
            yield Numeral(start, run[-1].end, Fraction(int(digits)), "words", composite=any(g.typed for g in run))


def with_documents(text: Text, words: NumberWords, numerals: list[Numeral]) -> Text:
    """The text with each dictated document or phone number as plain digits."""
    edits = []
    for run in _runs(text, _groups(text, words, numerals), rf"[ -]|, |{words.digit_marks}"):
        if len(run) > 1 and text.between(", ", run[-2].end, run[-1].start):
            run.pop()  # a house number, or the next value
        digits, start, end = "".join(group.digits for group in run), run[0].start, run[-1].end
        is_list = text.plain.count(",", start, end) * 2 > len(run)
        if sum(len(g.digits) for g in run if g.lone) >= _FEWEST and len(digits) >= _SHORTEST_DOCUMENT and not is_list:
            edits.append((start, end, digits))
    return text.rewrite(edits)


def _groups(text: Text, words: NumberWords, numerals: list[Numeral]) -> list[Group]:
    groups, taken = [], set[int]()
    for found in pattern(words.dictated).finditer(text.plain):
        digits = "".join(words.digits[word] for word in pattern(either(words.digits)).findall(found[0]))
        groups.append(Group(*found.span(), digits, lone=True, typed=False))
        taken.update(range(*found.span()))
    for numeral in numerals:
        start, end = numeral.start, numeral.end
        written = text.plain[start:end]
        if start in taken or text.before(r"\d[/:]", start) or text.after(r"[/:]\d", end):
            continue
        if written.isascii() and written.isdigit():
            groups.append(Group(start, end, written, lone=len(written) == 1, typed=True))
        elif numeral.form == "words" and numeral.value.denominator == 1 and numeral.value < 1000:
            groups.append(Group(start, end, str(numeral.value), lone=numeral.value < 10, typed=False))
    return sorted(groups, key=lambda group: group.start)


def _runs(text: Text, groups: list[Group], gap: str) -> list[list[Group]]:
    runs: list[list[Group]] = []
    for group in groups:
        if runs and text.between(gap, runs[-1][-1].end, group.start):
            runs[-1].append(group)
        else:
            runs.append([group])
    return runs
