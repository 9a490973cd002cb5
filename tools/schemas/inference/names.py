"""The fixed names that schemas use for months, and for Brazilian states and regions."""

from typing import Any

from despachante.tools.tool import Option
from despachante.values import fold

_STATES = "AC AL AP AM BA CE DF ES GO MA MT MS MG PA PB PR PE PI RJ RN RS RO RR SC SP SE TO"
_PORTUGUESE = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
_ENGLISH = "January February March April May June July August September October November December"

STATES = _STATES.split()
REGIONS = {"N": "Norte", "NE": "Nordeste", "CO": "Centro-Oeste", "SE": "Sudeste", "S": "Sul"}  # IBGE's codes
MONTHS = {"pt": _PORTUGUESE.split(), "en": _ENGLISH.split(), "ko": [f"{number}월" for number in range(1, 13)]}

_NUMBERS = {
    fold(spelling): number
    for names in MONTHS.values()
    for number, name in enumerate(names, 1)
    for spelling in (name, name[:3], str(number), f"{number:02}")
}


def month_number(spelling: Any) -> int | None:
    """4 for `abril`, `Apr`, `04` or 4."""
    return _NUMBERS.get(fold(str(spelling)).strip())


def with_known_names(options: list[Option]) -> tuple[Option, ...]:
    """The five region codes mean nothing else together, so they need no synonyms from the catalog."""
    if {str(option.value) for option in options} != REGIONS.keys():
        return tuple(options)
    return tuple(Option(option.value, option.synonyms or (REGIONS[option.value],)) for option in options)
