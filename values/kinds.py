"""The kinds of value, and the search for each."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from despachante.languages import language_of
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import Text, pattern
from despachante.languages.grammar.units import MONEY
from despachante.values.documents import identifiers
from despachante.values.documents.standards import find_countries, find_currencies, find_languages
from despachante.values.documents.states import find_states
from despachante.values.numbers.amounts import as_match, counts_something, outer
from despachante.values.reading import Reading
from despachante.values.time.dates import find_dates, find_months, find_years
from despachante.values.time.datetimes import find_datetimes
from despachante.values.time.times import find_times

Finder = Callable[[Reading, Context], list[Match]]
_LARGEST = 10**300  # beyond it, JSON readers overflow


def _amounts(reading: Reading) -> list[Numeral]:
    return [amount for amount in (*reading.amounts, *reading.composites) if abs(amount.value) < _LARGEST]


def _numbers(reading: Reading, context: Context) -> list[Match]:
    return [as_match(reading.text, amount, (amount.start, amount.end)) for amount in _amounts(reading)]


def _integers(reading: Reading, context: Context) -> list[Match]:
    return [match for match in _numbers(reading, context) if isinstance(match.value, int)]


def _money(reading: Reading, context: Context) -> list[Match]:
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


def _in_any_language(finder: Callable[[Text], list[Match]]) -> Finder:
    return lambda reading, context: finder(reading.text)


def _typed_or_dictated(finder: Callable[[Text], list[Match]]) -> Finder:
    return lambda reading, context: finder(reading.documents)


_FINDERS: dict[str, Finder] = {
    "number": _numbers,
    "integer": _integers,
    "money": _money,
    "date": find_dates,
    "time": find_times,
    "datetime": find_datetimes,
    "month": find_months,
    "year": find_years,
    "email": _in_any_language(identifiers.find_emails),
    "phone": _typed_or_dictated(identifiers.find_phones),
    "cpf": _typed_or_dictated(identifiers.find_cpfs),
    "cnpj": _typed_or_dictated(identifiers.find_cnpjs),
    "cep": _typed_or_dictated(identifiers.find_ceps),
    "uf": _in_any_language(find_states),
    "country": find_countries,
    "language": find_languages,
    "currency": find_currencies,
}
KINDS = tuple(_FINDERS)


def find(kind: str, text: str, context: Context) -> list[Match]:
    """Every plausible value of a kind in the text, sorted by start."""
    if kind not in _FINDERS:
        raise ValueError(f"Unknown kind of value {kind!r}. Use one of: {', '.join(KINDS)}.")
    return sorted(_FINDERS[kind](_reading(text, context.language), context), key=lambda match: match.start)


@lru_cache(maxsize=8)  # one command is searched once for each requirement
def _reading(text: str, language: str) -> Reading:
    folded = Text.of(text)
    if (
        language.startswith("ko")
        and pattern("[a-z]{3}").search(folded.plain)
        and not pattern("[가-힣]").search(folded.plain)
    ):
        language = "en"  # an English reply in a Korean conversation
    return Reading(folded, language_of(language))
