"""What was said about a date, before any gap is filled in.

A language's patterns name their groups after what they hold:

    day, month, year, century   in digits or words; `century` is the "19" of "nineteen 84"
    a, b                        day and month in digits, in the language's order
    named, holiday, weekday     keys of the language's tables
    shift, period               "next" and "month"; a period without a shift or an nth is the current one
    nth, edge                   "2º", "last"; "end"
    workday                     the nth counts working days
    loose                       set on a bare number, which is a day only in a range
    closest                     set when the shift means the very next one
    doubt                       set when the reading is a guess
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import permutations
from typing import Any

from .almanac import DAY, Period, around
from .durations import Duration, durations
from .language import DateWords
from .reading import Reading
from .text import Text, captured, either, pattern

Span = tuple[int, int]
_ALONE = r"(?<![\w/])(?<!\d[.,:-])"
_END = r"(?![\d/]|[.,:-]\d|[a-su-z%])"  # a "t" may follow: 2026-03-18T10:00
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


def phrases(reading: Reading, today: date) -> list[Phrase]:
    """The date phrases of a text, in order, each with its neighbouring parts joined."""
    text, words = reading.in_digits, reading.language.dates
    found = []
    for expression in (*_NUMERIC, *_any_order(tuple(words.months)), *words.patterns):
        for match in pattern(expression).finditer(text.plain):
            try:
                found.append(_phrase(match, words, today))
            except (ValueError, OverflowError):  # a clock set at the calendar's very end
                continue
    parts = _longest([*found, *_counted(reading)])
    joined = _joined(text, words, parts)
    counted = {p.start: p for p in joined if p.offset and p.offset.role == "starting"}
    if not counted:
        return joined
    # The date that a stay starts from is a value of its own.
    joined = _joined(text, words, [p for p in parts if p.start not in counted])
    return sorted([*joined, *(replace(p, said={}) for p in counted.values())], key=lambda p: p.start)


def _joined(text: Text, words: DateWords, parts: list[Phrase]) -> list[Phrase]:
    joined: list[Phrase] = []
    for phrase in parts:
        if joined and (both := _join(text, words, joined[-1], phrase)):
            joined[-1] = both
        else:
            joined.append(phrase)
    return joined


@cache
def _any_order(months: tuple[str, ...]) -> list[str]:
    """A month's name, a day and a full year tell themselves apart in any order: 2026-mar-18."""
    parts = (rf"(?P<month>{either(months)})", r"(?P<day>\d\d?)", r"(?P<year>\d{4})")
    return [rf"{_ALONE}{'[-/.]'.join(order)}\b" for order in permutations(parts)]


def _longest(found: list[Phrase]) -> list[Phrase]:
    taken: set[int] = set()
    kept = []
    for phrase in sorted(found, key=lambda p: (p.loose, p.start - p.end)):
        if taken.isdisjoint(span := range(phrase.start, phrase.end)):
            taken.update(span)
            kept.append(phrase)
    return sorted(kept, key=lambda p: p.start)


def _counted(reading: Reading) -> Iterator[Phrase]:
    for duration in durations(reading):
        if not duration.on_clock:
            yield Phrase(duration.start, duration.end, offset=duration, doubtful=duration.doubtful)


def _phrase(match: re.Match[str], words: DateWords, today: date) -> Phrase:
    groups = captured(match)
    said = {name: match.span(name) for name in ("month", "year") if match.groupdict().get(name)}
    phrase = Phrase(*match.span(), said=said, loose="loose" in groups, doubtful="doubt" in groups)
    facts: dict[str, Any] = {"closest": "closest" in groups}
    if "year" in groups:
        facts["year"] = full_year(groups.get("century", "") + groups["year"], today)
        if "century" in groups:
            said["year"] = match.start("century"), match.end("year")
    if "month" in groups:
        facts["month"] = int(groups["month"]) if groups["month"].isdigit() else words.months[groups["month"]]
    if "day" in groups:
        facts["day"] = int(groups["day"])
    if "a" in groups:
        facts |= _day_and_month(match, words, today, said)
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
    shift = words.shifts[groups["shift"]] if "shift" in groups else None
    unit = "workday" if "workday" in groups else words.periods.get(groups.get("period", ""))
    if unit and "nth" in groups:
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


def full_year(written: str, today: date) -> int:
    if len(written) != 2:
        return int(written)
    year = today.year // 100 * 100 + int(written)
    return year - 100 if year > today.year + 20 else year


def _day_and_month(match: re.Match[str], words: DateWords, today: date, said: dict[str, Span]) -> dict[str, Any]:
    day, month = ("a", "b") if words.day_first else ("b", "a")
    a, b = int(match["a"]), int(match["b"])
    if "year" not in said and 1 <= a <= 12 < b and (words.day_first or b > 31):  # "03/24" is March 2024
        said |= {"month": match.span("a"), "year": match.span("b")}
        return {"month": a, "year": full_year(match["b"], today), "doubtful": True}
    swapped = int(match[month]) > 12 >= int(match[day]) and int(match[month]) <= 31
    if swapped:
        day, month = month, day
    said["month"] = match.span(month)
    # Day first is common in English, but month first in Portuguese is more likely a slip.
    return {"day": int(match[day]), "month": int(match[month]), "doubtful": swapped and words.day_first}


def _join(text: Text, words: DateWords, left: Phrase, right: Phrase) -> Phrase | None:
    counted, anchor = (left, right) if left.offset else (right, left)
    if counted.offset and not (anchor.offset or anchor.loose) and text.between(words.since, left.end, right.start):
        offset = counted.offset if counted.offset.anchored else replace(counted.offset, role="from_date")
        return replace(anchor, start=left.start, end=right.end, offset=offset, said={})
    if right.loose or not text.between(words.glue, left.end, right.start):
        return None
    ours, theirs = left.facts, right.facts
    repeated = ours.keys() & theirs.keys()
    if repeated:  # "amanhã, dia 19" says one day twice
        if "day" not in repeated or left.loose or any(ours[name] != theirs[name] for name in repeated):
            return None
    elif not (_narrows(left, right) or _narrows(right, left)) or (left.loose and theirs.keys() != {"year"}):
        return None
    doubtful = left.doubtful or right.doubtful
    if {"weekday", "day"} <= {*ours, *theirs} or {"month", "year"} <= {*ours, *theirs}:
        # "segunda" and "mar" are no longer guesses beside a day or a year
        doubtful = any(p.doubtful and p.facts.keys() - {"weekday", "month"} for p in (left, right))
    said = left.said | right.said
    return Phrase(left.start, right.end, **(ours | theirs), said=said, loose=left.loose, doubtful=doubtful)


def _narrows(part: Phrase, whole: Phrase) -> bool:
    """Whether `part` picks something out of `whole`."""
    known = whole.facts.keys()
    if part.offset:
        return (part.offset.anchored and known != {"edge"}) or known == {"weekday"}
    if known == {"year"}:
        return part.period is None and (part.weekday is None or len(part.facts) > 1)
    is_period = not known & {"day", "weekday", "easter", "edge", "offset"}
    if part.facts.keys() == {"edge"}:
        return is_period
    if part.weekday is not None and part.nth is None and part.day is None:
        is_week = whole.part == "week" or (whole.period is not None and (whole.period[1] - whole.period[0]).days < 7)
        return is_week or whole.day is not None
    if part.day is not None or part.nth is not None:
        return is_period and "month" in known and "nth" not in known
    return False
