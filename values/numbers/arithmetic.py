"""Joins neighbouring numerals into one number: decimals, fractions, multiples and signs."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from despachante.languages.grammar.language import NumberWords
from despachante.languages.grammar.numeral import LONGEST, Numeral
from despachante.languages.grammar.text import Text
from despachante.languages.grammar.units import CURRENCY_SIGNS

# A rule looks at the numerals from an index on, and returns their joint reading and how many it took.
Rule = Callable[[Text, NumberWords, list[Numeral], int], tuple[Numeral, int] | None]
_HALF = Fraction(1, 2)
_CARDINAL = ("digits", "words", "scale")


def numbers(text: Text, words: NumberWords, numerals: list[Numeral]) -> list[Numeral]:
    for rule in (_decimal, _fraction, _mixed, _multiple, _mixed):
        numerals = apply(rule, text, words, numerals)
    # "thirds" without a numerator is no number, but "half" is
    numerals = [n for n in numerals if n.form != "part" or n.value == _HALF]
    return _signed(text, words, _suspect(text, words, numerals))


def apply(rule: Rule, text: Text, words: NumberWords, numerals: list[Numeral]) -> list[Numeral]:
    joined, at = [], 0
    while at < len(numerals):
        numeral, taken = rule(text, words, numerals, at) or (numerals[at], 1)
        if taken > 1 and any(n.doubtful for n in numerals[at : at + taken]):
            numeral = replace(numeral, doubtful=True)
        joined.append(numeral)
        at += taken
    return joined


def _decimal(text: Text, words: NumberWords, numerals: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    """ "dois vírgula zero cinco", "two point five million", "point five"."""
    first, rest = numerals[at], numerals[at + 1 : at + LONGEST]
    if rest and first.form in _CARDINAL and text.between(words.point, first.end, rest[0].start):
        whole, start, taken = first.value, first.start, 1
    elif point := text.before(words.point, first.start):
        if not text.between(" ?", 0, point.start()):  # "bullet point five", or "is point five"?
            return replace(first, doubtful=first.doubtful or first.form == "words"), 1
        whole, start, taken, rest = Fraction(0), point.start(), 0, [first, *rest]
    else:
        return None
    decimals, last = "", rest[0]
    for numeral in rest:
        if numeral.form not in _CARDINAL or numeral.value.denominator > 1:
            break
        if decimals and (last.scale >= 1000 or not text.between(" ?", last.end, numeral.start)):
            break
        written = text.plain[numeral.start : numeral.end]
        scale = numeral.scale if numeral.scale >= 1000 else 1
        decimals += written if written.isascii() and written.isdigit() else str(int(numeral.value / scale))
        last, taken = numeral, taken + 1
    if not decimals or len(decimals) > LONGEST:
        return None
    value = (whole + Fraction(f"0.{decimals}")) * (last.scale if last.scale >= 1000 else 1)
    return Numeral(start, last.end, value, "words"), taken


def _fraction(text: Text, words: NumberWords, numerals: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    if at + 1 == len(numerals):
        return None
    top, bottom = numerals[at : at + 2]
    if top.form not in _CARDINAL:
        return None
    value, end, near = None, bottom.end, text.between("[ -]", top.end, bottom.start)
    if bottom.form == "part":
        value = top.value * bottom.value if near and _is_denominator(text, words, numerals, at) else None
    elif bottom.form == "ordinal":
        if near and top.value == 1 and bottom.value > 2 and _is_denominator(text, words, numerals, at):
            value = 1 / bottom.value
    elif top.value and text.between(words.under, top.end, bottom.start):
        value = bottom.value / top.value
    elif not bottom.value:
        return None
    elif near and (nths := text.after(words.nths, end)):
        value, end = top.value / bottom.value, nths.end()
    elif text.between(words.over, top.end, bottom.start) or _is_slashed(text, top, bottom):
        value = top.value / bottom.value
    return None if value is None else (Numeral(top.start, end, value, "words"), 2)


def _is_denominator(text: Text, words: NumberWords, numerals: list[Numeral], at: int) -> bool:
    """ "dois quartos" are usually rooms, and "a third" is often the one after the second."""
    top, bottom = numerals[at : at + 2]
    if bottom.form == "part" and bottom.value != Fraction(1, 4):
        return True
    if at and text.between(words.plus, numerals[at - 1].end, top.start) and text.after(r"\W*$", bottom.end):
        return True
    scaled = at + 2 < len(numerals) and text.between(
        rf"{words.times}(?:{CURRENCY_SIGNS} ?)?", bottom.end, numerals[at + 2].start
    )
    alone = not at and top.start < 12 and text.is_all(top.start, bottom.end)
    return bool(scaled or alone or text.after(f"{words.unit}|{words.of_whole}", bottom.end))


def _is_slashed(text: Text, top: Numeral, bottom: Numeral) -> bool:
    """3/4 is a fraction; 03/04, 3/4/26, 3/2026 and 120/80 are pairs."""
    if not text.between("/", top.end, bottom.start) or text.before("/", top.start) or text.after(r"/\d", bottom.end):
        return False
    if "0" in (text.plain[top.start], text.plain[bottom.start]) or 1900 <= bottom.value < 2100:
        return False
    return top.value < bottom.value or text.is_all(top.start - bool(text.before("-", top.start)), bottom.end)


def _mixed(text: Text, words: NumberWords, numerals: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    """ "dois e meio", "1 1/2", "um milhão e meio"."""
    if at + 1 == len(numerals):
        return None
    whole, part = numerals[at : at + 2]
    if whole.form not in _CARDINAL or whole.value.denominator > 1 or not 0 < part.value < 1:
        return None
    written = text.plain[part.start : part.end]
    if (written[-1] in "0123456789" and "/" not in written) or (part.form == "part" and part.value != _HALF):
        return None
    gap = words.plus if written[-1].isalpha() else f"{words.plus}| ?"
    if not text.between(gap, whole.end, part.start) or text.before(words.between, whole.start):
        return None
    scale = whole.scale if part.value == _HALF and whole.scale != 100 else 1
    return Numeral(whole.start, part.end, whole.value + part.value * scale, "words"), 2


def _multiple(text: Text, words: NumberWords, numerals: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    """ "meia dúzia", "two and a half million", "half a million", "half an hour"."""
    if at + 1 == len(numerals):
        return None
    factor, base = numerals[at : at + 2]
    if factor.form == "ordinal" or not text.between(rf"{words.times}| ?{CURRENCY_SIGNS} ", factor.end, base.start):
        return None
    one = base.form == "words" and base.value == base.scale and factor.value < 1
    if one and at + 2 < len(numerals) and (group := _multiple(text, words, numerals[at + 1 : at + 3], 0)):
        return replace(group[0], start=factor.start, value=factor.value * group[0].value), 3
    if one or (base.form == "scale" and factor.scale <= max(base.scale - 1, 1000 * (base.scale < 100))):
        return Numeral(factor.start, base.end, factor.value * base.value, "words", base.scale), 2
    return None


def _suspect(text: Text, words: NumberWords, numerals: list[Numeral]) -> list[Numeral]:
    """Marks numerals that may be parts of one number that wasn't understood."""
    numerals = [replace(n, doubtful=True) if text.after(f"{words.nths}|[²³]", n.end) else n for n in numerals]
    for at in range(len(numerals) - 1):
        left, right = numerals[at : at + 2]
        ranged = text.between(words.to, left.end, right.start)
        if ranged and left.scale == 1 and right.scale >= 1000 and 0 < left.value < right.value / right.scale:
            numerals[at] = replace(left, value=left.value * right.scale, doubtful=True)  # "de 2 a 3 mil"
        elif {left.form, right.form} <= {"words", "scale", "part"} and not text.before(words.between, left.start):
            added = right.value >= 10 and text.between(words.plus, left.end, right.start)  # "dez e cinquenta"
            if added or text.between("[ -]?", left.end, right.start):
                numerals[at : at + 2] = replace(left, doubtful=True), replace(right, doubtful=True)
    return numerals


def _signed(text: Text, words: NumberWords, numerals: list[Numeral]) -> list[Numeral]:
    # A hyphen is a sign only where it joins nothing: not in "10-20" or "PED-7".
    sign = rf"(?:(?<![^ \n(\[{{=:,;$€£₩])-|^- |{words.minus})(?:{CURRENCY_SIGNS} ?)?"
    signed: list[Numeral] = []
    for numeral in numerals:
        minus = text.before(sign, numeral.start)
        subtracts = minus and signed and minus[0][0] != "-" and text.between(" ?", signed[-1].end, minus.start())
        if minus and not subtracts and numeral.form != "ordinal":
            numeral = replace(numeral, start=minus.start(), value=-numeral.value)
        signed.append(numeral)
    return signed
