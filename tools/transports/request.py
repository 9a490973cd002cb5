"""From a tool and its arguments to an HTTP request in which a value can only be a value."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, get_args
from urllib.parse import quote, urlencode, urlsplit

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.redaction import redact
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.tool import Encoding, Endpoint, Location, Tool

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
HEADER_VALUE = re.compile(r"(?! )[ -~\xa0-\xff]*(?<! )")
RESERVED_HEADERS = frozenset({"host", "connection", "content-length", "content-type", "transfer-encoding"})

# Many servers decode %2F before they route, so escaping a slash is not enough.
_PATH_VALUE = re.compile(r"[^/\\\x00-\x1f\x7f]+")
_MAX_URL = 60_000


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


def build_request(tool: Tool, arguments: Mapping[str, Any]) -> Request:
    """Raises `Invalid` for a value that its place in the request can't carry."""
    endpoint = tool.endpoint
    if endpoint is None:
        raise CatalogError("the tool calls no system", "Give it a `system` and a `request`.", tool=tool.name)
    placed = _by_location(tool, endpoint, with_defaults(tool.schema, arguments))
    query = list(_pairs(placed["query"]))
    # The system's own headers come last, so that no value replaces one.
    headers = {name.lower(): _header(name, value) for name, value in placed["header"].items()}
    headers |= {name.lower(): value for name, value in endpoint.headers.items()}

    parts = urlsplit(endpoint.base_url)
    origin, prefix = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
    template, hidden = prefix + endpoint.path, endpoint.secrets
    target = origin + _fill_path(template, placed["path"]) + _query([*endpoint.query, *query])
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" + _fill_path(redact(template, hidden), placed["path"])
    shown += _query([*((name, redact(value, hidden)) for name, value in endpoint.query), *query])
    if len(target) > _MAX_URL:
        raise Invalid("length", _MAX_URL, max(arguments, key=lambda name: len(str(arguments[name])), default=""))
    body, secrets = _body(endpoint, placed), _secrets(endpoint)
    return Request(
        endpoint.method, shown, body, target, headers, secrets, endpoint.encoding, endpoint.text_reply, endpoint.unset
    )


def outline(endpoint: Endpoint) -> str:
    """`GET https://erp.example.com/orders/{id}`, safe to show."""
    parts = urlsplit(endpoint.base_url)
    path = redact(parts.path.rstrip("/") + endpoint.path, endpoint.secrets)
    return f"{endpoint.method} {parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"


def _by_location(tool: Tool, endpoint: Endpoint, arguments: dict[str, Any]) -> dict[str, dict[str, Any]]:
    declared = {(one.path or (one.name,))[0]: one for one in tool.requirements}
    slots = PLACEHOLDER.findall(endpoint.path)
    usual = "query" if endpoint.method in ("GET", "DELETE") else "body"
    placed: dict[str, dict[str, Any]] = {location: {} for location in get_args(Location)}
    for name, value in arguments.items():
        if name not in declared:
            raise Invalid("options", list(declared), name)
        try:
            json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
        except (TypeError, ValueError):  # NaN, half a surrogate pair
            raise Invalid("type", "text", name) from None
        one = declared[name]
        location = "path" if name in slots else one.location or usual
        if one.separator and isinstance(value, list):
            value = one.separator.join(map(_text, value))
        placed[location][one.sent_name or name] = value
    return placed


def _body(endpoint: Endpoint, placed: dict[str, dict[str, Any]]) -> Any:
    if placed["whole_body"]:
        return next(iter(placed["whole_body"].values()))
    if not placed["body"] and endpoint.method in ("GET", "DELETE"):
        return None
    return placed["body"] if endpoint.encoding == "json" else list(_pairs(placed["body"]))


def _pairs(values: Mapping[str, Any], parent: str = "") -> Iterator[tuple[str, str]]:
    """A list repeats its name, and an object's fields are written `address[street]`."""
    for key, value in values.items():
        name = f"{parent}[{key}]" if parent else key
        if isinstance(value, dict):
            yield from _pairs(value, name)
        else:
            yield from ((name, _text(item)) for item in _items(value))


def _fill_path(template: str, values: dict[str, Any]) -> str:
    def escape(slot: re.Match[str]) -> str:
        text = _joined(values.get(slot[1], ""))
        if not text:
            raise Invalid("length", 1, slot[1])
        if not _PATH_VALUE.fullmatch(text) or not text.strip(". "):
            raise Invalid("pattern", _PATH_VALUE.pattern, slot[1])
        return quote(text, safe="")

    return PLACEHOLDER.sub(escape, template)


def _header(name: str, value: Any) -> str:
    text = _joined(value)
    if not HEADER_VALUE.fullmatch(text) or not HEADER_NAME.fullmatch(name) or name.lower() in RESERVED_HEADERS:
        raise Invalid("pattern", HEADER_VALUE.pattern, name)
    return text


def _query(pairs: list[tuple[str, str]]) -> str:
    return "?" + urlencode(pairs, safe="*", quote_via=quote) if pairs else ""


def _items(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list) else [value]


def _joined(value: Any) -> str:
    return ",".join(map(_text, _items(value)))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return format(Decimal(str(value)), "f").removesuffix(".0")
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _secrets(endpoint: Endpoint) -> tuple[str, ...]:
    # A system may echo "Bearer abc" or only "abc". A header as short as "2" is no key, and masking it garbles messages.
    written = [form for value in endpoint.headers.values() for form in (value, value.rpartition(" ")[2])]
    return (*endpoint.secrets, *(form for form in written if len(form) >= 6))
