"""Numbers with the unit or currency said beside them."""

from dataclasses import replace
from fractions import Fraction

from .arithmetic import apply
from .language import NumberWords
from .match import Match
from .numeral import Numeral
from .text import Text, either, pattern
from .units import CENT, CURRENCY_SIGNS, MONEY, dimension, ratio

# The unit left unsaid in "1h30", "3 reais e 50" and "1 metro e 80".
_SMALLER = {"hour": "minute", "minute": "second", MONEY: CENT, "m": "cm"}


def amounts(text: Text, words: NumberWords, numbers: list[Numeral]) -> list[Numeral]:
    found = _with_amount_words(text, words, [_with_unit(text, words, number) for number in numbers])
    found = [n for i, n in enumerate(found) if not i or n.start >= outer(found[i - 1])[1]]  # not the 2 of "m2"
    for _ in range(2):  # twice, for hours, minutes and seconds
        found = apply(_compound, text, words, found)
    found = [replace(n, value=n.value / 100, unit=MONEY) if n.unit == CENT else n for n in found]
    for at in range(len(found) - 2, -1, -1):  # "de 2 a 3 semanas"
        left, right = found[at : at + 2]
        if not left.unit and left.value < right.value and text.between(words.to, left.end, right.start):
            found[at] = replace(left, unit=right.unit if dimension(right.unit) != "money" else None)
    return found


def outer(amount: Numeral) -> tuple[int, int]:
    return amount.outer or (amount.start, amount.end)


def as_match(text: Text, amount: Numeral, span: tuple[int, int]) -> Match:
    value = int(amount.value) if amount.value.denominator == 1 else float(amount.value)
    return text.match(*span, value, unit=amount.unit, doubtful=amount.doubtful)


def _with_unit(text: Text, words: NumberWords, number: Numeral) -> Numeral:
    if number.form == "ordinal":
        return number
    start, end, unit = number.start, number.end, None
    if (sign := text.before(rf"{CURRENCY_SIGNS} ?", start)) and not _closes_amount(text, *sign.span()):
        start, unit = sign.start(), MONEY
    if named := text.after(words.unit, end):
        if not unit or words.units[named["unit"]] == MONEY:
            end, unit = named.end(), words.units[named["unit"]]
    elif (sign := text.after(rf" ?({CURRENCY_SIGNS} ?)", end)) and _closes_amount(text, *sign.span(1)):
        end, unit = sign.end() - sign[0].endswith(" "), MONEY
    if unit == MONEY and number.value < 1000 and text.before(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d\d0", number.end):
        number = replace(number, doubtful=True)  # "R$ 1,500" is likelier thousands written the foreign way
    return replace(number, unit=unit, outer=(start, end)) if unit else number


def _closes_amount(text: Text, start: int, end: int) -> bool:
    """Whether a currency sign belongs to the number before it, as in "10 € 30 cents" but not "item 2 R$ 30"."""
    return bool(text.before(r"\d ?", start) and text.after(r"(?!\d)|\d\d? cent", end))


def _with_amount_words(text: Text, words: NumberWords, numbers: list[Numeral]) -> list[Numeral]:
    """Adds "quinzena" and "semestre", times the number before them."""
    by_end = {number.end: number for number in numbers}
    for word in pattern(rf"(?<![a-z가-힣])({either(words.amounts)}){words.unit_end}").finditer(text.plain):
        size, unit = words.amounts[word[1]]
        count = by_end.get(word.start() - 1)
        if count and text.plain[count.end] == " " and not count.unit:
            if count.form != "ordinal":
                by_end[count.end] = replace(count, end=word.end(), value=count.value * size, unit=unit)
        else:
            by_end[word.end()] = Numeral(*word.span(), Fraction(size), "words", unit=unit)
    return sorted(by_end.values(), key=lambda number: number.start)


def _compound(text: Text, words: NumberWords, found: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    """ "uma hora e meia", "1h30", "2 anos e 3 meses", "3 reais e 50 centavos"."""
    big, small = found[at], found[at + 1] if at + 1 < len(found) else None
    if not big.unit:
        return None
    start, end = outer(big)
    if half := text.after(words.half, end):
        share, end, taken, doubtful = Fraction(1, 2), half.end(), 1 + bool(small and small.start < half.end()), False
    elif small and small.value >= 0 and (gap := text.between(f"{words.plus}|,? ?", end, outer(small)[0])):
        unit, doubtful = small.unit, False
        if not unit:
            spoken = (gap[0].strip() and text.after(r" ?(?:$|[^ a-z\d])", small.end)) or big.unit == "hour"
            if (gap[0] and not (spoken and "," not in gap[0])) or text.before(words.between, start):
                return None
            unit, doubtful = _SMALLER.get(big.unit), bool(gap[0]) and (big.unit != "hour" or len(gap[0]) < 3)
        elif dimension(unit) not in ("time", "money") or text.before(words.between, start):
            return None
        size = ratio(unit, big.unit) if unit and small.form != "ordinal" else None
        if size is None or size >= 1 or small.value * size >= 1:
            return None
        share, end, taken = small.value * size, outer(small)[1], 2
    else:
        return None
    value = big.value + (share if big.value >= 0 else -share)
    return replace(big, end=end, value=value, outer=(start, end), doubtful=big.doubtful or doubtful), taken
