"""A tool that is an HTTP endpoint: where each argument goes in the request, and what may be shown of it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, get_args
from urllib.parse import unquote, urlsplit

import httpx

from despachante.tools.errors import Invalid
from despachante.tools.redaction import redact
from despachante.tools.results import Limits, ToolResult
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.tool import Delivery, Location, Requirement, Tool, Transport
from despachante.tools.transports import request as write
from despachante.tools.transports.attempts import deliver
from despachante.tools.transports.oauth import OAuth, send_authorized
from despachante.tools.transports.request import PLACEHOLDER, Encoding, Request
from despachante.tools.transports.route import Route
from despachante.tools.transports.send import on_same_system, send

_MAX_URL = 60_000
_BODILESS = ("GET", "DELETE")
_OF_A_WRITE = ("content-type", "idempotency-key")


@dataclass(frozen=True)
class Endpoint(Transport):
    method: str
    base_url: str
    path: str
    headers: dict[str, str] = field(default_factory=dict, repr=False)  # may hold secrets
    query: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # sent with every call
    secrets: tuple[str, ...] = field(default=(), repr=False)  # masked wherever a call is shown
    encoding: Encoding = "json"  # of the body
    text_reply: bool = False  # a reply that is not JSON is passed on as text
    oauth: OAuth | None = None
    forwards_token: bool = False  # the caller's own JWT goes as the bearer token
    unset: tuple[str, ...] = ()
    content_type: str = ""  # of a JSON body, where it isn't application/json
    accept: str = ""
    route: Route = field(default_factory=Route)

    def send(self, delivery: Delivery) -> ToolResult:
        request, reads = self.request(delivery.tool, delivery.arguments), delivery.tool.effect == "read"
        key = {} if reads else {"idempotency-key": delivery.idempotency_key}
        request = replace(request, headers=key | request.headers, secrets=(*request.secrets, *delivery.secrets))
        attempt = partial(self._send, request, delivery.limits)
        result = deliver(attempt, delivery.limits, repeatable=reads, renews=self.oauth is not None)
        if (result.status, result.problem) == (201, None) and not result.data and result.headers.get("location"):
            return replace(result, data=self._created(request, result.headers["location"], delivery))
        return result

    def _send(self, request: Request, limits: Limits) -> ToolResult:
        return send_authorized(self.oauth, request, limits) if self.oauth else send(request, limits)

    def _created(self, request: Request, location: str, delivery: Delivery) -> Any:
        """The new record of a 201 that only says where it is. The write is done, whatever becomes of this read."""
        if url := on_same_system(httpx.URL(request.target), location):
            keys = [(name, value) for name, value in self.query if value in self.secrets and name not in url.params]
            headers = {name: value for name, value in request.headers.items() if name not in _OF_A_WRITE}
            target = str(url.copy_merge_params(httpx.QueryParams(tuple(keys))) if keys else url)
            read = replace(request, method="GET", target=target, body=None, headers=headers, encoding="json")
            line = redact(f"GET {url.copy_with(userinfo=b'', query=None, fragment=None)}", request.secrets)
            found = delivery.further_read(line, partial(self._send, read, delivery.limits))
            if not found.problem and isinstance(found.data, dict) and found.data:
                return found.data
        address = re.split("[?#]", location)[0]  # its query may hold a key
        last = unquote(address.rstrip("/").rpartition("/")[2])
        return {"id": int(last) if re.fullmatch("[1-9][0-9]{0,17}", last) else last, "location": address}

    def preview(self, tool: Tool, arguments: Mapping[str, Any]) -> str:
        return f"{self.method} {self.request(tool, arguments).url}"

    def on_behalf(self, token: str) -> "Endpoint":
        headers = self.headers | {"Authorization": f"Bearer {token}"}
        return replace(self, headers=headers, secrets=(*self.secrets, token))

    def location(self, requirement: Requirement) -> Location:
        return requirement.location or ("query" if self.method in _BODILESS else "body")

    def outline(self) -> str:
        """`GET https://erp.example.com/orders/{id}`, safe to show."""
        return f"{self.method} {''.join(self._shown())}"

    def request(self, tool: Tool, arguments: Mapping[str, Any]) -> Request:
        """Raises `Invalid` for a value that its place in the request can't carry."""
        placed = self._by_location(tool, tool.as_sent(with_defaults(tool.schema, arguments)))
        query = list(write.form_pairs(placed["query"]))
        # The system's own headers come last, so that no value replaces one.
        body = self._body(placed)
        media = {"accept": self.accept, "content-type": self.content_type if body is not None else ""}
        headers = {name: value for name, value in media.items() if value}
        headers |= {name.lower(): write.header_value(name, value) for name, value in placed["header"].items()}
        headers |= {name.lower(): value for name, value in self.headers.items()}

        parts, (origin, template) = urlsplit(self.base_url), self._shown()
        path = write.fill_path(parts.path.rstrip("/") + self.path, placed["path"])
        target = f"{parts.scheme}://{parts.netloc}{path}{write.query_string([*self.query, *query])}"
        shown = origin + write.fill_path(template, placed["path"])
        shown += write.query_string([*((name, redact(value, self.secrets)) for name, value in self.query), *query])
        if len(target) > _MAX_URL:
            raise Invalid("length", _MAX_URL, max(arguments, key=lambda name: len(str(arguments[name])), default=""))
        request = Request(self.method, shown, body, target, headers, self._echoed(), self.encoding, self.text_reply)
        return replace(request, unset=self.unset, route=self.route)

    def _shown(self) -> tuple[str, str]:
        """The origin and the path's template, with no secret."""
        parts = urlsplit(self.base_url)
        template = redact(parts.path.rstrip("/") + self.path, self.secrets)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", template

    def _by_location(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, dict[str, Any]]:
        declared = {(one.path or (one.name,))[0]: one for one in (*tool.preset, *tool.requirements)}
        slots = PLACEHOLDER.findall(self.path)
        placed: dict[str, dict[str, Any]] = {location: {} for location in get_args(Location)}
        for name, value in arguments.items():
            if name not in declared and name not in tool.fixed:
                raise Invalid("options", list(declared), name)
            try:
                json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
            except (TypeError, ValueError):  # NaN, half a surrogate pair
                raise Invalid("type", "text", name) from None
            one = declared.get(name) or Requirement(name, name)
            location = "path" if name in slots else self.location(one)
            if value is None and (location not in ("body", "whole_body") or self.encoding != "json"):
                continue  # only JSON has a null
            if one.separator and isinstance(value, list):
                value = write.joined(value, one.separator)
            placed[location][one.sent_name or name] = value
        return placed

    def _body(self, placed: dict[str, dict[str, Any]]) -> Any:
        if placed["whole_body"]:
            return next(iter(placed["whole_body"].values()))
        if not placed["body"] and self.method in _BODILESS:
            return None
        return placed["body"] if self.encoding == "json" else list(write.form_pairs(placed["body"]))

    def _echoed(self) -> tuple[str, ...]:
        # A system may echo "Bearer abc" or only "abc". A header as short as "2" is no key, and masking it garbles text.
        written = [form for value in self.headers.values() for form in (value, value.rpartition(" ")[2])]
        return (*self.secrets, *(form for form in written if len(form) >= 6))


def endpoint_of(tool: Tool) -> Endpoint | None:
    """For the checks of a catalog that are about HTTP itself. A mocked endpoint counts."""
    return tool.transport.real if isinstance(tool.transport.real, Endpoint) else None
