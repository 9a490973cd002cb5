"""The systems of a YAML catalog with their credentials, and the endpoint that each tool calls on one."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from os.path import expanduser
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

import httpx

from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.keys import allow
from despachante.tools.formats.yaml.scalars import (
    VARIABLE,
    Environment,
    items,
    mapping,
    names,
    suggest,
    text,
    unset,
    within,
)
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.tool import Requirement
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.oauth import OAuth, basic
from despachante.tools.transports.request import HEADER_NAME, HEADER_VALUE, PLACEHOLDER, RESERVED_HEADERS
from despachante.tools.transports.route import Route, Unusable

_REQUEST = re.compile(r"(GET|POST|PUT|PATCH|DELETE)\s+(/[^\s?#]*)(?:\?([^\s#]*))?", re.IGNORECASE)
_NOT_A_HEADER = ("not a header that can be set", "Use letters, digits and hyphens, as in X-Api-Key.")


def load_system(written: Any, environment: Environment, folder: Path = Path()) -> tuple[Endpoint, bool]:
    """What a system's tools share, as an endpoint with no method or path yet, and whether they are off."""
    if missing := unset(written := with_auth_chosen(mapping(written), environment), environment):
        # Nothing is sent, so the address serves only to show the call.
        address = "http://unset.invalid" if unset(written.get("base_url"), environment) else written.get("base_url")
        unused = dict.fromkeys(("headers", "auth", "tls", "proxy"))
        bare = models.System.read(written | unused | {"base_url": address}, environment)
        if bare.when_unset != "error":
            return replace(_shared(bare, environment, folder), unset=missing), bare.when_unset == "off"
    return _shared(models.System.read(written, environment), environment, folder), False


@within("auth")
def with_auth_chosen(system: dict[str, Any], environment: Environment) -> dict[str, Any]:
    """Of `one_of`, the first whose variables are set. One that is half set is a slip, so it outranks `none`."""
    if not isinstance(auth := system.get("auth"), dict) or "one_of" not in auth:
        return system
    if not (choices := items(allow(auth, ["one_of"])["one_of"])):
        raise CatalogError("missing or empty", "List the schemes.", field="one_of")

    def distance(choice: Any) -> int:
        missing, needed = unset(choice, environment), unset(choice, {})
        if not missing:
            return 2 if any(str(mapping(one).get("type")).lower() == "none" for one in items(choice)) else 0
        return 1 if missing != needed else 3

    return system | {"auth": min(choices, key=distance)}


def _route(declared: models.System, folder: Path) -> Route:
    if declared.proxy:
        with within("proxy"):
            parse_base_url(declared.proxy, like="http://proxy.example.com:3128")
    tls = declared.tls or models.Tls()
    if (tls.key or tls.password) and not tls.certificate:
        raise CatalogError("missing or empty", "Name the certificate that the key is for.", field="tls.certificate")
    paths = (expanduser(one) for one in (tls.ca, tls.certificate, tls.key))  # noqa: PTH111 - Path's raises for an unknown user
    ca, certificate, key = (folder.absolute() / one if one else None for one in paths)
    route = Route(ca, certificate, key, tls.password, declared.proxy)
    try:
        if ca or certificate:
            route.context()
    except Unusable as error:
        raise CatalogError(error.problem, error.cure, field=f"tls.{error.key}") from None
    return route


def _shared(declared: models.System, environment: Environment, folder: Path) -> Endpoint:
    with within("base_url"):
        url = parse_base_url(text(declared.base_url, environment))
    headers = {name: _header(name, value, environment) for name, value in declared.headers.items()}
    query = tuple(url.params.multi_items())
    # A variable up to the host is an address; one further on may be a key.
    written = [*declared.headers.values(), re.sub(r"^(\w+://)?[^/?]*", "", declared.base_url)]
    secrets = [value for _, value in query] + [secret for one in written for secret in _variables(one, environment)]
    if url.userinfo:
        headers.setdefault("Authorization", basic(url.username, url.password))
        secrets += [url.password or url.username, basic(url.username, url.password).removeprefix("Basic ")]
    bare = url.copy_with(username=None, password=None, query=None, fragment=None)
    system = Endpoint(
        "", str(bare).rstrip("/"), "", headers, query, tuple(filter(None, secrets)), route=_route(declared, folder)
    )
    with within("auth"):
        for auth in declared.auth:
            system = _with_auth(system, auth)
        if system.forwards_token and (system.oauth or "authorization" in map(str.lower, system.headers)):
            raise CatalogError("the caller's token would replace the system's own", "Keep one Authorization.")
    return system


def _with_auth(system: Endpoint, auth: models.Auth) -> Endpoint:
    match auth:
        case models.Anonymous():
            return system
        case models.Caller():
            return replace(system, forwards_token=True)
        case models.OAuth2():
            url = _token_url(system.base_url, auth.token_url)
            oauth = OAuth(url, auth.client_id, auth.client_secret, auth.scopes, in_body=auth.location == "body")
            extra = {name: value for name, value in ({"audience": auth.audience} | auth.parameters).items() if value}
            for name in extra.keys() & {"grant_type", "scope", "client_id", "client_secret"}:
                raise CatalogError("the other keys set this field", "Remove it.", field=f"parameters.{name}")
            hidden = [value for name, value in extra.items() if is_secret([name], "", {})]
            oauth = replace(oauth, parameters=tuple(extra.items()), route=system.route)
            return replace(system, oauth=oauth, secrets=(*system.secrets, auth.client_secret, *hidden))
        case models.Bearer():
            return _with_header(system, "Authorization", f"Bearer {auth.token}", auth.token)
        case models.Basic():
            header = basic(auth.username, auth.password)
            secrets = header.removeprefix("Basic "), auth.password or auth.username
            return _with_header(system, "Authorization", header, *secrets)
        case models.ApiKey(location="query" | "cookie") if auth.prefix:
            raise CatalogError("it applies to a key in a header", "Remove it.", field="prefix")
        case models.ApiKey(location="query"):
            return replace(system, query=(*system.query, (auth.name, auth.key)), secrets=(*system.secrets, auth.key))
        case models.ApiKey(location="cookie"):
            cookies = "; ".join(filter(None, [system.headers.get("Cookie"), f"{auth.name}={auth.key}"]))
            return _with_header(system, "Cookie", cookies, auth.key)
    key = auth.key if auth.key.lower().startswith(f"{auth.prefix} ".lower()) else f"{auth.prefix} {auth.key}".lstrip()
    return _with_header(system, auth.name, key, auth.key)


def _with_header(system: Endpoint, name: str, value: str, *secrets: str) -> Endpoint:
    if not HEADER_NAME.fullmatch(name) or name.lower() in RESERVED_HEADERS:
        raise CatalogError(*_NOT_A_HEADER, field="name")
    if not HEADER_VALUE.fullmatch(value):
        raise CatalogError("the credential holds a line break or a character that headers can't carry", "Remove it.")
    return replace(system, headers=system.headers | {name: value}, secrets=(*system.secrets, *secrets))


def _token_url(base_url: str, written: str) -> str:
    with suppress(ValueError):
        url = urlsplit(urljoin(base_url + "/", written))
        if url.scheme in ("http", "https") and url.hostname and not url.username:
            return url.geturl()
    cure = "Write a full address, or a path such as /oauth/token."
    raise CatalogError("not an HTTP address", cure, field="token_url")


def system_name(tool: models.Tool, systems: Collection[str]) -> str:
    name = next(iter(systems)) if tool.system is None and len(systems) == 1 else tool.system or ""
    if name not in systems:
        problem = f"no system is named {name!r}" if name else "the request needs a system"
        raise CatalogError(problem, suggest(name, systems) if systems else "Define it under `systems`.", field="system")
    return name


def load_endpoint(tool: models.Tool, systems: dict[str, Endpoint], environment: Environment) -> Endpoint:
    with within("request"):
        if tool.request is None or not (found := _REQUEST.fullmatch(text(tool.request, environment))):
            raise CatalogError("expected a method and a path", "Write it like `request: GET /orders/{id}`.")
        if PLACEHOLDER.search(found[3] or ""):
            raise CatalogError("the query holds a {placeholder}", "Remove it and give the requirement `in: query`.")
    if tool.content_type and tool.body != "json":
        raise CatalogError("it applies to a JSON body", "Remove it.", field="content_type")
    system = systems[system_name(tool, systems)]
    with within("scopes"):
        oauth = system.oauth and replace(system.oauth, scopes=names(tool.scopes, environment) or system.oauth.scopes)
    return replace(
        system,
        method=found[1].upper(),
        path=found[2],
        query=(*system.query, *parse_qsl(found[3] or "", keep_blank_values=True)),
        secrets=(*system.secrets, *_variables(tool.request, environment)),
        encoding=tool.body,
        text_reply=tool.reply == "text",
        oauth=oauth,
        content_type=tool.content_type,
        accept=tool.accept,
    )


def place(requirements: list[Requirement], endpoint: Endpoint) -> list[Requirement]:
    """Give path requirements their location, and refuse any that has nowhere to go."""
    slots, known = PLACEHOLDER.findall(endpoint.path), [requirement.name for requirement in requirements]
    for slot in (slot for slot in slots if slot not in known):
        raise CatalogError(f"{{{slot}}} names no requirement", f"Add a requirement named {slot!r}.", field="request")
    placed = [_place(one, one.name in slots, endpoint) for one in requirements]
    usual = "query" if endpoint.method in ("GET", "DELETE") else "body"
    sent = [one for one in placed if not one.filter]
    in_body = {(one.path or (one.name,))[0]: one.location for one in sent if "body" in (one.location or usual)}
    if "whole_body" in in_body.values() and (len(in_body) > 1 or endpoint.encoding != "json"):
        problem = "`in: whole_body` is for the only value of a JSON body"
        raise CatalogError(problem, "Use `in: body`.", field="requirements")
    return placed


def _place(requirement: Requirement, in_path: bool, endpoint: Endpoint) -> Requirement:
    name, location = requirement.name, requirement.location
    if requirement.filter:
        if in_path or location:
            raise CatalogError(
                "a filter is not sent", "Remove it, or its place in the request.", field=f"requirements.{name}.filter"
            )
        return requirement
    if in_path and location in (None, "path"):
        asked = "default" not in requirement.schema and not requirement.from_caller
        return replace(requirement, location="path", required=asked)
    field = f"requirements.{(requirement.path or (name,))[0]}"
    if in_path or location == "path":
        cure = f"Use {{{name}}} in the path with `in: path`."
        raise CatalogError("`in` and the request's path disagree", cure, field=f"{field}.in")
    name = requirement.sent_name or name
    taken = RESERVED_HEADERS | {header.lower() for header in endpoint.headers}
    if location == "header" and (not HEADER_NAME.fullmatch(name) or name.lower() in taken):
        raise CatalogError("a command can't set a header of this name", "Rename the requirement.", field=field)
    if name in dict(endpoint.query) and location in (None, "query"):
        raise CatalogError("the request's query already sets this name", "Remove one of the two.", field=field)
    return requirement


def parse_base_url(address: str, like: str = "https://erp.example.com/api") -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address)
        if (
            url.scheme in ("http", "https")
            and url.host
            and 0 < (url.port or 80) < 65536
            and not re.search(r"\s", address)
        ):
            return url
    # The value is not quoted back, as it may hold a password.
    raise CatalogError("not an HTTP address", f"Write it like {like}.")


def _header(name: str, written: str, environment: Environment) -> str:
    with within("headers", name):
        if not HEADER_NAME.fullmatch(name) or name.lower() in ("content-length", "transfer-encoding"):
            raise CatalogError(*_NOT_A_HEADER)
        if not HEADER_VALUE.fullmatch(value := text(written, environment)):
            raise CatalogError("the value holds a line break or a character that headers can't carry", "Remove it.")
    return value


def _variables(written: str, environment: Environment) -> list[str]:
    return [value for name, _ in VARIABLE.findall(written) if (value := environment.get(name, "").strip())]
