"""Finds numbers, whole numbers and money."""

from dataclasses import replace

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.units import MONEY
from despachante.values.numbers.amounts import as_match, counts_something, outer
from despachante.values.reading import Reading

_LARGEST = 10**300  # beyond it, JSON readers overflow


def _amounts(reading: Reading) -> list[Numeral]:
    return [amount for amount in (*reading.amounts, *reading.composites) if abs(amount.value) < _LARGEST]


def find_numbers(reading: Reading, context: Context) -> list[Match]:
    return [as_match(reading.text, amount, (amount.start, amount.end)) for amount in _amounts(reading)]


def find_integers(reading: Reading, context: Context) -> list[Match]:
    return [match for match in find_numbers(reading, context) if isinstance(match.value, int)]


def find_money(reading: Reading, context: Context) -> list[Match]:
    plausible = (_as_money(reading, amount) for amount in _amounts(reading))
    return [as_match(reading.text, amount, outer(amount)) for amount in plausible if amount]


def _as_money(reading: Reading, amount: Numeral) -> Numeral | None:
    if amount.other and amount.other[1] == MONEY:
        return replace(amount, value=amount.other[0], unit=None, other=None, doubtful=True)
    if amount.form == "ordinal" or not (amount.currency or amount.unit in (None, MONEY)):
        return None
    if round(amount.value, 12) != amount.value:  # "um terço de 100"
        amount = replace(amount, value=round(amount.value, 2), doubtful=True)
    if amount.unit:
        return replace(amount, unit=MONEY)
    return replace(amount, doubtful=amount.doubtful or counts_something(reading.text, reading.language.numbers, amount))
