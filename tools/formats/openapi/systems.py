"""An operation's server and security, as a system of a YAML catalog. Credentials become `${NAME}`."""

import re
from typing import Any
from urllib.parse import urlsplit

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping, sequence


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
    absolute = re.match(r"https?://[^/]", server)
    relative = server if server.startswith("/") and not server.startswith("//") else ""
    usual = f"${{{prefix}_URL:-{server}}}" if absolute else f"${{{prefix}_URL}}{relative}"
    auth, scopes = _security(spec, operation, prefix, server)
    system: Node = {"base_url": base_url or usual}
    if auth:
        system["auth"] = auth[0] if len(auth) == 1 else auth
    return system | ({"when_unset": "refuse"} if auth or not (base_url or absolute) else {}), scopes


def _security(spec: Spec, operation: Operation, prefix: str, server: str) -> tuple[list[Node], list[str]]:
    schemes = spec.schemes()
    choices = [mapping(one) for one in sequence(operation.node.get("security", spec.root.get("security")))]
    if not choices or not all(choices):  # an empty choice makes credentials optional
        return [], []
    keys = [name for name, scheme in schemes.items() if scheme.get("type") == "apiKey"]
    served = []
    for choice in choices:
        auth = [
            _auth(mapping(schemes.get(name)), prefix, f"{prefix}_{slug(name).upper()}" if keys[1:] else "", server)
            for name in choice
        ]
        if all(auth):
            oauth = any(one["type"] == "oauth2" for one in auth)
            served.append((auth, [str(scope) for listed in choice.values() for scope in sequence(listed) if oauth]))
    if not served:
        names = ", ".join(name for choice in choices for name in choice)
        raise CatalogError(
            f"its security scheme ({names}) is undefined or not supported", "Include it with a `system`."
        )
    # A pasted token expires, so any other way comes first.
    return min(served, key=lambda one: any(auth["type"] == "bearer" for auth in one[0]))


def _auth(scheme: Node, prefix: str, key_variable: str, server: str) -> Node:
    kind = str(scheme.get("scheme") if scheme.get("type") == "http" else scheme.get("type")).lower()
    if kind == "apikey":
        place = literal({"in": scheme.get("in"), "name": scheme.get("name")})
        return {"type": "api_key", **place, "key": f"${{{key_variable or f'{prefix}_API_KEY'}}}"}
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
        }
    # The flows that need a person at a browser end in a token too.
    return {"type": "bearer", "token": f"${{{prefix}_TOKEN}}"} if kind in ("bearer", "oauth2", "openidconnect") else {}
