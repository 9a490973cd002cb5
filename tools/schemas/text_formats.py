"""The `format`s of JSON Schema that a value is checked against. Any other is only a note."""

import re
from collections.abc import Callable
from datetime import datetime, time
from functools import partial
from typing import Any

from jsonschema import FormatChecker
from pydantic import AnyUrl

_LIBRARY = FormatChecker(("uuid", "ipv4", "ipv6", "date"))
_AMOUNT = r"[0-9]+(?:\.[0-9]+)?"
_DURATION = (
    rf"P(?:{_AMOUNT}W|(?=.)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}D)?"
    rf"(?:T(?=.)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?)"
)
_LABEL = r"(?!-)[A-Za-z0-9-]{1,63}(?<!-)"
_CLOCK = r"\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?"  # with no offset where the user's zone is not known
_EMAIL = r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)*"
_URI = r"[\w!#$%&'()*+,./:;=?@\[\]~-]*"


def _shaped(shape: str, parse: Callable[[str], Any] = str) -> Callable[[str], bool]:
    def fits(text: str) -> bool:
        try:
            return bool(re.fullmatch(shape, text)) and parse(text) is not None
        except ValueError:
            return False

    return fits


MOMENTS = ("date", "time", "date-time")
TEXT_FORMATS: dict[str, Callable[[str], bool]] = {
    **{name: partial(_LIBRARY.conforms, format=name) for name in _LIBRARY.checkers},
    **dict.fromkeys(("email", "idn-email"), _shaped(_EMAIL)),
    **dict.fromkeys(("uri", "url", "iri"), _shaped(_URI, AnyUrl)),
    **dict.fromkeys(("uri-reference", "iri-reference"), _shaped(_URI)),
    "time": _shaped(_CLOCK, time.fromisoformat),
    "date-time": _shaped(rf"\d{{4}}-\d\d-\d\dT{_CLOCK}", datetime.fromisoformat),
    "duration": _shaped(_DURATION),
    "hostname": _shaped(rf"(?=.{{1,253}}$){_LABEL}(?:\.{_LABEL})*\.?"),
    "json-pointer": _shaped(r"(?:/(?:[^~/]|~[01])*)*"),
    "byte": _shaped(r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"),
}
_BITS = {"int32": 32, "int64": 64}


def fits_format(name: str, value: Any) -> bool:
    if type(value) is int and name in _BITS:
        return bool(-(2 ** (_BITS[name] - 1)) <= value < 2 ** (_BITS[name] - 1))
    return not isinstance(value, str) or name not in TEXT_FORMATS or TEXT_FORMATS[name](value)
