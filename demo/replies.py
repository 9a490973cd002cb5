"""The shape of the demo's replies, and how it writes their cells."""

from datetime import date

from fastapi.exceptions import RequestValidationError

from despachante.demo.database import today
from despachante.demo.seed import FIRST_YEAR

Row = dict[str, str | int | float]
Report = dict[str, list[Row]]  # each title with its rows

_MONTHS = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"


def reais(cents: float) -> str:
    digits = f"{abs(cents) / 100:,.2f}".translate(str.maketrans(",.", ".,"))
    return f"{'-' if cents < 0 else ''}R$ {digits}"


def month_name(year: int, month: int) -> str:
    return f"{_MONTHS.split()[month - 1]} de {year}"


def day_name(iso: str) -> str:
    return f"{date.fromisoformat(iso):%d/%m/%Y}"


def check_year(year: int) -> None:
    if not FIRST_YEAR <= year <= today().year:
        message = f"Só há dados de {FIRST_YEAR} a {today().year}."
        raise RequestValidationError([{"type": "value_error", "loc": ("query", "year"), "msg": message, "input": year}])
