"""The unit that a catalog names, in any of the languages."""

from despachante.languages import LANGUAGES
from despachante.languages.grammar.text import Text, pattern
from despachante.languages.grammar.units import CURRENCY_SIGNS, MONEY, UNITS, currency_of_sign
from despachante.values.names import codes, names

# Clear after "unit:", though not after a number in a command.
_SHORT = {"k": "kelvin", "c": "celsius", "f": "fahrenheit", "d": "day", "in": "inch", "t": "tonne", "pct": "percent"}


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
