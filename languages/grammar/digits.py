"""Numbers written in digits, with either decimal mark."""

import re
from collections.abc import Iterator
from fractions import Fraction

from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import NEVER, Text, pattern

_RUN = pattern(r"(?:(?<![\w.,)\]%가-힣])\.)?\d+(?:[.,]\d+)*")
_GROUPS = r"(?: \d{3}(?!\d)){1,6}(?P<decimals>[.,]\d+)?(?![\d/-]|[.,]\d)"
_EXPONENT = r"(?:e| ?[x\xd7*] ?10 ?(?:\^|\*\*) ?)(?P<exponent>[+-]?\d{1,3})(?![\da-z])"
_POWER = r"\^(?P<exponent>[+-]?\d{1,2})(?![\d]|[.,]\d)"
_BRACKETS = pattern(r"\[[^\[\]]*\]|\{[^{}]*\}|\([^()]*\)")
_LAKHS = r"[1-9]\d?(?:,\d\d){1,3},\d{3}(?=\.\d)"  # 12,34,567.89; without decimals it could be a list
_LONGEST = 100  # digits; more is not a quantity
_LARGEST = Fraction(10) ** 200


def literals(text: Text, decimal: str, last_item: str) -> Iterator[Numeral]:
    """Every number in digits. `decimal` settles only what could be read both ways, like 1.234."""
    listed = _listed(text, decimal)
    done = 0
    for run in _RUN.finditer(text.plain):
        start, end = run.span()
        if start < done or (end - start > _LONGEST and "," not in run[0]):
            continue
        end = _spaced_end(text, run)
        written = text.plain[start:end].replace(" ", "")
        value = None if start in listed and "," in written else _read(written, decimal)
        if value is None or (decimal == "." and _is_in_a_list(text, run, last_item)):
            yield from _items(run)
            continue
        # "3,4" in English is a decimal written the other way, or a list
        doubtful = decimal == "." and bool(pattern(r"\d+,\d+").fullmatch(written)) and value.denominator > 1
        if raised := text.after(_EXPONENT, end):
            value, end = value * Fraction(10) ** int(raised["exponent"]), raised.end()
        elif value and (raised := text.after(_POWER, end)):
            value, end = value ** int(raised["exponent"]), raised.end()
        done = end
        if value < _LARGEST:
            yield Numeral(start, end, value, doubtful=doubtful and not text.is_all(start, end))


def _read(written: str, decimal: str) -> Fraction | None:
    if len(written) > _LONGEST:
        return None
    if written.isdigit():
        return Fraction(int(written))
    for mark in (decimal, "." if decimal == "," else ","):
        group = "." if mark == "," else ","
        if pattern(
            rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|{_LAKHS if mark == '.' else NEVER})(?:[{mark}]\d+)?"
        ).fullmatch(written):
            return Fraction(written.replace(group, "").replace(mark, "."))
    return None


def _spaced_end(text: Text, run: re.Match[str]) -> int:
    """The end of "1 234 567". A single group, as in "sala 2 150", needs a further sign of being one number."""
    if len(run[0]) > 3 or not run[0].isdigit() or run[0][0] == "0" or not (groups := text.after(_GROUPS, run.end())):
        return run.end()
    sure = groups["decimals"] or groups[0].count(" ") > 1 or " 0" in groups[0]
    sure = sure or text.is_all(run.start(), groups.end()) or text.before(r"[$€£] ?", run.start())
    return groups.end() if sure and not text.before(r"\d[ /:-]", run.start()) else run.end()


def _listed(text: Text, decimal: str) -> set[int]:
    """Positions inside brackets where commas separate items."""
    inside: set[int] = set()
    for brackets in _BRACKETS.finditer(text.plain):
        body = brackets[0]
        numeric = pattern(r"[-\d.,]+").fullmatch(body[1:-1])
        aside = body[0] == "(" and (decimal == "," or not numeric or pattern(r",\d{3}\b").search(body))
        if not aside and ", " not in body and ";" not in body and "$" not in body:
            inside.update(range(*brackets.span()))
    return inside


def _is_in_a_list(text: Text, run: re.Match[str], last_item: str) -> bool:
    """Where a comma is no decimal mark, "5,10 and 15" lacks a space. In "2,5 and 3,5" both are written that way."""
    if not pattern(r"\d+,[1-9](?:\d?|\d{3,})").fullmatch(run[0]):
        return False
    gap = rf"(?:,? (?:{last_item}) |, )"
    return bool(text.after(rf"{gap}\d+(?![.,]?\d)", run.end()) or text.before(rf"(?<![\d.,])\d+{gap}", run.start()))


def _items(run: re.Match[str]) -> Iterator[Numeral]:
    """The parts of a run that is no single number: a list, or else a version, a date or a typing slip."""
    is_list = all(item.count(".") <= 1 for item in run[0].split(",")) and not pattern(r",0\d").search(run[0])
    for item in pattern(r"[\d.]+" if is_list else r"\d+").finditer(run.string, *run.span()):
        if len(item[0]) <= _LONGEST:
            yield Numeral(*item.span(), Fraction(item[0]), doubtful=not is_list)
