"""A date and a time, paired."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import pattern
from despachante.values.reading import Reading
from despachante.values.time.dates import Dated, dated
from despachante.values.time.times import Clock, clocks

_OFFSET = pattern(r"z|utc|gmt|(?P<sign>[+-])(?P<hours>[01]\d):?(?P<minutes>[0-5]\d)")
_DAWN = 6  # until this hour, a night belongs to the day that it began on


def find_datetimes(reading: Reading, context: Context) -> list[Match]:
    text, words = reading.in_digits, reading.language.times
    times = clocks(reading, context)
    inside = {at for clock in times for at in range(clock.start, clock.end)}
    days = [
        (phrase, placed)
        for phrase, placed in dated(reading, context)
        # A day inside a time counts if it is complete without digits: "9 tomorrow morning".
        if not {phrase.start, phrase.end - 1} <= inside or (phrase.year and phrase.day and not phrase.said)
    ]
    starts = [phrase.start for phrase, _ in days]
    matches: list[Match] = []
    paired: set[int] = set()
    previous: tuple[int, int] | None = None  # the last time's date, and the days that it lay past it
    for index, clock in enumerate(times):
        span, at = (clock.start, clock.end), bisect_left(starts, clock.start)
        if clock.moment:
            value = clock.moment.isoformat(timespec="seconds")
            matches.append(text.match(*span, value, doubtful=clock.doubtful))
            previous = None
            continue
        sure = True
        if at and at - 1 not in paired and _touch(reading, days[at - 1][0].end, clock.start):
            at, span = at - 1, (starts[at - 1], max(clock.end, days[at - 1][0].end))
        elif at < len(days) and _touch(reading, clock.end, starts[at]):
            span = clock.start, max(clock.end, days[at][0].end)
        elif days:  # they stand apart, which is safe with one date, or at the end of a range of hours
            sure = len(days) == 1 or bool(index and text.between(words.through, times[index - 1].end, clock.start))
            at = max(at - 1, 0)
        paired.add(at)
        day = days[at] if days else None
        if previous and previous[0] == at and _is_range(reading, times[index - 1], clock):
            passes = _passes_midnight(times[index - 1], clock)
            later = previous[1] + passes
            if passes and span[1] > clock.end:  # "das 22h às 2h de sexta" may end on Friday
                matches[-1] = replace(matches[-1], doubtful=True)
            sure = sure and not (later and matches[-1].doubtful)
        else:
            opens = index + 1 < len(times) and _is_range(reading, clock, times[index + 1])
            later, clear = _days_later(reading, context, day, clock, opens)
            sure = sure and clear
        previous = at, later
        matches.append(_match(reading, context, span, day, clock, sure, later))
        if len(days) == len(times) == 1 and not span[0] <= starts[0] < span[1]:  # the reader may point at either
            matches.append(_match(reading, context, (starts[0], days[0][0].end), days[0], clock, sure, later))
    for at, alone in enumerate(days):
        if at not in paired:
            matches.append(_match(reading, context, (alone[0].start, alone[0].end), alone, None, sure=False))
    return matches


def _touch(reading: Reading, end: int, start: int) -> bool:
    return end > start or bool(reading.in_digits.between(reading.language.times.glue, end, start))


def _is_range(reading: Reading, start: Clock, end: Clock) -> bool:
    text, language = reading.in_digits, reading.language
    listed = text.between(language.times.also, start.end, end.start)
    if listed and not text.before(language.numbers.between, start.start):
        return False
    return bool(text.between(language.times.through, start.end, end.start))


def _passes_midnight(start: Clock, end: Clock) -> bool:
    return start.time is not None and end.time is not None and end.time <= start.time


def _days_later(reading: Reading, context: Context, day: Dated | None, clock: Clock, opens: bool) -> tuple[int, bool]:
    """Whether a time falls on the day after the one named, as midnight tonight does, and whether that is clear."""
    today, hour = context.now.date(), clock.time or time()
    gone = hour < context.now.time()
    midnight = clock.midnight or clock.hour == 24
    if midnight and clock.minute < 0:  # "dez para a meia-noite"
        return 0, True
    if not day or not day[1]:
        return int(gone and (context.prefer == "future" or (midnight and context.prefer != "past"))), False
    night = _at_night(reading, clock)
    if not midnight and not (night and hour.hour < _DAWN):
        return 0, True
    if day[1].first == today and gone:
        return (0, False) if context.prefer == "past" and not night else (1, night or not opens)
    if opens and not night:  # "amanhã, da meia-noite às 6h"
        return 0, False
    return 1, night and day[1].first != today


def _at_night(reading: Reading, clock: Clock) -> bool:
    """Whether the night was named with the time: "hoje à noite, à 1h", "2 am tonight"."""
    text, words = reading.in_digits, reading.language.times
    before = text.before(rf"{words.daypart_nearby}[^\d\n]{{0,12}}", clock.start)
    after = text.after(rf"(?: [a-z]{{1,4}}){{0,3}}? {words.daypart_nearby}", clock.end)
    return clock.daypart == "night" or any(m and words.dayparts[m["daypart"]] == "night" for m in (before, after))


def _match(
    reading: Reading,
    context: Context,
    span: tuple[int, int],
    day: Dated | None,
    clock: Clock | None,
    sure: bool,
    later: int = 0,
) -> Match:
    text, now = reading.in_digits, context.now
    placed, hour = day[1] if day else None, clock.time if clock else time()
    if (day and not placed) or hour is None:
        return text.match(*span, None, problem="no_such_time" if hour is None else "no_such_date")
    moment = datetime.combine(placed.first if placed else now.date(), hour, now.tzinfo)
    sure = sure and bool(placed and clock and not (placed.doubtful or placed.last or clock.doubtful))
    with suppress(OverflowError):
        moment += timedelta(days=later) + (clock.shift if clock else timedelta())
        if clock and clock.zone:
            offset, ours = _OFFSET.fullmatch(clock.zone), now.utcoffset()
            if offset and ours is not None:
                theirs = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
                moment += ours - (-theirs if offset["sign"] == "-" else theirs)
            else:
                sure = False
    last = None
    if placed and placed.last and not clock:
        last = datetime.combine(placed.last, time(23, 59, 59), now.tzinfo).isoformat()
    return text.match(*span, moment.isoformat(), last=last, doubtful=not sure)
