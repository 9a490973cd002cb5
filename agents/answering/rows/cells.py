"""A reply's values as numbers and moments, and as the user's language writes them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from despachante.agents.replies.meanings import ANSWERS, translated_state
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.answers import Answers

LONGEST = 500  # characters in a cell
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,12})?")
_MONEY = re.compile(r"(-?)[A-Z]{0,2}[$€£]\s?([0-9]{1,3}(?:[.,]?[0-9]{3}){0,5})[.,]([0-9]{2})")
_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def items(value: Any) -> list[Any]:
    """A cell's values: none, one or several. Go writes a missing date as the year 1."""
    listed = value if isinstance(value, list) else [value]
    return [one for one in listed if one not in (None, "", [], {}) and not str(one).startswith("0001-01-01")]


def one_line(text: str, longest: int = LONGEST) -> str:
    """A system's text must not start a line of its own in a message, nor steer a terminal."""
    line = _UNSAFE.sub(" ", text[: 4 * longest]).strip()
    return line if len(line) <= longest else line[: longest - 1] + "…"


def number(value: Any) -> Decimal | None:
    if type(value) in (int, float) or (isinstance(value, str) and _DECIMAL.fullmatch(value)):
        return Decimal(str(value))
    money = _MONEY.fullmatch(value) if isinstance(value, str) else None
    return Decimal(f"{money[1]}{re.sub('[.,]', '', money[2])}.{money[3]}") if money else None


@dataclass(frozen=True)
class Locale:
    language: str
    now: datetime  # in the user's time zone

    @property
    def words(self) -> Answers:
        return ANSWERS[self.language]

    def moment(self, value: Any) -> date | None:
        """A date, or a datetime on the user's clock. A number is a Unix time, in seconds or milliseconds."""
        with suppress(ValueError, OverflowError, OSError):
            if type(value) is int and (10**8 < value < 10**10 or 10**11 < value < 10**13):
                return datetime.fromtimestamp(value if value < 10**10 else value / 1000, self.now.tzinfo)
            if not isinstance(value, str) or len(value) > 40:
                return None
            if re.match(r"\d{4}-\d\d-\d\d[T ]\d", value):
                found = datetime.fromisoformat(value)
                return found.astimezone(self.now.tzinfo) if found.tzinfo else found.replace(tzinfo=self.now.tzinfo)
            layout = "%Y-%m-%d" if "-" in value else PHRASEBOOKS[self.language].date
            return datetime.strptime(value, layout).date()
        return None

    def day(self, value: Any) -> str | None:
        return found.isoformat()[:10] if (found := self.moment(value)) else None

    def figure(self, value: Decimal, money: bool = False) -> str:
        """Money has its thousands marked, and two decimals or all that it came with."""
        whole, _, fraction = format(value, ",f" if money else "f").partition(".")
        text = f"{whole}.{fraction.rstrip('0').ljust(2 * money, '0')}".removesuffix(".")
        return text.translate(str.maketrans(",.", ".,")) if PHRASEBOOKS[self.language].decimal_comma else text

    def rows(self, count: int) -> str:
        return self.words.rows[min(count, 2)].format(count=count)

    def text(self, value: Any, kind: str = "text", meaning: str = "") -> str:
        if isinstance(value, list):
            return one_line(
                ("; " if kind == "number" else ", ").join(self.text(one, kind, meaning) for one in items(value))
            )
        if isinstance(value, dict):
            return one_line(", ".join(f"{key}: {self.text(one)}" for key, one in value.items() if items(one)))
        phrases = PHRASEBOOKS[self.language]
        if isinstance(value, bool):
            return phrases.true if value else phrases.false
        if not items(value):
            return ""
        if kind == "date" and (found := self.moment(value)):
            return found.strftime(f"{phrases.date} %H:%M" if isinstance(found, datetime) else phrases.date)
        money = kind == "number" and meaning == "money" and _DECIMAL.fullmatch(str(value))
        if money or isinstance(value, float):
            return self.figure(Decimal(str(value)), bool(money))
        return one_line(translated_state(str(value), self.language) if meaning == "status" else str(value))
