"""Calendar arithmetic. Dates out of range raise ValueError or OverflowError."""

from datetime import date, timedelta
from fractions import Fraction

from dateutil.relativedelta import relativedelta

Period = tuple[date, date]
MONTHS_IN = {"month": 1, "bimester": 2, "quarter": 3, "third": 4, "semester": 6, "year": 12}
DAY, MONTH = timedelta(days=1), relativedelta(months=1)


def add(day: date, amount: Fraction, unit: str) -> date:
    if unit in MONTHS_IN:
        months = amount * MONTHS_IN[unit]
        return day + MONTH * int(months) + DAY * round((months - int(months)) * 30)
    return day + DAY * round(amount * (7 if unit == "week" else 1))


def add_weekdays(day: date, count: int) -> date:
    """Counts Monday to Friday; holidays are unknown."""
    step = 1 if count > 0 else -1
    weeks, rest = divmod(abs(count) - 1, 5) if count else (0, -1)
    day += DAY * 7 * weeks * step
    for _ in range(rest + 1):
        day += DAY * step
        while day.weekday() > 4:
            day += DAY * step
    return day


def months(year: int, month: int, count: int = 1) -> Period:
    first = date(year, month, 1)
    return first, first + relativedelta(months=count - 1, day=31)


def around(day: date, unit: str, shift: int) -> Period:
    """The week (from Monday), month, quarter... that holds `day`, moved by `shift` of them."""
    if unit in MONTHS_IN:
        size = MONTHS_IN[unit]
        first = date(day.year, (day.month - 1) // size * size + 1, 1) + MONTH * size * shift
        return months(first.year, first.month, size)
    if unit == "fortnight":
        moved, half = divmod((day.day > 15) + shift, 2)
        return nth_part(around(day, "month", moved), unit, half + 1)
    monday = day + DAY * (7 * shift - day.weekday())
    return monday + DAY * (5 if unit == "weekend" else 0), monday + DAY * 6


def nth_part(whole: Period, unit: str, nth: int) -> Period:
    """The nth quarter of a year, or week of a month; -1 is the last, and -2 the one before."""
    first, last = whole
    if unit in MONTHS_IN:
        size = MONTHS_IN[unit]
        return months(first.year, 13 + nth * size if nth < 0 else (nth - 1) * size + 1, size)
    if unit == "fortnight":
        if nth not in (1, 2, -1, -2):
            raise ValueError("a month has two fortnights")
        return (first, first + DAY * 14) if nth in (1, -2) else (first + DAY * 15, last)
    # As in ISO 8601, a week belongs where its Thursday is.
    return around(nth_weekday(whole, 5 if unit == "weekend" else 3, nth), unit, 0)


def nth_weekday(whole: Period, weekday: int, nth: int) -> date:
    first, last = whole
    if nth < 0:
        return _inside(whole, last - DAY * ((last.weekday() - weekday) % 7 - 7 * (nth + 1)))
    return _inside(whole, first + DAY * ((weekday - first.weekday()) % 7 + 7 * (nth - 1)))


def nth_day(whole: Period, nth: int) -> date:
    return _inside(whole, whole[1] + DAY * (nth + 1) if nth < 0 else whole[0] + DAY * (nth - 1))


def _inside(whole: Period, day: date) -> date:
    if not whole[0] <= day <= whole[1]:
        raise ValueError("the period has no such day")
    return day
