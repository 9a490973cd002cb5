"""Date and time layouts as descriptions spell them: `DD/MM/AAAA`, `YYYY-MM-DD HH:mm`."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from despachante.values.cues import ANY

_YEAR, _FULL_YEAR = f"(?:{ANY.year_letter * 2}){{1,2}}", ANY.year_letter * 4
_DATE = (
    rf"{_YEAR}[-/.]?MM[-/.]?DD|(?:DD[-/.]?MM|MM[-/.]?DD)[-/.]?{_YEAR}"
    rf"|{_FULL_YEAR}[-/.]?MM|MM[-/.]?{_FULL_YEAR}|MM[-/]{_YEAR}"
)
_TIME = r"HH(?:24)?[:h]?M[MI](?::?SS)?(?: ?AM/PM)?"
_LAYOUT = re.compile(
    rf"(?<![a-z])(?:(?P<date>{_DATE})(?:(?P<gap>'?T'?| )(?P<clock>{_TIME})(?:\.S+)?(?P<utc>'?Z)?)?|(?P<time>{_TIME}))"
    r"(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    date: str = ""
    gap: str = ""
    time: str = ""
    utc: bool = False

    @property
    def type(self) -> str:
        return ("date" if self.date else "") + ("time" if self.time else "")

    def __str__(self) -> str:
        return self.date + self.gap + self.time + "Z" * self.utc

    def read(self, text: str) -> datetime:
        """The inverse of `write`. Raises `ValueError` for text in another layout."""
        if self.date.isalpha() and not self.time:
            text = text.zfill(len(self.date))  # sent as an integer, 01042023 lost its zero
        return datetime.strptime(text, self._directives() + ("%z" if text.endswith("Z") else ""))

    def write(self, moment: datetime) -> str:
        # A moment with no offset gets no `Z`: that would shift it by the user's offset.
        moment, zone = (moment.astimezone(UTC), "Z") if self.utc and moment.tzinfo else (moment, "")
        # These two directives differ between platforms and locales.
        fixed = self._directives().replace("%Y", f"{moment.year:04}").replace("%p", "AM" if moment.hour < 12 else "PM")
        return moment.strftime(fixed) + zone

    def _directives(self) -> str:
        date = re.sub(ANY.year_letter, "Y", self.date.upper())
        hour = "%I" if "AM/PM" in self.time.upper() else "%H"
        clock = {"AM/PM": "%p", "HH24": hour, "HH": hour, "MM": "%M", "MI": "%M", "SS": "%S"}
        return _fill(date, {"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d"}) + self.gap + _fill(self.time, clock)


def find_layout(text: str) -> Layout | None:
    found = _LAYOUT.search(text)
    if not found:
        return None
    gap = (found["gap"] or "").strip("'").upper()
    return Layout(found["date"] or "", gap, found["clock"] or found["time"] or "", bool(found["utc"]))


def _fill(layout: str, parts: dict[str, str]) -> str:
    return re.sub("|".join(parts), lambda token: parts[token[0].upper()], layout, flags=re.IGNORECASE)
