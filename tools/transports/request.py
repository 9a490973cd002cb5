"""An HTTP request, and the writing of its parts so that a value can only be a value."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import quote, urlencode

from despachante.tools.errors import Invalid
from despachante.tools.transports.route import Route

Encoding = Literal["json", "form", "multipart"]

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
HEADER_VALUE = re.compile(r"(?! )[ -~\xa0-\xff]*(?<! )")
RESERVED_HEADERS = frozenset({"host", "connection", "content-length", "content-type", "transfer-encoding"})

# Many servers decode %2F before they route, so escaping a slash is not enough.
_PATH_VALUE = re.compile(r"[^/\\\x00-\x1f\x7f]+")


@dataclass(frozen=True)
class Request:
    method: str
    url: str  # safe to show: secrets are masked
    body: Any = None  # JSON; for a form, a list of names and texts
    target: str = field(default="", repr=False)  # the URL as sent
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)
    encoding: Encoding = "json"
    text_reply: bool = False
    unset: tuple[str, ...] = ()
    route: Route = field(default_factory=Route)


def form_pairs(values: Mapping[str, Any], parent: str = "") -> Iterator[tuple[str, str]]:
    """A list repeats its name, and an object's fields are written `address[street]`."""
    for key, value in values.items():
        name = f"{parent}[{key}]" if parent else key
        if isinstance(value, dict):
            yield from form_pairs(value, name)
        else:
            yield from ((name, _text(item)) for item in _items(value))


def fill_path(template: str, values: dict[str, Any]) -> str:
    def escape(slot: re.Match[str]) -> str:
        text = joined(values.get(slot[1], ""))
        if not text:
            raise Invalid("length", 1, slot[1])
        if not _PATH_VALUE.fullmatch(text) or not text.strip(". "):
            raise Invalid("pattern", _PATH_VALUE.pattern, slot[1])
        return quote(text, safe="")

    return PLACEHOLDER.sub(escape, template)


def header_value(name: str, value: Any) -> str:
    text = joined(value)
    if not HEADER_VALUE.fullmatch(text) or not HEADER_NAME.fullmatch(name) or name.lower() in RESERVED_HEADERS:
        raise Invalid("pattern", HEADER_VALUE.pattern, name)
    return text


def query_string(pairs: list[tuple[str, str]]) -> str:
    return "?" + urlencode(pairs, safe="*", quote_via=quote) if pairs else ""


def _items(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list) else [value]


def joined(value: Any, separator: str = ",") -> str:
    return separator.join(map(_text, _items(value)))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return format(Decimal(str(value)), "f").removesuffix(".0")
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
