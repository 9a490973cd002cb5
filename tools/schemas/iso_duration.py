"""A length of time in words, as ISO 8601 writes it: "ten minutes" is PT10M."""

import re
from datetime import UTC, datetime
from fractions import Fraction

from despachante.languages import FIRST, LANGUAGES
from despachante.values import Context, convert, detect_language, find, fold, unit_named
from despachante.values.cues import ANY

_JOINING = re.compile(rf"(?:[\s,.]|{ANY.lasting})*")
_WORD = re.compile(rf"\s*([^\W\d]+?)(?:\b|(?={ANY.lasting}))")
_MONTHS = ("month", "quarter", "semester", "year")
_DAYS = ("day", "week")


def iso_duration(text: str) -> str | None:
    """None unless the whole text is one length of time."""
    languages = dict.fromkeys([detect_language(text) or FIRST, *LANGUAGES])
    return next(filter(None, (_read(text, language) for language in languages)), None)


def _read(text: str, language: str) -> str | None:
    # Months, days and seconds stay apart: a month has no fixed number of days.
    totals = dict.fromkeys(("month", "day", "second"), Fraction(0))
    rest, end = "", 0
    for match in sorted(find("number", text, Context(language, datetime.now(UTC))), key=lambda m: (m.start, -m.end)):
        if match.start < end:
            continue
        unit = "month" if match.unit in _MONTHS else "day" if match.unit in _DAYS else "second"
        amount = convert(match.value, match.unit, unit) if match.unit and not match.problem else None
        if amount is None or amount < 0 or match.doubtful:
            return None
        totals[unit] += Fraction(str(amount))
        rest, end = f"{rest} {text[end : match.start]}", match.end
        word = _WORD.match(text, end)  # a match ends before its unit
        end = word.end() if word and unit_named(word[1]) == match.unit else end
    if not end or not _JOINING.fullmatch(fold(f"{rest} {text[end:]}")) or totals["month"].denominator > 1:
        return None
    (years, months), (days, part) = divmod(totals["month"], 12), divmod(totals["day"], 1)
    minutes, seconds = divmod(totals["second"] + part * 86400, 60)
    hours, minutes = divmod(minutes, 60)
    day, clock = _written("YMD", years, months, days), _written("HMS", hours, minutes, seconds)
    return f"P{day}T{clock}" if clock else f"P{day}" if day else "PT0S"


def _written(letters: str, *amounts: Fraction | int) -> str:
    """RFC 3339 skips no unit between two others: PT1H0M5S."""
    used = [at for at, amount in enumerate(amounts) if amount]
    kept = range(used[0], used[-1] + 1) if used else ()
    return "".join(f"{float(amounts[at]):.6f}".rstrip("0").rstrip(".") + letters[at] for at in kept)
