"""What a language supplies. Words are folded, and plain strings are regular expressions over folded text."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import NEVER, Text, either


@dataclass(frozen=True)
class Operation:
    """Two amounts with `gap` between them. The first is the base, and the second changes it, unless `swapped`."""

    name: Literal["fraction", "percent", "times", "over", "plus", "minus"]
    gap: str
    after: str = ""
    swapped: bool = False
    unless: str = NEVER  # before the first amount
    doubt: str = NEVER  # before the second
    of_money: bool = False  # only where the first is money for sure


@dataclass(frozen=True)
class NumberWords:
    numerals: Callable[[Text], list[Numeral]]
    units: Mapping[str, str]
    unit_end: str  # what must follow a unit's name
    amounts: Mapping[str, tuple[int | Fraction, str]]  # words that are a number and a unit at once: "quinzena"
    point: str  # the gaps between two numerals...
    over: str
    plus: str
    times: str
    to: str
    minus: str  # ...the cues before one...
    between: str
    half: str  # ...and after one
    negative: str
    counted: str  # after a number that counts something: the word that isn't a preposition, an adverb or the like
    multiples: Mapping[str, int | Fraction]
    multiple_before: str  # these two have a `multiple` group
    multiple_after: str
    shares: tuple[Operation, ...]  # whose operands are no values of their own...
    operations: tuple[Operation, ...]  # ...and whose operands may be
    digits: Mapping[str, str]  # the words of `dictated`
    dictated: str  # digits that are no numerals elsewhere: "meia"
    digit_marks: str = NEVER  # the punctuation of a document, said aloud
    under: str = NEVER  # as `over`, with the denominator first
    of: str = NEVER  # between a number and its unit: "um milhão de reais"
    unit_before: str = NEVER  # has a `unit` group: "섭씨 30도"
    of_whole: str = NEVER  # after a fraction: "dois quartos do bolo"
    nths: str = NEVER  # turns a cardinal into a denominator: "avos"

    @cached_property
    def unit(self) -> str:
        return rf"(?:{self.of}|[ -])?(?P<unit>{either(self.units)}){self.unit_end}"


@dataclass(frozen=True)
class DateWords:
    """`patterns` read text whose numerals are digits (ordinals end in "º"); see phrases.py for their groups."""

    patterns: Sequence[str]
    day_first: bool
    months: Mapping[str, int]
    weekdays: Mapping[str, int]  # Monday is 0
    days: Mapping[str, int]  # days from today
    shifts: Mapping[str, int]  # last, this, next
    periods: Mapping[str, str]
    edges: Mapping[str, str]
    holidays: Mapping[str, tuple[int, int]]
    nths: Mapping[str, int]
    glue: str  # the gap between two parts of one date
    through: str  # the gap in a range
    also: str  # the gap in a list
    ahead: tuple[str, str]  # cues before and after a duration that count it from now...
    ago: tuple[str, str]
    later: tuple[str, str]  # ...that count it from another date...
    earlier: str
    coming: tuple[str, str]  # ...and that make it a period which starts or ends today
    past: tuple[str, str]
    business: str
    steps: Sequence[str]  # a period or day next to a date: "o ano anterior a". See durations.py for their groups
    born: tuple[str, str]  # cues before and after a date of birth
    in_month: str = NEVER  # between a day and its month
    after_month: str = NEVER  # a year, or a day that follows its month
    counter: str = NEVER  # after a day's or a year's number...
    month_counter: str = NEVER  # ...and after a month's
    starting: str = NEVER  # as `later`, but the other date is a value too: "15 dias a partir de 10/07"
    since: str = NEVER  # the gap between any duration and the date that it counts from
    nth_holidays: Mapping[str, tuple[int, int, int]] = field(default_factory=dict)  # month, weekday, which one
    easter: Mapping[str, int] = field(default_factory=dict)  # days from Easter Sunday
    next_is_next_week: bool = False  # "next Friday", said on a Wednesday


@dataclass(frozen=True)
class TimeWords:
    """`patterns` read the same text as those of dates; see times.py for their groups."""

    patterns: Sequence[str]
    hours: Mapping[str, int]  # noon and midnight
    minutes: Mapping[str, int]  # half and quarter
    dayparts: Mapping[str, str]  # "am", "pm", "night" or "midday"
    daypart_before: str
    daypart_after: str
    daypart_nearby: str
    through: str
    also: str  # those gaps of `through` that make a list, unless "entre" comes first
    anchor: str  # between "uma hora antes" and its time...
    event: str  # ...and the same with more words, which make it a guess: "da reunião das"
    duration: str  # a cue before "2 hours" that rules out a time of day
    now: str
    glue: str  # the gap between a date and its time
    half_past: str = NEVER  # after the part of the day: "8 da noite e meia"


@dataclass(frozen=True, eq=False)  # hashed by identity, for the caches in names.py
class NameWords:
    """Names are folded, with spaces for hyphens."""

    locale: str  # Babel's
    everyday: Mapping[str, Mapping[str, str]]  # for "country", "language", "currency", "timezone": name to code
    ambiguous: Collection[str]  # names that several share; they give the likeliest code
    homonyms: Collection[str]  # names and codes that are also something else
    dollar: str  # the currency of a bare "$"
    units: Mapping[str, str]  # names that a catalog may give a unit, and a command doesn't
    end: str  # what must follow a name
    code_before: str  # around a code in lower case
    code_after: str


@dataclass(frozen=True)
class Language:
    names: NameWords
    numbers: NumberWords
    dates: DateWords
    times: TimeWords
    common: Collection[str]  # words that give the language away
    future: str
    past: str
    asks_unit: str  # what stands before or after the unit in a question; has a {unit} slot
    endings: tuple[str, ...] = ()  # of other words that give the language away
    letters: str = NEVER  # that do so, in text that is not folded
    script: str = NEVER  # a letter of a script of its own
    prose: str = NEVER  # what gives it away in a tool's words, in lower case
