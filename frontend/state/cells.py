"""Finds the money and the dates that a system sent already written out."""

import re
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from despachante.frontend.language import LANGUAGES, Language, iso_moment
from despachante.frontend.state.tables import is_number

_MONEY = re.compile(r"(?P<minus>[-−]?)\s?(?P<sign>R\$|US\$|\$|₩)\s?(?P<digits>-?[\d.,]+)")
_SLASHED = re.compile(r"\d\d?/\d\d?/\d{4}")


class Amount(NamedTuple):
    number: float
    sign: str  # of its currency, if it has one


def amount(value: Any) -> Amount | None:
    if is_number(value):
        return Amount(value, "") if abs(value) < 1e300 else None
    if isinstance(value, str) and (money := _MONEY.fullmatch(value)):
        with suppress(ValueError):  # the sign tells which marks it uses
            number = LANGUAGES["pt" if money["sign"] == "R$" else "en"].read_number(money["digits"])
            return Amount(-number if money["minus"] else number, money["sign"])
    return None


def typed(column: list[Any], language: Language) -> list[Any]:
    """With an `Amount`, a `date` or a `datetime` in place of each text that is one."""
    days = _days([one for one in column if isinstance(one, str) and _SLASHED.fullmatch(one)], language)
    return [(amount(one) or iso_moment(one) or days.get(one, one)) if isinstance(one, str) else one for one in column]


def _days(texts: list[str], language: Language) -> dict[str, date]:
    """In the reader's own order of day and month, unless one of them can't be."""
    for order in sorted((LANGUAGES["pt"], LANGUAGES["en"]), key=lambda one: one is not language):
        with suppress(ValueError):
            return {text: order.read_day(text) for text in texts}
    return {}
