"""The kinds of value, and the search for each."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from . import identifiers
from .amounts import as_match, outer
from .dates import find_dates, find_months, find_years
from .datetimes import find_datetimes
from .languages import language_of
from .match import Context, Match
from .numeral import Numeral
from .reading import Reading
from .standards import find_countries, find_currencies, find_languages
from .states import find_states
from .text import Text, pattern
from .times import find_times
from .units import MONEY

Finder = Callable[[Reading, Context], list[Match]]
_LARGEST = 10**300  # beyond it, JSON readers overflow


def _numbers(reading: Reading, context: Context) -> list[Match]:
    return [as_match(reading.text, a, (a.start, a.end)) for a in reading.amounts if abs(a.value) < _LARGEST]


def _integers(reading: Reading, context: Context) -> list[Match]:
    return [match for match in _numbers(reading, context) if isinstance(match.value, int)]


def _money(reading: Reading, context: Context) -> list[Match]:
    plausible = filter(None, map(_as_money, reading.amounts))
    return [as_match(reading.text, amount, outer(amount)) for amount in plausible if abs(amount.value) < _LARGEST]


def _as_money(amount: Numeral) -> Numeral | None:
    if amount.other and amount.other[1] == MONEY:
        return replace(amount, value=amount.other[0], unit=None, other=None, doubtful=True)
    if amount.currency:
        return replace(amount, unit=MONEY)
    return amount if amount.unit in (None, MONEY) and amount.form != "ordinal" else None


def _in_any_language(finder: Callable[[Text], list[Match]]) -> Finder:
    return lambda reading, context: finder(reading.text)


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
    "phone": _in_any_language(identifiers.find_phones),
    "cpf": _in_any_language(identifiers.find_cpfs),
    "cnpj": _in_any_language(identifiers.find_cnpjs),
    "cep": _in_any_language(identifiers.find_ceps),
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
