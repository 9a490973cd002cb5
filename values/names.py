"""Countries, languages, currencies and units: from a name to its code. Babel's tables are read on first use."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Literal

from babel import Locale
from babel.core import get_global
from babel.numbers import get_currency_name

from despachante.languages import LANGUAGES
from despachante.languages.grammar.language import NameWords
from despachante.languages.grammar.text import SYLLABLES, Text, fold, pattern
from despachante.languages.grammar.units import CURRENCY_SIGNS, MONEY, UNITS, currency_of_sign

Standard = Literal["country", "language", "currency"]
_LONGEST = 48  # characters in a name
# CLDR lists these regions, and ISO 3166 has no such country.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
# Clear after "unit:", though not after a number in a command.
_SHORT = {"k": "kelvin", "c": "celsius", "f": "fahrenheit", "d": "day", "in": "inch", "t": "tonne", "pct": "percent"}


@cache
def codes(standard: Standard) -> frozenset[str]:
    """The codes in use today."""
    if standard == "currency":
        history = (entry for entries in get_global("territory_currencies").values() for entry in entries)
        return frozenset(code for code, _, until, tender in history if tender and not until)
    listed = Locale("en").territories if standard == "country" else Locale("en").languages
    return frozenset(code for code in map(str, listed) if len(code) == 2) - _NOT_COUNTRIES


@cache
def names(standard: Standard, words: NameWords) -> Mapping[str, str]:
    """Each folded name in one language, with its code. An everyday name wins over Babel's."""
    official = {key: code for name, code in _official(standard, words) for key in _spellings(name)}
    return official | dict(words.everyday[standard])


def name_at(text: Text, at: int, standard: Standard, words: NameWords) -> tuple[str, int] | None:
    """The longest name that starts here, and its end."""
    known, ahead = names(standard, words), text.plain[at : at + _LONGEST].replace("-", " ")
    for size in range(len(ahead), 0, -1):
        if ahead[:size] in known and text.after(words.end, at + size):
            return ahead[:size], at + size
    return None


def unit_named(text: str) -> str | None:
    """One of `UNITS`, or a currency's ISO code. None for an unknown name, or one that several currencies share."""
    name = Text.of(text.replace("_", " ")).plain.strip()
    if name in UNITS or name in _SHORT:
        return _SHORT.get(name, name)
    for language in LANGUAGES.values():
        unit = language.numbers.units.get(name) or language.names.units.get(name)
        if unit and unit != MONEY:
            return unit
    if name.upper() in codes("currency"):
        return name.upper()
    if pattern(CURRENCY_SIGNS).fullmatch(name):
        return None if name in ("$", "¥") else currency_of_sign(name, "USD")
    for words in (language.names for language in LANGUAGES.values()):
        if code := names("currency", words).get(name.replace("-", " ")):
            return None if name in words.ambiguous else code
    return None


def _official(standard: Standard, words: NameWords) -> Iterator[tuple[str, str]]:
    locale = Locale(words.locale)
    listed = {"country": locale.territories, "language": locale.languages, "currency": locale.currencies}[standard]
    for code in sorted(codes(standard) & listed.keys()):
        yield listed[code], code
        if standard == "currency":
            yield from ((get_currency_name(code, count, locale), code) for count in (1, 2))


def _spellings(name: str) -> Iterable[str]:
    plain = re.sub(r" ?\(.*?\)|,.*| sar china", "", fold(name))  # "Mianmar (Birmânia)", "Macau, RAE da China"
    plain = re.sub(r" ?- ?", " ", plain)
    spelled_out = plain.replace("&", "and").replace("st. ", "saint ")
    return {plain, spelled_out, re.sub(rf"(?<=[{SYLLABLES}]) ", "", plain)}
