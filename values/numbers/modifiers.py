"""Amounts that are said as a calculation: "o dobro de 40", "um terço de 90", "200 mais 10%"."""

from dataclasses import replace
from fractions import Fraction

from despachante.languages.grammar.language import NumberWords, Operation
from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import Text
from despachante.languages.grammar.units import MONEY, dimension, ratio
from despachante.values.numbers.amounts import outer
from despachante.values.numbers.arithmetic import apply

_MOST_OPERANDS = 8


def modified(text: Text, words: NumberWords, amounts: list[Numeral]) -> list[Numeral]:
    """Replaces each amount that is multiplied or divided by words with the result."""
    for rule in (_share, _multiple, _share):  # "o dobro da metade de 40", "metade do dobro de 40"
        amounts = apply(rule, text, words, amounts)
    return amounts


def composites(text: Text, words: NumberWords, amounts: list[Numeral]) -> list[Numeral]:
    """The results of calculations whose operands may be values too, as for a tool that multiplies."""
    found, at = [], 0
    while at < len(amounts):
        whole, count = amounts[at], 1
        for right in amounts[at + 1 : at + _MOST_OPERANDS]:
            if not (result := _first_result(text, words.operations, whole, right)):
                break
            # Nothing says which operation of "2 mais 3 vezes 4" comes first.
            whole, count = replace(result, composite=True, doubtful=result.doubtful or count > 1), count + 1
        if count > 1:
            found.append(whole)
        at += count
    return found


def _multiple(text: Text, words: NumberWords, amounts: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    amount = amounts[at]
    if amount.form == "ordinal":
        return None
    (start, end), factor = outer(amount), Fraction(1)
    floor = outer(amounts[at - 1])[1] if at else 0
    for _ in range(_MOST_OPERANDS):
        if not (lead := text.before(words.multiple_before, start)) or lead.start() < floor:
            break
        start, factor = lead.start(), factor * words.multiples[lead["multiple"]]
    if tail := text.after(words.multiple_after, end):
        end, factor = tail.end(), factor * words.multiples[tail["multiple"]]
    if (start, end) == outer(amount):
        return None
    inside = at + 1 < len(amounts) and amounts[at + 1].start < end  # the "metade" of "pela metade"
    return _result(amount, start, end, amount.value * factor), 1 + inside


def _share(text: Text, words: NumberWords, amounts: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    result = at + 1 < len(amounts) and _first_result(text, words.shares, amounts[at], amounts[at + 1])
    return (result, 2) if result else None


def _first_result(text: Text, operations: tuple[Operation, ...], left: Numeral, right: Numeral) -> Numeral | None:
    if "ordinal" in (left.form, right.form):
        return None
    (start, gap_start), (gap_end, end) = outer(left), outer(right)
    for operation in operations:
        if not text.between(operation.gap, gap_start, gap_end) or text.before(operation.unless, start):
            continue
        if not (tail := text.after(operation.after, end)) or (operation.of_money and left.unit != MONEY):
            continue
        base, by = (right, left) if operation.swapped else (left, right)
        if computed := _compute(text, operation.name, base, by):
            doubtful = left.doubtful or right.doubtful or bool(text.before(operation.doubt, gap_end))
            value, like = computed
            return _result(replace(like, other=None), start, tail.end(), value, doubtful)
    return None


def _compute(text: Text, name: str, base: Numeral, by: Numeral) -> tuple[Fraction, Numeral] | None:
    """The value, and the operand whose unit it has."""
    percent = by.unit == "percent"
    if name == "percent":
        return (base.value * by.value / 100, base) if percent else None
    if name == "fraction":
        return (base.value * by.value, base) if _is_fraction(text, by, base) else None
    if name == "times":
        return None if base.unit and by.unit else (base.value * by.value, base if base.unit else by)
    if name == "over":
        return None if by.unit or not by.value else (base.value / by.value, base)
    sign = 1 if name == "plus" else -1
    if percent and base.unit != "percent":
        return base.value * (1 + sign * by.value / 100), base
    if base.currency and by.currency and base.currency != by.currency:
        return None
    size = ratio(by.unit, base.unit) if base.unit and by.unit else Fraction(1)
    if size is None or (base.unit != by.unit and "time" in (dimension(base.unit), dimension(by.unit)) and size == 1):
        return None  # "às 3 horas menos 10" is a time of day
    return base.value + sign * by.value * size, base if base.unit else by


def _is_fraction(text: Text, share: Numeral, base: Numeral) -> bool:
    written = text.plain[share.start : share.end]
    if share.unit or not 0 < share.value < 1 or (share.form == "digits" and written[-1].isdecimal()):
        return False
    dated = "/" in written and not base.unit and 1900 <= base.value < 2100  # "3/4 de 2025"
    return not dated


def _result(amount: Numeral, start: int, end: int, value: Fraction, doubtful: bool = False) -> Numeral:
    if amount.unit == MONEY and round(value, 2) != value:  # someone has to say where the odd cent goes
        value, doubtful = round(value, 2), True
    other = amount.other if amount.other and amount.value else None
    return replace(
        amount,
        start=start,
        end=end,
        outer=(start, end),
        value=value,
        form="words",
        other=other and (other[0] * value / amount.value, other[1]),
        doubtful=amount.doubtful or doubtful,
    )
