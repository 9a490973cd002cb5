"""A language's words, and its way of writing numbers and dates."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from babel import dates, numbers

from despachante.frontend.words import WORDS

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?")


@dataclass(frozen=True)
class Language:
    name: str
    locale: str
    column: int  # in WORDS
    day_layout: str  # as Streamlit's date widget spells it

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
        with suppress(ValueError):
            if _DAY.fullmatch(text):
                return self._day(date.fromisoformat(text))
            if _MOMENT.fullmatch(text):
                moment = datetime.fromisoformat(text)
                clock = f"{moment:%H:%M:%S}".removesuffix(":00")
                return f"{self._day(moment)} {clock} {moment.tzname() or ''}".strip()
        return text

    def _day(self, day: date) -> str:
        return self.day_layout.replace("YYYY", f"{day.year:04}").replace("MM", f"{day:%m}").replace("DD", f"{day:%d}")


LANGUAGES = {
    "pt": Language("Português", "pt_BR", 0, "DD/MM/YYYY"),
    "en": Language("English", "en_US", 1, "MM/DD/YYYY"),
    "ko": Language("한국어", "ko_KR", 2, "YYYY.MM.DD"),
}


def decimal_places(value: float) -> int:
    return len(format(_exact(value), "f").partition(".")[2])


def _exact(value: float) -> Decimal:
    # Past 15 digits a fraction holds only noise, as in 0.30000000000000004.
    return Decimal(int(value)) if value == int(value) else Decimal(f"{value:.15g}")


def fold(text: str) -> str:
    """Without case or accents, for comparing."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
