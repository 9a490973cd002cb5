"""An operation's server and security, as a system of a YAML catalog. Credentials become `${NAME}`."""

import re
from operator import itemgetter
from typing import Any
from urllib.parse import urlsplit

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.bundle import nodes
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping, sequence

_CERTIFICATE: Node = {"type": "certificate"}  # a way to sign in, which a catalog writes under `tls`
_PREFIX = re.compile(r"""\b(Bearer)\b|(?i:pre(?:pended|fix(?:ed)?)(?: with)?) ["'`](\w+) ?["'`]""")


def literal(value: Any) -> Any:
    """A spec must not be able to name the user's variables, so its `${` is escaped."""
    if isinstance(value, dict):
        return {key: literal(item) for key, item in value.items()}
    if isinstance(value, list):
        return [literal(item) for item in value]
    return value.replace("${", "$${") if isinstance(value, str) else value


def system_for(spec: Spec, operation: Operation, prefix: str, base_url: str) -> tuple[Node, list[str]]:
    """The system, and the OAuth2 scopes that this operation needs on it."""
    server = re.sub(r"[{}]", "", spec.server(operation)).rstrip("/")
    # A stray host in a collection is often production's, so it is called only once its variable is set.
    absolute = re.match(r"https?://[^/]", server) and not operation.host
    relative = server if server.startswith("/") and not server.startswith("//") else ""
    variable = "_".join(filter(None, [prefix, slug(operation.host).upper(), "URL"]))
    usual = f"${{{variable}:-{server}}}" if absolute else f"${{{variable}}}{relative}"
    ways, scopes = _security(spec, operation, prefix, server)
    system: Node = {"base_url": (base_url if not operation.host else "") or usual}
    if any(certified := [_CERTIFICATE in way for way in ways]):
        certificate = f"${{{prefix}_CERTIFICATE{'' if all(certified) else ':-'}}}"
        system["tls"] = {"certificate": certificate} | {
            key: f"${{{prefix}_CERTIFICATE_{key.upper()}:-}}" for key in ("key", "password")
        }
    ways = _with_authorization(
        spec, operation, prefix, [[one for one in way if one is not _CERTIFICATE] for way in ways]
    )
    written = [
        way[0] if len(way) == 1 else way or {"type": "none"} for at, way in enumerate(ways) if way not in ways[:at]
    ]
    if any(ways):
        system["auth"] = {"one_of": written} if written[1:] else written[0]
    waits = any(ways) or "tls" in system or not (system["base_url"] != usual or absolute)
    return system | ({"when_unset": "refuse"} if waits else {}), scopes


def credentials_of(system: Node) -> list[str]:
    """The names of the headers and parameters that a system may set."""
    return [*mapping(system.get("headers")), *(str(one["name"]) for one in nodes(system.get("auth")) if "name" in one)]


def _security(spec: Spec, operation: Operation, prefix: str, server: str) -> tuple[list[list[Node]], list[str]]:
    """The ways to sign in, best first, each with all that it needs. An empty one makes credentials optional."""
    schemes = spec.schemes()
    choices = [mapping(one) for one in sequence(operation.node.get("security", spec.root.get("security")))] or [{}]
    keys = [name for name, scheme in schemes.items() if scheme.get("type") == "apiKey"]
    ranked: list[tuple[int, list[Node]]] = []
    scopes: list[str] = []
    for choice in choices:
        named = {name: mapping(schemes.get(name)) for name in choice}
        way = [
            _auth(one, prefix, f"{prefix}_{slug(name).upper()}" if keys[1:] else "", server)
            for name, one in named.items()
        ]
        if not all(way):
            continue
        if not scopes and any(one["type"] == "oauth2" for one in way):
            scopes = [str(scope) for listed in choice.values() for scope in sequence(listed)]
        # A pasted token expires, so any other way that is still in use comes first.
        outdated = any(
            one.get("deprecated") or "deprecated" in str(one.get("description")).lower() for one in named.values()
        )
        ranked.append((4 if not way else 3 if outdated else int(any(one["type"] == "bearer" for one in way)), way))
        if choices[1:] and len(way) == 1 and str(way[0].get("name")).lower() == "authorization":
            ranked.append((2, [way[0] | {"key": f"${{{prefix}_TOKEN}}"}]))  # the name that people try first
    if not ranked:
        names = ", ".join(name for choice in choices for name in choice)
        raise CatalogError(
            f"its security scheme ({names}) is undefined or not supported", "Include it with a `system`."
        )
    return [way for _, way in sorted(ranked, key=itemgetter(0))], scopes


def _with_authorization(spec: Spec, operation: Operation, prefix: str, ways: list[list[Node]]) -> list[list[Node]]:
    """A spec with no security scheme may list the header as a parameter. No command gives it."""
    headers = (one for one in spec.parameters(operation) if one.get("in") == "header")
    header = next((one for one in headers if str(one.get("name")).lower() == "authorization"), None)
    signed = any(one["type"] != "api_key" or str(one["name"]).lower() == "authorization" for way in ways for one in way)
    if header is None or signed:
        return ways
    key = {"type": "api_key", "name": "Authorization"} | _prefix(header)
    own = [key | {"key": f"${{{prefix}_AUTHORIZATION}}"}, {"prefix": "Bearer"} | key | {"key": f"${{{prefix}_TOKEN}}"}]
    needed = str(header.get("required")).lower() in ("true", "yes")
    return [[*way, one] for way in ways for one in own] + ([] if needed else ways)


def _prefix(described: Node) -> Node:
    """The word that the description puts before the key in an Authorization header."""
    found = _PREFIX.search(str(described.get("description")))
    return {"prefix": found[1] or found[2]} if found else {}


def _auth(scheme: Node, prefix: str, key_variable: str, server: str) -> Node:
    kind = str(scheme.get("scheme") if scheme.get("type") == "http" else scheme.get("type")).lower()
    if kind == "apikey":
        place = literal({"in": scheme.get("in"), "name": scheme.get("name")})
        place |= (
            _prefix(scheme)
            if (scheme.get("in"), str(scheme.get("name")).lower()) == ("header", "authorization")
            else {}
        )
        return {"type": "api_key", **place, "key": f"${{{key_variable or f'{prefix}_API_KEY'}}}"}
    if kind == "mutualtls":
        return _CERTIFICATE
    if kind == "basic":
        return {"type": "basic", "username": f"${{{prefix}_USERNAME}}", "password": f"${{{prefix}_PASSWORD}}"}
    flow = scheme if scheme.get("flow") == "application" else mapping(scheme.get("flows")).get("clientCredentials")
    if token_url := re.sub(r"[{}]", "", str(mapping(flow).get("tokenUrl", ""))):
        parts = urlsplit(token_url)
        if parts.netloc == urlsplit(server).netloc:  # so that it moves with the base URL
            token_url = parts._replace(scheme="", netloc="").geturl()
        return {
            "type": "oauth2",
            "token_url": f"${{{prefix}_TOKEN_URL:-{token_url}}}",
            "client_id": f"${{{prefix}_CLIENT_ID}}",
            "client_secret": f"${{{prefix}_CLIENT_SECRET}}",
            "audience": f"${{{prefix}_AUDIENCE:-{re.sub(r'[{}]', '', str(scheme.get('x-audience', '')))}}}",
        }
    # The flows that need a person at a browser end in a token too.
    return {"type": "bearer", "token": f"${{{prefix}_TOKEN}}"} if kind in ("bearer", "oauth2", "openidconnect") else {}
