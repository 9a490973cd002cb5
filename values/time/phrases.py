"""What was said about a date, before any gap is filled in.

A language's patterns name their groups after what they hold:

    day, month, year, century   in digits or words; `century` is the "19" of "nineteen 84"
    a, b                        day and month in digits, in the language's order
    named, holiday, weekday     keys of the language's tables
    shift, period               "next" and "month"; a period without a shift or an nth is the current one
    nth, edge                   "2º", "last"; "end"
    from_end                    set when the nth counts back: "second to last"
    workday, daily              the nth counts working days, or days
    loose                       set on a bare number, which is a day only in a range
    closest                     set when the shift means the very next one
    doubt                       set when the reading is a guess
"""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, lru_cache
from itertools import permutations
from typing import Any

from despachante.languages.grammar.language import DateWords
from despachante.languages.grammar.match import Context
from despachante.languages.grammar.text import captured, either, longest, pattern
from despachante.values.reading import Reading
from despachante.values.time.almanac import DAY, Period, around
from despachante.values.time.durations import Duration, durations, steps

Span = tuple[int, int]
_ALONE = r"(?<![\w/])(?<!\d[.,:-])"
_END = r"(?![\d/]|[.,:-]\d|[a-su-z%])"  # a "t" may follow: 2026-03-18T10:00
# For a year in two digits: how far ahead it may fall, and the distances at which either century is plausible.
_CENTURY = {"past": (0, range(1, 6)), "nearest": (20, range(11, 21)), "future": (50, range(51, 100))}
_NUMERIC = (
    rf"{_ALONE}(?P<year>\d{{4}})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)(?![\d/])",
    rf"{_ALONE}(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-2]\d|3[01]){_END}",
    rf"{_ALONE}(?P<year>(?:19|20)\d\d)[-/](?P<month>0?[1-9]|1[0-2]){_END}",
    r"(?<![\w/])(?<!\d[.,:])(?P<a>\d\d?)º? ?/ ?(?P<b>\d\d?)(?: ?/ ?(?P<year>\d{4}|\d\d))?(?![\d/%]|[.,]\d)",
    rf"{_ALONE}(?P<a>\d\d?)(?P<mark>[-.\\])(?P<b>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d){_END}",
    rf"{_ALONE}(?P<a>\d\d?) (?P<b>\d\d?) (?P<year>(?:19|20)\d\d){_END}",
    rf"{_ALONE}(?P<month>\d\d?)(?:/|[-.](?=20))(?P<year>(?:19|20)\d\d){_END}",
    rf"{_ALONE}(?P<year>(?:19|20)\d\d) (?P<month>0?[1-9]|1[0-2]) (?P<day>\d\d?){_END}",
    rf"{_ALONE}(?P<year>20\d\d)(?=/20\d\d{_END})",
    rf"(?<=\b20\d\d/)(?P<year>20\d\d){_END}",
    r"^ ?(?P<a>\d\d?)[-.](?P<b>\d\d?)[ .]*$",
    r"^ ?(?P<a>[0-3]\d)(?P<b>[0-3]\d)(?P<year>(?:19|20)\d\d)[ .]*$",
)


@dataclass(frozen=True)
class Phrase:
    """Offsets are those of `Reading.in_digits`."""

    start: int
    end: int
    year: int | None = None
    month: int | None = None
    day: int | None = None
    easter: int | None = None  # days from Easter
    weekday: int | None = None
    shift: int | None = None  # of a weekday or a month: "next Friday"
    nth: int | None = None  # of a weekday or a part
    part: str | None = None  # "quarter", "week", "workday"...
    period: Period | None = None  # one that the fields above can't hold
    edge: str | None = None
    offset: Duration | None = None
    said: dict[str, Span] = field(default_factory=dict)  # where the month and the year stand
    loose: bool = False
    closest: bool = False  # "this coming Friday" is never next week's
    vague: bool = False  # "do mês": enough for "fim do mês", a guess on its own
    doubtful: bool = False

    @property
    def facts(self) -> dict[str, Any]:
        return {name: value for name in _FACTS if (value := getattr(self, name)) is not None}


_FACTS = ("year", "month", "day", "easter", "weekday", "shift", "nth", "part", "period", "edge", "offset")


def parts(reading: Reading, context: Context) -> list[Phrase]:
    """What each pattern found, in order and with no overlap."""
    text, words = reading.in_digits, reading.language.dates
    found = []
    for match in _matches(text.plain, (*_NUMERIC, *_any_order(tuple(words.months)), *words.patterns)):
        born = bool(text.before(words.born[0], match.start()) or text.after(words.born[1], match.end()))
        try:
            found.append(_phrase(match, words, replace(context, prefer="past") if born else context))
        except (ValueError, OverflowError):  # a clock set at the calendar's very end
            continue
    ends = {phrase.end for phrase in found if not phrase.loose}
    stepped = [
        Phrase(step.start, step.end, offset=step)
        for step in steps(reading)
        if not step.follows_date or ((gap := text.before(words.since, step.start)) and gap.start() in ends)
    ]
    counted = [Phrase(d.start, d.end, offset=d, doubtful=d.doubtful) for d in durations(reading) if not d.on_clock]
    return longest([*stepped, *found, *counted], lambda p: (p.loose, p.start - p.end))


@lru_cache(maxsize=8)  # dates, months and years are each looked for, and in each tense
def _matches(plain: str, expressions: tuple[str, ...]) -> list[re.Match[str]]:
    return [match for expression in expressions for match in pattern(expression).finditer(plain)]


@cache
def _any_order(months: tuple[str, ...]) -> list[str]:
    """A month's name, a day and a full year tell themselves apart in any order: 2026-mar-18."""
    parts = (rf"(?P<month>{either(months)})", r"(?P<day>\d\d?)", r"(?P<year>\d{4})")
    return [rf"{_ALONE}{'[-/.]'.join(order)}\b" for order in permutations(parts)]


def _phrase(match: re.Match[str], words: DateWords, context: Context) -> Phrase:
    groups, today = captured(match), context.now.date()
    said = {name: match.span(name) for name in ("month", "year") if match.groupdict().get(name)}
    phrase = Phrase(*match.span(), said=said, loose="loose" in groups, doubtful="doubt" in groups)
    facts: dict[str, Any] = {"closest": "closest" in groups}
    if "year" in groups:
        facts["year"], guessed = full_year(groups.get("century", "") + groups["year"], context)
        phrase = replace(phrase, doubtful=phrase.doubtful or guessed)
        if "century" in groups:
            said["year"] = match.start("century"), match.end("year")
    if "month" in groups:
        facts["month"] = int(groups["month"]) if groups["month"].isdigit() else words.months[groups["month"]]
    if "day" in groups:
        facts["day"] = int(groups["day"])
    if "a" in groups:
        facts |= _day_and_month(match, words, context, said)
    if "named" in groups:
        day = today + DAY * words.days[groups["named"]]
        facts |= {"year": day.year, "month": day.month, "day": day.day}
    if (holiday := groups.get("holiday")) in words.easter:
        facts["easter"] = words.easter[groups["holiday"]]
    elif holiday in words.nth_holidays:
        facts["month"], facts["weekday"], facts["nth"] = words.nth_holidays[groups["holiday"]]
    elif holiday:
        facts["month"], facts["day"] = words.holidays[holiday]
    if "weekday" in groups:
        facts["weekday"] = words.weekdays[groups["weekday"]]
    if "edge" in groups:
        facts["edge"] = words.edges[groups["edge"]]
    if "nth" in groups:
        facts["nth"] = words.nths.get(groups["nth"]) or int(groups["nth"].rstrip("º"))
        facts["nth"] *= -1 if "from_end" in groups else 1
    shift = words.shifts[groups["shift"]] if "shift" in groups else None
    unit = "workday" if "workday" in groups else words.periods.get(groups.get("period", ""))
    if "daily" in groups:
        facts |= {"part": "day", "vague": True}
    elif unit and "nth" in groups:
        facts["part"] = unit
    elif unit:
        facts |= _period(unit, shift or 0, today) | {"vague": shift is None and unit != "weekend"}
        said |= {name: match.span() for name in ("month", "year") if name in facts or unit in ("quarter", "semester")}
    else:
        facts["shift"] = shift
    return replace(phrase, **facts)


def _period(unit: str, shift: int, today: date) -> dict[str, Any]:
    first, last = around(today, unit, shift)
    if unit == "year":
        return {"year": first.year}
    return {"year": first.year, "month": first.month} if unit == "month" else {"period": (first, last)}


def full_year(written: str, context: Context) -> tuple[int, bool]:
    """The year, and whether its century is a guess."""
    if len(written) != 2:
        return int(written), False
    year = context.now.year // 100 * 100 + int(written)
    ahead = year - context.now.year
    furthest, unclear = _CENTURY[context.prefer]
    return year - 100 * (ahead > furthest), ahead in unclear


def _day_and_month(match: re.Match[str], words: DateWords, context: Context, said: dict[str, Span]) -> dict[str, Any]:
    day, month = ("a", "b") if words.day_first else ("b", "a")
    a, b = int(match["a"]), int(match["b"])
    if "year" not in said and 1 <= a <= 12 < b and (words.day_first or b > 31):  # "03/24" is March 2024
        said |= {"month": match.span("a"), "year": match.span("b")}
        return {"month": a, "year": full_year(match["b"], context)[0], "doubtful": True}
    swapped = int(match[month]) > 12 >= int(match[day]) and int(match[month]) <= 31
    if swapped:
        day, month = month, day
    said["month"] = match.span(month)
    # Day first is common in English, but month first in Portuguese is more likely a slip.
    doubt = {"doubtful": True} if swapped and words.day_first else {}
    return {"day": int(match[day]), "month": int(match[month]), **doubt}
