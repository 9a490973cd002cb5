"""Access tokens for OAuth2 client credentials, kept in memory until they are about to expire."""

import time
from base64 import b64encode
from dataclasses import dataclass, field, replace
from urllib.parse import quote_plus

from despachante.tools.redaction import redact
from despachante.tools.results import Limits, ToolResult
from despachante.tools.transports.request import HEADER_VALUE, Request
from despachante.tools.transports.route import Route
from despachante.tools.transports.send import send

_USUAL_SECONDS = 300  # for a server that doesn't say
_LIFE_USED = 0.9  # a token must outlast the call that carries it


@dataclass(frozen=True)
class OAuth:
    """OAuth2 client credentials."""

    token_url: str
    client_id: str = field(repr=False)
    client_secret: str = field(repr=False)
    scopes: tuple[str, ...] = ()
    in_body: bool = False  # else as HTTP Basic
    parameters: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # such as `audience`
    route: Route = field(default_factory=Route)


_tokens: dict[OAuth, tuple[str, float]] = {}


def basic(username: str, password: str) -> str:
    return "Basic " + b64encode(f"{username}:{password}".encode()).decode()


def send_authorized(oauth: OAuth, request: Request, limits: Limits) -> ToolResult:
    token = access_token(oauth, limits)
    if isinstance(token, ToolResult):
        return token
    headers = request.headers | {"authorization": f"Bearer {token}"}
    result = send(replace(request, headers=headers, secrets=(*request.secrets, token)), limits)
    if result.status == 401:
        forget_token(oauth)
    return replace(result, data=redact(result.data, [token]), text=redact(result.text, [token]))


def forget_token(oauth: OAuth) -> None:
    _tokens.pop(oauth, None)


def access_token(oauth: OAuth, limits: Limits) -> str | ToolResult:
    """The token, or the result of a call that can't be sent without one."""
    token, expiry = _tokens.get(oauth, ("", 0.0))
    if token and time.monotonic() < expiry:
        return token
    result = send(_request(oauth), limits)  # an OAuth library would fetch it with no deadline or cap on its size
    if result.problem:
        return replace(result, data=None, problem="no_token", detail=result.detail or result.problem, sent=False)
    granted = result.data if isinstance(result.data, dict) else {}
    token = granted.get("access_token", "")
    if not token or not isinstance(token, str) or not HEADER_VALUE.fullmatch(token):
        return ToolResult(result.status, None, "no_token", "The token server's reply has no access_token.", sent=False)
    life = str(granted.get("expires_in"))
    _tokens[oauth] = token, time.monotonic() + _LIFE_USED * (float(life) if life.isdecimal() else _USUAL_SECONDS)
    return token


def _request(oauth: OAuth) -> Request:
    form = [("grant_type", "client_credentials"), *([("scope", " ".join(oauth.scopes))] if oauth.scopes else [])]
    form += oauth.parameters
    credentials = basic(quote_plus(oauth.client_id), quote_plus(oauth.client_secret))  # RFC 6749, 2.3.1
    if oauth.in_body:
        form += [("client_id", oauth.client_id), ("client_secret", oauth.client_secret)]
    headers = {} if oauth.in_body else {"authorization": credentials}
    secrets = (oauth.client_secret, credentials.removeprefix("Basic "))
    return Request("POST", oauth.token_url, form, oauth.token_url, headers, secrets, "form", route=oauth.route)
