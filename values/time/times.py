"""Times of day.

A language's patterns name their groups after what they hold:

    hour, minute, second   in digits, or keys of the language's tables
    to                     set when the minutes are those left until the hour
    daypart                a key of the language's table
    loose                  set on a bare number, which is a time only beside a part of the day or in a range
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from despachante.languages.grammar.language import TimeWords
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import Text, captured, longest, pattern
from despachante.languages.grammar.units import ratio
from despachante.values.reading import Reading
from despachante.values.time.durations import Duration, durations

_COLONS = (
    r"(?<![\d:.,])"
    r"(?P<hour>\d\d?) ?: ?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d{1,9})?)?(?![\d]|:\d)(?: ?h(?:rs?|s|oras)?\b)?"
)
_ZONE = r"z\b|(?<=:\d\d:\d\d)[+-]\d\d:?\d\d| ?\(?(?:utc|gmt|[ecmp][sd]?t|[kjib]st|cet|brt|eastern|pacific|central)\b"
_NEARBY = 40  # characters between a time and a part of the day that may be about it
_LONGEST_OFFSET = 100_000  # in its own unit; keeps the arithmetic inside the calendar


@dataclass(frozen=True)
class Clock:
    """Offsets are those of `Reading.in_digits`."""

    start: int
    end: int
    hour: int
    minute: int = 0  # negative in "ten to five"
    second: int = 0
    daypart: str | None = None
    exact: bool = False  # written on the 24-hour clock
    loose: bool = False
    doubtful: bool = False
    moment: datetime | None = None  # counted from now, so its date is known
    zone: str | None = None
    midnight: bool = False  # by its name
    offset: Duration | None = None  # "uma hora antes", which the span holds once the hour is settled

    @property
    def shift(self) -> timedelta:
        return _length(self.offset) if self.offset else timedelta()

    @property
    def time(self) -> time | None:
        """As said, before any shift."""
        if self.hour > 24 or abs(self.minute) > 59 or self.second > 59 or (self.hour == 24 and self.minute > 0):
            return None
        hour, minute = divmod((self.hour * 60 + self.minute) % 1440, 60)
        return time(hour, minute, self.second)


def clocks(reading: Reading, context: Context) -> list[Clock]:
    text, words = reading.in_digits, reading.language.times
    found = list(_from_now(reading, context.now))
    for expression in (_COLONS, *words.patterns):
        found += [_clock(text, words, match) for match in pattern(expression).finditer(text.plain)]
    kept = longest(_with_offsets(reading, found), _rank)
    kept = [c for c in kept if not text.before(words.duration, c.start) or c.daypart or c.moment]
    return [
        replace(c, start=min(c.start, c.offset.start), end=max(c.end, c.offset.end)) if c.offset else c
        for c in _settled(text, words, kept)
    ]


def find_times(reading: Reading, context: Context) -> list[Match]:
    text, matches = reading.in_digits, []
    for clock in clocks(reading, context):
        if clock.time is None:
            matches.append(text.match(clock.start, clock.end, None, problem="no_such_time"))
        else:
            shifted = (datetime.combine(date(2000, 1, 1), clock.time) + clock.shift).time().isoformat()
            matches.append(text.match(clock.start, clock.end, shifted, doubtful=clock.doubtful or bool(clock.zone)))
    return matches


def _length(duration: Duration) -> timedelta:
    return timedelta(seconds=round(duration.amount * (ratio(duration.unit, "second") or 0)))


def _with_offsets(reading: Reading, found: list[Clock]) -> list[Clock]:
    """Ties "uma hora antes" to the time that it counts from, and drops the other readings of both."""
    text, language = reading.in_digits, reading.language
    said = sorted((clock for clock in found if not clock.moment), key=_rank)
    by_start, by_end = {c.start: c for c in reversed(said)}, {c.end: c for c in reversed(said)}
    tied: list[Clock] = []
    taken: set[int] = set()
    for offset in durations(reading):
        if not (offset.on_clock and offset.cue_follows) or offset.role in ("window", "starting"):
            continue
        if abs(offset.amount) > _LONGEST_OFFSET:
            continue
        doubtful = offset.doubtful or offset.business
        gap = text.before(language.dates.since, offset.start)
        anchor = by_end.get(gap.start()) if gap else None
        if anchor and _is_bare(anchor):
            anchor = None
        for expression, guess in ((language.times.anchor, False), (language.times.event, True)):
            if not anchor and offset.anchored and (end := _anchor_start(text, expression, offset.end, by_start)):
                # "reunião de uma hora depois das 14h" may be an hour long
                lasts = text.before(f"{language.times.duration}|{language.numbers.of}", offset.start)
                anchor, doubtful = by_start[end], doubtful or guess or bool(lasts)
        if anchor and taken.isdisjoint(span := range(min(anchor.start, offset.start), max(anchor.end, offset.end))):
            tied.append(replace(anchor, offset=offset, loose=False, doubtful=anchor.doubtful or doubtful))
            taken.update(span)
    return [*tied, *(clock for clock in found if taken.isdisjoint(range(clock.start, clock.end)))]


def _anchor_start(text: Text, gap: str, at: int, by_start: Mapping[int, Clock]) -> int | None:
    return next((end for end in range(at, at + _NEARBY) if end in by_start and text.between(gap, at, end)), None)


def _from_now(reading: Reading, now: datetime) -> Iterator[Clock]:
    def at(start: int, end: int, moment: datetime, doubtful: bool = False) -> Clock:
        clock = moment.hour, moment.minute, moment.second
        return Clock(start, end, *clock, exact=True, doubtful=doubtful, moment=moment)

    for match in pattern(reading.language.times.now).finditer(reading.in_digits.plain):
        yield at(*match.span(), now)
    for duration in durations(reading):
        if duration.on_clock:
            with suppress(OverflowError):
                moment = now + _length(duration)
                doubtful = duration.doubtful or duration.business or duration.anchored
                yield at(duration.start, duration.end, moment, doubtful)


def _clock(text: Text, words: TimeWords, match: re.Match[str]) -> Clock:
    groups = captured(match)
    written, minutes = groups["hour"], groups.get("minute", "0")
    hour = int(written) if written.isdigit() else words.hours[written]
    minute = int(minutes) if minutes.isdigit() else words.minutes[minutes]
    start, end = match.span()
    daypart = groups.get("daypart")
    if not daypart and (after := text.after(words.daypart_after, end)):
        daypart, end = after["daypart"], after.end()
    elif not daypart and (before := text.before(words.daypart_before, start)):
        daypart, start = before["daypart"], before.start()
    if daypart and not minute and (late := text.after(words.half_past, end)):
        minute, end = 30, late.end()
    zone = text.after(_ZONE, end)
    return Clock(
        start,
        zone.end() if zone else end,
        hour,
        -minute if "to" in groups else minute,
        int(groups.get("second", 0)),
        words.dayparts[daypart] if daypart and written.isdigit() else None,
        exact=not written.isdigit() or written[0] == "0" or hour > 12,
        loose="loose" in groups and not text.is_all(start, end),
        doubtful="doubt" in groups,
        zone=zone[0].strip(" (") if zone else None,
        midnight=not written.isdigit() and hour == 0,
    )


def _settled(text: Text, words: TimeWords, found: list[Clock]) -> list[Clock]:
    """Puts each time on the 24-hour clock, and drops bare numbers that turned out to be no time."""
    settled: list[Clock] = []
    for at, clock in enumerate(found):
        following = found[at + 1] if at + 1 < len(found) else None
        if following and (_is_bare(following) or not text.between(words.through, clock.end, following.start)):
            following = None
        previous = settled[-1] if settled and text.between(words.through, settled[-1].end, clock.start) else None
        if _is_bare(clock) and (clock.hour > 24 or not (following or previous)):
            continue
        if clock.daypart:
            clock = _in_daypart(clock, clock.daypart)
        elif clock.exact:
            pass
        elif following and following.daypart:  # "das 2 às 4 da tarde", "from 11 to 2pm"
            end = _in_daypart(following, following.daypart)
            later = clock.hour % 12 + 12
            clock = replace(clock, hour=later if (later, clock.minute) < (end.hour, end.minute) else clock.hour)
        elif previous:  # the first such hour after the range's start
            later = (clock.hour, clock.minute) <= (previous.hour, previous.minute)
            overnight = later and (clock.hour + 12, clock.minute) <= (previous.hour, previous.minute)
            hour = clock.hour % 12 + 12 if later and not overnight else clock.hour
            clock = replace(clock, hour=hour, doubtful=previous.doubtful or bool(clock.offset and clock.doubtful))
        else:
            clock = _guessed(text, words, clock)
        # a number right after it is a part that wasn't understood
        stray = not following and text.after(r" \d\d?[ .!?]*$", clock.end)
        settled.append(replace(clock, doubtful=True) if stray else clock)
    return settled


def _rank(clock: Clock) -> tuple[bool, bool, int]:
    """Of readings that overlap, the longest wins; but "após 14h" is an hour before it is a wait."""
    return _is_bare(clock), bool(clock.moment and clock.doubtful), clock.start - clock.end


def _is_bare(clock: Clock) -> bool:
    return clock.loose and not clock.daypart


def _in_daypart(clock: Clock, daypart: str) -> Clock:
    hour = clock.hour
    if hour > 12 or hour == 0:
        return replace(clock, doubtful=clock.doubtful or daypart == ("am" if hour else "pm"))
    if daypart == "am":
        hour %= 12
    elif daypart == "night":
        hour = 24 if hour == 12 and not clock.minute else hour % 12 if hour < 5 or hour == 12 else hour + 12
    elif daypart == "pm" or hour < 7:
        hour = hour % 12 + 12
    return replace(clock, hour=hour)


def _guessed(text: Text, words: TimeWords, clock: Clock) -> Clock:
    nearby = pattern(words.daypart_nearby).search(text.plain, max(0, clock.start - _NEARBY), clock.end + _NEARBY)
    if nearby and (moved := _in_daypart(clock, words.dayparts[nearby["daypart"]])).hour != clock.hour:
        return replace(moved, doubtful=True)
    if 1 <= clock.hour <= 6:  # nobody books a meeting for three in the morning
        return replace(clock, hour=clock.hour + (0 if nearby else 12), doubtful=True)
    return clock
