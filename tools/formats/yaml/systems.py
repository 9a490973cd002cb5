"""The systems of a YAML catalog, and the endpoint that each tool calls on one."""

import re
from dataclasses import replace
from typing import cast, get_args
from urllib.parse import parse_qsl

import httpx

from despachante.tools.formats.yaml.auth import basic, with_auth
from despachante.tools.formats.yaml.entry import VARIABLE, Entry, suggest
from despachante.tools.tool import Requirement
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.request import HEADER_NAME, HEADER_VALUE, PLACEHOLDER, RESERVED_HEADERS, Encoding

_REQUEST = re.compile(r"(GET|POST|PUT|PATCH|DELETE)\s+(/[^\s?#]*)(?:\?([^\s#]*))?", re.IGNORECASE)


def is_off(entry: Entry) -> bool:
    return _when_unset(entry) == "off" and bool(entry.unset())


def _when_unset(entry: Entry) -> str:
    return entry["when_unset"].choice(("error", "off", "refuse")) if entry["when_unset"] else "error"


def load_system(entry: Entry) -> Endpoint:
    """What a system's tools share, as an endpoint with no method or path yet."""
    entry.allow(("base_url", "headers", "auth", "when_unset"))
    if _when_unset(entry) != "error" and (unset := entry.unset()):
        # Nothing is sent, so the address serves only to show the call.
        known = {"base_url": "http://unset.invalid" if entry["base_url"].unset() else entry["base_url"].value}
        return replace(load_system(replace(entry, value=known)), unset=unset)
    url = parse_base_url(entry["base_url"])
    headers = {name: _header(name, value) for name, value in entry["headers"].fields().items()}
    query = tuple(url.params.multi_items())
    secrets = [value for _, value in query]
    secrets += [secret for header in entry["headers"].fields().values() for secret in _variables(header, header.value)]
    # A variable up to the host is an address; one further on may be a key.
    secrets += _variables(entry, re.sub(r"^(\w+://)?[^/?]*", "", entry["base_url"].value))
    if url.userinfo:
        headers.setdefault("Authorization", basic(url.username, url.password))
        secrets += [url.password or url.username, basic(url.username, url.password).removeprefix("Basic ")]
    bare = url.copy_with(username=None, password=None, query=None, fragment=None)
    system = Endpoint("", str(bare).rstrip("/"), "", headers, query, tuple(filter(None, secrets)))
    for auth in entry["auth"].each():
        system = with_auth(system, auth)
    if system.forwards_token and (system.oauth or "authorization" in map(str.lower, system.headers)):
        raise entry["auth"].error("the caller's token would replace the system's own", "Keep one Authorization.")
    return system


def load_endpoint(tool: Entry, systems: dict[str, Endpoint]) -> Endpoint | None:
    request, named = tool["request"], tool["system"]
    if not request and not named:
        return None
    found = _REQUEST.fullmatch(request.text()) if request else None
    if not found:
        raise request.error("expected a method and a path", "Write it like `request: GET /orders/{id}`.")
    name = next(iter(systems)) if not named and len(systems) == 1 else named.text() if named else ""
    if name not in systems:
        problem = f"no system is named {name!r}" if name else "the request needs a system"
        raise named.error(problem, suggest(name, systems) if systems else "Define it under `systems`.")
    if PLACEHOLDER.search(found[3] or ""):
        raise request.error("the query holds a {placeholder}", "Remove it and give the requirement `in: query`.")
    system = systems[name]
    query = (*system.query, *parse_qsl(found[3] or "", keep_blank_values=True))
    secrets = (*system.secrets, *_variables(request, request.value))
    return replace(
        system,
        method=found[1].upper(),
        path=found[2],
        query=query,
        secrets=secrets,
        encoding=cast(Encoding, tool["body"].choice(get_args(Encoding))) if tool["body"] else "json",
        text_reply=bool(tool["reply"]) and tool["reply"].choice(("json", "text")) == "text",
        oauth=system.oauth and replace(system.oauth, scopes=tool["scopes"].names() or system.oauth.scopes),
    )


def place(requirements: list[Requirement], endpoint: Endpoint, tool: Entry) -> list[Requirement]:
    """Give path requirements their location, and refuse any that has nowhere to go."""
    slots, names = PLACEHOLDER.findall(endpoint.path), [requirement.name for requirement in requirements]
    for slot in (slot for slot in slots if slot not in names):
        raise tool["request"].error(f"{{{slot}}} names no requirement", f"Add a requirement named {slot!r}.")
    entries = tool["requirements"]
    placed = [_place(one, one.name in slots, endpoint, entries[(one.path or (one.name,))[0]]) for one in requirements]
    usual = "query" if endpoint.method in ("GET", "DELETE") else "body"
    in_body = {(one.path or (one.name,))[0]: one.location for one in placed if "body" in (one.location or usual)}
    if "whole_body" in in_body.values() and (len(in_body) > 1 or endpoint.encoding != "json"):
        raise entries.error("`in: whole_body` is for the only value of a JSON body", "Use `in: body`.")
    return placed


def _place(requirement: Requirement, in_path: bool, endpoint: Endpoint, entry: Entry) -> Requirement:
    name, location = requirement.name, requirement.location
    if in_path and location in (None, "path"):
        asked = "default" not in requirement.schema and not requirement.from_caller
        return replace(requirement, location="path", required=asked)
    if in_path or location == "path":
        raise entry["in"].error("`in` and the request's path disagree", f"Use {{{name}}} in the path with `in: path`.")
    name = requirement.sent_name or name
    taken = RESERVED_HEADERS | {header.lower() for header in endpoint.headers}
    if location == "header" and (not HEADER_NAME.fullmatch(name) or name.lower() in taken):
        raise entry.error("a command can't set a header of this name", "Rename the requirement.")
    if name in dict(endpoint.query) and location in (None, "query"):
        raise entry.error("the request's query already sets this name", "Remove one of the two.")
    return requirement


def parse_base_url(entry: Entry) -> httpx.URL:
    # The value is not quoted back, as it may hold a password.
    error = entry.error("not an HTTP address", "Write it like https://erp.example.com/api.")
    text = entry.text()
    try:
        url = httpx.URL(text)
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, ValueError):
        raise error from None
    if not usable or re.search(r"\s", text):
        raise error
    return url


def _header(name: str, entry: Entry) -> str:
    if not HEADER_NAME.fullmatch(name) or name.lower() in ("content-length", "transfer-encoding"):
        raise entry.error("not a header that can be set", "Use letters, digits and hyphens, as in X-Api-Key.")
    if not HEADER_VALUE.fullmatch(entry.text()):
        raise entry.error("the value holds a line break or a character that headers can't carry", "Remove it.")
    return entry.text()


def _variables(entry: Entry, text: str) -> list[str]:
    return [value for name, _ in VARIABLE.findall(text) if (value := entry.environment.get(name, "").strip())]
