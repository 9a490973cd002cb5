"""A date and a time, paired."""

from bisect import bisect_left
from contextlib import suppress
from datetime import datetime, time, timedelta

from .dates import Dated, dated
from .match import Context, Match
from .reading import Reading
from .text import pattern
from .times import Clock, clocks

_OFFSET = pattern(r"z|utc|gmt|(?P<sign>[+-])(?P<hours>[01]\d):?(?P<minutes>[0-5]\d)")


def find_datetimes(reading: Reading, context: Context) -> list[Match]:
    text, words = reading.in_digits, reading.language.times
    times = clocks(reading, context)
    inside = {at for clock in times for at in range(clock.start, clock.end)}
    days = [day for day in dated(reading, context) if day[0].end - 1 not in inside or day[0].start not in inside]
    starts = [phrase.start for phrase, _ in days]
    matches, paired = [], set()
    for index, clock in enumerate(times):
        span, at = (clock.start, clock.end), bisect_left(starts, clock.start)
        if clock.moment:
            value = clock.moment.isoformat(timespec="seconds")
            matches.append(text.match(*span, value, doubtful=clock.doubtful))
            continue
        sure = True
        if at and at - 1 not in paired and _touch(reading, days[at - 1][0].end, clock.start):
            at, span = at - 1, (starts[at - 1], max(clock.end, days[at - 1][0].end))
        elif at < len(days) and _touch(reading, clock.end, starts[at]):
            span = clock.start, days[at][0].end
        elif days:  # they stand apart, which is safe with one date, or at the end of a range of hours
            sure = len(days) == 1 or bool(index and text.between(words.through, times[index - 1].end, clock.start))
            at = max(at - 1, 0)
        paired.add(at)
        matches.append(_match(reading, context, span, days[at] if days else None, clock, sure))
        if len(days) == len(times) == 1 and span == (clock.start, clock.end):  # the reader may point at either
            matches.append(_match(reading, context, (starts[0], days[0][0].end), days[0], clock, sure))
    for at, day in enumerate(days):
        if at not in paired:
            matches.append(_match(reading, context, (day[0].start, day[0].end), day, None, sure=False))
    return matches


def _touch(reading: Reading, end: int, start: int) -> bool:
    return end > start or bool(reading.in_digits.between(reading.language.times.glue, end, start))


def _match(
    reading: Reading, context: Context, span: tuple[int, int], day: Dated | None, clock: Clock | None, sure: bool
) -> Match:
    text, now = reading.in_digits, context.now
    placed, hour = day[1] if day else None, clock.time if clock else time()
    if (day and not placed) or hour is None:
        return text.match(*span, None, problem="no_such_time" if hour is None else "no_such_date")
    moment = datetime.combine(placed.first if placed else now.date(), hour, now.tzinfo)
    sure = sure and bool(placed and clock and not (placed.doubtful or placed.last or clock.doubtful))
    with suppress(OverflowError):
        if clock and clock.hour == 24 and clock.minute >= 0:  # midnight ends the day that was named
            moment, sure = moment + timedelta(days=1), False
        elif not placed and moment < now and context.prefer == "future":
            moment += timedelta(days=1)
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
