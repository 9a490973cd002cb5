"""Places a date phrase on the calendar, filling in what wasn't said."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from dateutil.easter import easter

from despachante.languages.grammar.match import Prefer
from despachante.values.time import almanac
from despachante.values.time.almanac import DAY, MONTHS_IN, Period
from despachante.values.time.durations import Duration
from despachante.values.time.phrases import Phrase

TOO_FAR = 300  # days beyond the nearest reading


@dataclass(frozen=True)
class Placed:
    first: date
    last: date | None = None  # set for a period
    doubtful: bool = False


@dataclass(frozen=True)
class Viewpoint:
    today: date
    prefer: Prefer
    next_is_next_week: bool = False


def place(phrase: Phrase, view: Viewpoint) -> Placed | None:
    """None when there is no such date."""
    try:
        placed = _counted(phrase, phrase.offset, view) if phrase.offset else _placed(phrase, view)
    except (ValueError, OverflowError):
        return None
    unlikely = not 1900 <= placed.first.year < 2100
    return replace(placed, doubtful=placed.doubtful or phrase.doubtful or phrase.vague or unlikely)


def _counted(phrase: Phrase, offset: Duration, view: Viewpoint) -> Placed:
    anchor = replace(phrase, offset=None)
    from_date = offset.anchored
    base = _placed(anchor, view) if anchor.facts and from_date else Placed(view.today, doubtful=from_date)
    if offset.whole:
        alike = (base.first, base.last) == almanac.around(base.first, offset.unit, 0)
        return Placed(*almanac.around(base.first, offset.unit, int(offset.amount)), base.doubtful or not alike)
    if base.last and offset.role == "from_date" and offset.amount > 0 and offset.unit == "day":
        base = replace(base, first=base.last)  # days after a period count from its end
    if offset.business and offset.unit == "day":
        day = almanac.add_weekdays(base.first, int(offset.amount))
    else:
        day = almanac.add(base.first, offset.amount, offset.unit)
    if offset.role == "window":
        return Placed(min(day, view.today), max(day, view.today))
    if phrase.weekday is not None and not from_date:  # "sexta, daqui a duas semanas"
        moved = day + DAY * (phrase.weekday - day.weekday())
        return Placed(moved, doubtful=moved != day and offset.unit != "week")
    return Placed(day, doubtful=base.doubtful or base.last is not None or offset.business)


def _placed(phrase: Phrase, view: Viewpoint) -> Placed:
    if phrase.facts.keys() <= {"weekday", "shift"} and phrase.weekday is not None:
        if phrase.closest:
            return Placed(view.today + DAY * ((phrase.weekday - view.today.weekday() - 1) % 7 + 1))
        return _weekday(phrase.weekday, phrase.shift, view)
    if phrase.period or (phrase.year is not None and (phrase.month is not None or phrase.day is None)):
        return _within(phrase, view.today.year if phrase.year is None else phrase.year, phrase.month)
    # The year is missing, and perhaps the month: try those around today.
    options = []
    yearly = phrase.month is not None or phrase.easter is not None or phrase.part in MONTHS_IN
    for step in range(-4, 5) if yearly or phrase.weekday is None else range(-14, 15):
        with suppress(ValueError, OverflowError):
            if yearly:
                options.append((step, _within(phrase, view.today.year + step, phrase.month)))
            else:
                month = view.today + almanac.MONTH * step
                options.append((step, _within(phrase, phrase.year or month.year, month.month)))
    return _choose(options, phrase, view)


def _choose(options: list[tuple[int, Placed]], phrase: Phrase, view: Viewpoint) -> Placed:
    def distance(option: tuple[int, Placed]) -> int:
        """Days from today, negative in the past and zero inside a period."""
        placed = option[1]
        return max((placed.first - view.today).days, 0) + min(((placed.last or placed.first) - view.today).days, 0)

    if phrase.shift == 0 and phrase.weekday is None:
        return min(options, key=lambda option: abs(option[0]))[1]
    if phrase.shift:
        return min((o for o in options if distance(o) * phrase.shift > 0), key=lambda o: abs(distance(o)))[1]
    side = {"future": 1, "past": -1, "nearest": 0}[view.prefer]
    ranked = sorted((o for o in options if distance(o) * side >= 0), key=lambda o: (abs(distance(o)), -o[0]))
    if not ranked:
        raise ValueError("no such date near today")
    step, placed = ranked[0]
    if placed.doubtful and phrase.month is None:  # in "sexta-feira 13", the weekday tells the month
        return replace(next((p for _, p in ranked if not p.doubtful), placed), doubtful=True)
    # A tense is weak evidence against a date only weeks from today.
    far = abs(distance(ranked[0])) - min(abs(distance(option)) for option in options) > TOO_FAR
    return replace(placed, doubtful=placed.doubtful or far or (not side and step != 0))


def _within(phrase: Phrase, year: int, month: int | None) -> Placed:
    if phrase.easter is not None:
        return Placed(easter(year) + DAY * phrase.easter)
    if phrase.day is not None and month is not None:
        day = date(year, month, phrase.day)
        return Placed(day, doubtful=phrase.weekday not in (None, day.weekday()))
    period = phrase.period or (almanac.months(year, 1, 12) if month is None else almanac.months(year, month))
    if phrase.nth is not None and phrase.part == "workday":  # doubtful, because holidays are unknown
        start = period[1] + DAY if phrase.nth < 0 else period[0] - DAY
        return Placed(almanac.add_weekdays(start, phrase.nth), doubtful=True)
    if phrase.nth is not None and phrase.part == "day":
        return Placed(almanac.nth_day(period, phrase.nth))
    if phrase.nth is not None and phrase.part:
        period = almanac.nth_part(period, phrase.part, phrase.nth)
    if phrase.weekday is not None:
        nth = phrase.nth if phrase.nth is not None and not phrase.part else 1
        return Placed(almanac.nth_weekday(period, phrase.weekday, nth), doubtful=phrase.part == "week")
    return _edge(period, phrase.edge) if phrase.edge else Placed(*period)


def _edge(period: Period, edge: str) -> Placed:
    first, last = period
    if edge == "middle":
        return Placed(first + DAY * ((last - first).days // 2 - ((last - first).days == 30)), doubtful=True)
    if edge == "end":  # a week ends on Friday at work, and on Sunday in the calendar
        return Placed(last - DAY * 2, doubtful=True) if (last - first).days == 6 else Placed(last)
    return Placed(first, doubtful=edge == "early") if edge != "late" else Placed(last, doubtful=True)


def _weekday(weekday: int, shift: int | None, view: Viewpoint) -> Placed:
    today = view.today
    this_week = today + DAY * (weekday - today.weekday())
    coming = this_week if this_week > today else this_week + DAY * 7
    gone = this_week if this_week < today else this_week - DAY * 7
    if shift is None:
        if this_week == today:
            return Placed(coming if view.prefer == "future" else today, doubtful=True)
        if view.prefer == "nearest":  # who means a day gone by nearly always says so, with a verb in the past
            return Placed(coming, doubtful=coming != this_week)
        return Placed(coming if view.prefer == "future" else gone)
    if shift == 0:
        if this_week < today and view.prefer == "future":
            return Placed(coming, doubtful=True)
        return Placed(this_week, doubtful=this_week < today and view.prefer != "past")
    # "Next Friday" is the first to come for some, and next week's for others. Often they are the same day.
    closest, by_week = (coming if shift > 0 else gone), this_week + DAY * 7 * shift
    return Placed(by_week if view.next_is_next_week or abs(shift) > 1 else closest, doubtful=closest != by_week)
