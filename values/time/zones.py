"""Finds time zones: by IANA name, by city, or by a country that has only one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global

from despachante.languages import LANGUAGES
from despachante.languages.grammar.language import NameWords
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import SYLLABLES, fold, longest, pattern
from despachante.values.documents.standards import find_countries
from despachante.values.reading import Reading

_LONGEST = 32  # characters in the name of a place
_WORD_START = pattern(rf"(?<![\w/@{SYLLABLES}])[a-z{SYLLABLES}]")
# With an offset after it, UTC is another zone.
_IANA = pattern(r"(?<![\w/])(?:etc/gmt[-+]\d+|[a-z]+(?:/[a-z_-]+){1,2}|utc|gmt)(?![\w/]| ?[-+−] ?\d)")


def find_zones(reading: Reading, context: Context) -> list[Match]:
    text, zones = reading.text, get_global("territory_zones")
    named = [text.match(*one.span(), _iana()[one[0]]) for one in _IANA.finditer(text.plain) if one[0] in _iana()]
    countries = [one for one in find_countries(reading, context) if len(zones.get(one.value, ())) == 1]
    return longest([*named, *_by_city(reading), *(replace(one, value=zones[one.value][0]) for one in countries)])


def _by_city(reading: Reading) -> Iterator[Match]:
    text = reading.text
    for start in (word.start() for word in _WORD_START.finditer(text.plain)):
        ahead = text.plain[start : start + _LONGEST].replace("-", " ")
        for words in (language.names for language in LANGUAGES.values()):
            for end in range(start + 1, start + len(ahead) + 1):
                if (zone := _cities(words).get(ahead[: end - start])) and text.after(words.end, end):
                    # Nome, Wake and Christmas have zones too.
                    plain = start and text.typed(start, end).islower()
                    doubtful = bool(plain and not text.before(reading.language.names.code_before, start))
                    yield text.match(start, end, zone, doubtful=doubtful)


@cache
def _iana() -> Mapping[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


@cache
def _cities(words: NameWords) -> Mapping[str, str]:
    """Babel names a zone's city only where the language doesn't write it as IANA does."""
    local, cities = Locale(words.locale).time_zones, {}
    for zone in sorted(get_global("zone_territories")):
        if zone.lower() in _iana() and "/" in zone and not zone.startswith(("Etc/", "Antarctica/")):
            city = local.get(zone, {}).get("city") or zone.rpartition("/")[2]
            cities[re.sub(r"[-_]", " ", fold(city))] = zone
    return cities | dict(words.everyday.get("timezone", {}))
