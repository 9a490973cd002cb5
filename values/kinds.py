"""The types of value. One registration says how to find one, spell it and ask for it; its words are in languages/."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from despachante.languages import language_of
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import NEVER, Text, pattern
from despachante.values.cues import DEFAULT
from despachante.values.documents.identifiers import find_ceps, find_cnpjs, find_cpfs, find_emails, find_phones
from despachante.values.documents.standards import find_countries, find_currencies, find_languages
from despachante.values.documents.states import STATES, find_states
from despachante.values.numbers.finders import find_integers, find_money, find_numbers
from despachante.values.reading import Reading
from despachante.values.spelling import PHONE_MASKS, Speller, masked, spell_code, spell_moment, spell_money, spell_month
from despachante.values.time.dates import find_dates, find_months, find_years
from despachante.values.time.datetimes import find_datetimes
from despachante.values.time.times import find_times
from despachante.values.time.zones import find_zones

Trait = Literal["number", "moment", "calendar", "clocked", "code", "distinct", "mistakable"]


@dataclass(frozen=True)
class ValueType:
    name: str
    find: Callable[[Reading, Context], list[Match]] | None = None  # gives canonical values; with none, the reader's do
    spell: Speller | None = None  # with none, the canonical value is sent
    traits: Collection[Trait] = ()
    json: tuple[str, ...] = ("string",)  # the JSON types that can carry it, the default first
    formats: tuple[str, ...] | None = None  # the `format`s that declare it, the default first; else its name
    shape: tuple[str, str] | None = None  # a pattern for a value in a catalog, and an example
    rules: Mapping[str, Any] | None = None  # further keywords of its schema

    @property
    def declared_by(self) -> tuple[str, ...]:
        return (self.name,) if self.formats is None else self.formats

    @property
    def schema(self) -> dict[str, Any]:
        """What a requirement of this type has when its catalog says no more."""
        declared = {"format": self.declared_by[0]} if self.declared_by else {}
        return {"type": self.json[0], **declared, **(self.rules or {})}


TYPES: dict[str, ValueType] = {}


def register(*types: ValueType) -> None:
    for one in types:
        if TYPES.setdefault(one.name, one) is not one:
            raise ValueError(f"There is already a type of value named {one.name!r}. Choose another name.")


@dataclass(frozen=True, eq=False)
class _Names(Set[str]):
    """The names of the types that pass a test, those registered later too."""

    test: Callable[[ValueType], object]
    _from_iterable = frozenset  # what `|` and `-` give

    def __contains__(self, name: object) -> bool:
        return name in TYPES and bool(self.test(TYPES[str(name)]))

    def __iter__(self) -> Iterator[str]:
        return (name for name, one in TYPES.items() if self.test(one))

    def __len__(self) -> int:
        return sum(1 for _ in self)


KINDS = _Names(lambda one: one.find)
NUMBERS = _Names(lambda one: "number" in one.traits)  # may have a unit
MOMENTS = _Names(lambda one: "moment" in one.traits)  # come before or after each other, and have a layout
CALENDAR = _Names(lambda one: "calendar" in one.traits)  # a range of them can be counted out
CLOCKED = _Names(lambda one: "clocked" in one.traits)  # what is found depends on the clock
CODES = _Names(lambda one: "code" in one.traits)  # said by name, and sent as a standard code
DISTINCT = _Names(lambda one: "distinct" in one.traits)  # its form tells what it is, even where the reader missed it
MISTAKABLE = _Names(lambda one: "mistakable" in one.traits)  # may well be said for another requirement, or for none

_TEXT_FIRST, _WHOLE_FIRST = ("string", "integer", "number"), ("integer", "number", "string")
register(
    ValueType("text", traits={"mistakable"}, formats=()),
    ValueType("enum", formats=()),
    ValueType("boolean", json=("boolean",), formats=()),
    ValueType("object", traits={"mistakable"}, json=("object",), formats=()),
    ValueType("integer", find_integers, traits={"number", "mistakable"}, json=("integer",), formats=()),
    ValueType("number", find_numbers, traits={"number", "mistakable"}, json=("number",), formats=()),
    ValueType("money", find_money, spell_money, {"number", "mistakable"}, ("number", "integer")),
    ValueType("date", find_dates, spell_moment, {"moment", "calendar", "clocked", "distinct"},
              shape=(r"\d{4}-\d\d-\d\d", "2026-03-18")),
    ValueType("time", find_times, spell_moment, {"moment", "clocked", "distinct"},
              shape=(r"\d\d:\d\d(:\d\d)?", "14:30")),
    ValueType("datetime", find_datetimes, spell_moment, {"moment", "clocked", "distinct"},
              formats=("date-time", "datetime")),
    ValueType("month", find_months, spell_month, {"calendar", "clocked"}, _WHOLE_FIRST,
              rules={"minimum": 1, "maximum": 12}),
    ValueType("year", find_years, traits={"calendar", "clocked"}, json=_WHOLE_FIRST),
    ValueType("uf", find_states, spell_code, {"code", "distinct", "mistakable"},
              shape=("(?i)" + "|".join(STATES), "SP")),
    ValueType("cep", find_ceps, masked("#####-###", "##.###-###"), {"distinct"}, _TEXT_FIRST,
              shape=(r"\d\d\.?\d{3}-?\d{3}", "01001-000")),
    ValueType("cpf", find_cpfs, masked("###.###.###-##"), {"distinct"}, _TEXT_FIRST,
              shape=(r"\d{3}\.?\d{3}\.?\d{3}-?\d\d", "529.982.247-25")),
    ValueType("cnpj", find_cnpjs, masked("##.###.###/####-##"), {"distinct"}, _TEXT_FIRST,
              shape=(r"\w\w\.?\w{3}\.?\w{3}/?\w{4}-?\d\d", "11.222.333/0001-81")),
    ValueType("email", find_emails, traits={"distinct"}, formats=("email", "idn-email"),
              shape=(r"[^@\s]+@[^@\s]+", "ana@example.com")),
    ValueType("phone", find_phones, masked(*PHONE_MASKS, prefix="+55"), json=_TEXT_FIRST),
    ValueType("country", find_countries, spell_code, {"code", "mistakable"}, shape=("[A-Za-z]{2,3}", "BR")),
    ValueType("language", find_languages, spell_code, {"code", "mistakable"}, shape=(r"[A-Za-z]{2}([-_]\w+)?", "pt")),
    ValueType("currency", find_currencies, spell_code, {"code", "mistakable"}, shape=("[A-Za-z]{3}", "BRL")),
    ValueType("timezone", find_zones, traits={"mistakable"}, shape=(r"[\w/+-]+", "America/Sao_Paulo")),
)  # fmt: skip


def find(kind: str, text: str, context: Context) -> list[Match]:
    """Every plausible value of a kind in the text, sorted by start."""
    if kind not in TYPES or not (finder := TYPES[kind].find):
        raise ValueError(f"Unknown kind of value {kind!r}. Use one of: {', '.join(KINDS)}.")
    return sorted(finder(_reading(text, context.language), context), key=lambda match: match.start)


@lru_cache(maxsize=8)  # one command is searched once for each requirement
def _reading(text: str, language: str) -> Reading:
    folded, own = Text.of(text), language_of(language)
    if own.script != NEVER and pattern("[a-z]{3}").search(folded.plain) and not re.search(own.script, folded.plain):
        own = language_of(DEFAULT)  # an English reply in a Korean conversation
    return Reading(folded, own)
