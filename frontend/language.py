"""A language's words, and its way of writing numbers and dates."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from babel import dates, numbers

from despachante.frontend.words import WORDS

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?")
_TYPED_DAY = re.compile(r"([0-9]{1,4})\s*[/.\-년]\s*([0-9]{1,2})\s*[/.\-월]\s*([0-9]{1,4})[.일]?")
_TYPED_CLOCK = re.compile(r"([0-9]{1,2})(?:[:h]([0-9]{2})(?::([0-9]{2}))?)?h?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
YEARS_AHEAD = 10  # a year of two digits is the last one so written, up to this far from now


@dataclass(frozen=True)
class Language:
    name: str
    locale: str
    column: int  # in WORDS
    day_layout: str

    def __call__(self, word: str, **parts: object) -> str:
        return WORDS[word][self.column].format(**parts)

    @property
    def point(self) -> str:
        return numbers.get_decimal_symbol(self.locale)

    @property
    def group(self) -> str:
        return numbers.get_group_symbol(self.locale)

    def number(self, value: float, places: int = 0, *, grouped: bool = True) -> str:
        """With at least so many decimal places. It never rounds."""
        digits = format(_exact(value), f"{',' if grouped else ''}.{max(places, decimal_places(value))}f")
        return digits.translate(str.maketrans(",.", self.group + self.point))

    def read_number(self, text: str) -> int | float:
        """Raises `ValueError` for "12.50" in Portuguese, which a lenient reading takes for 1250."""
        group, point = re.escape(self.group), re.escape(self.point)
        bare = re.sub(r"^\s*(R\$|US\$|[$€₩])", "", text).strip()
        if not re.fullmatch(rf"-?([0-9]{{1,30}}|[1-9][0-9]{{0,2}}({group}[0-9]{{3}}){{1,9}})({point}[0-9]+)?", bare):
            raise ValueError(self("not_a_number", text=text.strip()))
        value = Decimal(bare.replace(self.group, "").replace(self.point, "."))
        return int(value) if value == int(value) else float(value)

    def read_whole_number(self, text: str) -> int:
        if not isinstance(value := self.read_number(text), int):
            raise ValueError(self("not_whole", text=text.strip()))
        return value

    def read_day(self, text: str) -> date:
        """In the language's order, or from the year down. Raises `ValueError` for a day that the calendar lacks."""
        order, text = re.findall("[YMD]+", self.day_layout), text.strip()
        found = _TYPED_DAY.fullmatch(text) or re.fullmatch("".join(f"([0-9]{{{len(one)}}})" for one in order), text)
        if found:
            parts = dict(zip(("YYYY", "MM", "DD") if len(found[1]) == 4 else order, found.groups(), strict=True))
            year, last = int(parts["YYYY"]), date.today().year + YEARS_AHEAD
            year = last - (last - year) % 100 if len(parts["YYYY"]) == 2 else year
            with suppress(ValueError):
                if len(parts["YYYY"]) in (2, 4):
                    return date(year, int(parts["MM"]), int(parts["DD"]))
        raise ValueError(self("not_a_day", text=text, example=self.day(date(2025, 12, 31))))

    def read_clock(self, text: str) -> time:
        if (found := _TYPED_CLOCK.fullmatch(text.strip())) and not (found[4] and not 1 <= int(found[1]) <= 12):
            hour, minute, second = (int(part or 0) for part in found.groups()[:3])
            with suppress(ValueError):
                return time(hour % 12 + 12 * (found[4].lower() == "p") if found[4] else hour, minute, second)
        raise ValueError(self("not_a_clock", text=text.strip()))

    def month(self, number: int) -> str:
        return str(dates.get_month_names(context="stand-alone", locale=self.locale)[number])

    def show(self, value: Any, places: int = 0, *, grouped: bool = True) -> str:
        """Any JSON value, for people."""
        if isinstance(value, dict):
            return "\n".join(f"{name}: {self.show(item, grouped=False)}" for name, item in value.items())
        if isinstance(value, list):
            nested = any(isinstance(item, dict | list) for item in value)
            return ("\n" if nested else "; ").join(self.show(item, grouped=False) for item in value)
        if isinstance(value, bool):
            return self("yes" if value else "no")
        if isinstance(value, int | float):
            return self.number(value, places, grouped=grouped)
        return "" if value is None else self._text(str(value))

    def _text(self, text: str) -> str:
        moment = iso_moment(text)
        if isinstance(moment, datetime):
            return f"{self.day(moment)} {self.clock(moment)} {moment.tzname() or ''}".strip()
        return self.day(moment) if moment else text

    def clock(self, moment: time | datetime) -> str:
        return f"{moment:%H:%M:%S}".removesuffix(":00")

    def day(self, day: date) -> str:
        return self.day_layout.replace("YYYY", f"{day.year:04}").replace("MM", f"{day:%m}").replace("DD", f"{day:%d}")


LANGUAGES = {
    "pt": Language("Português", "pt_BR", 0, "DD/MM/YYYY"),
    "en": Language("English", "en_US", 1, "MM/DD/YYYY"),
    "ko": Language("한국어", "ko_KR", 2, "YYYY.MM.DD"),
}


def iso_moment(text: str) -> date | datetime | None:
    with suppress(ValueError):
        if _DAY.fullmatch(text):
            return date.fromisoformat(text)
        if _MOMENT.fullmatch(text):
            return datetime.fromisoformat(text)
    return None


def decimal_places(value: float) -> int:
    return len(format(_exact(value), "f").partition(".")[2])


def _exact(value: float) -> Decimal:
    # Past 15 digits a fraction holds only noise, as in 0.30000000000000004.
    return Decimal(int(value)) if value == int(value) else Decimal(f"{value:.15g}")


def fold(text: str) -> str:
    """Without case or accents, for comparing."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
