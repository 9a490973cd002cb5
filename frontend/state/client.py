"""The service, over HTTP."""

import ssl
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import httpx

Json = dict[str, Any]
Cause = Literal[
    "down", "slow", "loading", "unavailable", "busy", "sign_in", "signed_out", "forbidden", "refused", "expired", "lost"
]

TURN = httpx.Timeout(180, connect=3)  # a turn may hold several slow calls
LISTING = httpx.Timeout(20, connect=3)
_CAUSES: dict[int, Cause] = {
    401: "sign_in",
    403: "forbidden",
    404: "expired",
    409: "busy",
    429: "unavailable",
    503: "unavailable",
}


@dataclass
class Trouble(Exception):
    cause: Cause  # "lost": the message may have been acted on
    detail: str = ""  # in English, for whoever runs the service


@dataclass(frozen=True)
class Client:
    url: str
    credential: str = field(default="", repr=False)
    relayed: bool = False  # the user is on another machine
    operator_key: str = field(default="", repr=False)  # from the address that `ui` prints

    def tools(self, version: str) -> tuple[Json, str] | None:
        """The caller and their tools, with the version of that. None if it is still `version`."""
        try:
            response = self._ask("GET", "/v1/tools", LISTING, {"If-None-Match": version} if version else {})
            if version and response.status_code == httpx.codes.NOT_MODIFIED:
                return None
            return _reply(response, "tools"), response.headers.get("ETag", "")
        except Trouble as trouble:
            if trouble.cause in ("expired", "lost"):  # something else answers there
                raise Trouble("down", self.url) from trouble
            raise

    def turn(self, body: Json) -> Json:
        return _reply(self._ask("POST", "/v1/commands", TURN, {}, body), "conversation")

    def _ask(
        self, method: str, path: str, timeout: httpx.Timeout, headers: dict[str, str], body: Json | None = None
    ) -> httpx.Response:
        credential = self.credential or self.operator_key
        if not (credential.isascii() and credential.isprintable()):
            raise Trouble("sign_in")
        headers = headers | ({"Authorization": f"Bearer {credential}"} if credential else {})
        # A service with no authentication trusts this machine. The page must not lend that trust to others.
        headers |= {"Via": "1.1 despachante-page"} if self.relayed else {}
        try:
            with httpx.Client(base_url=self.url, timeout=timeout, verify=_tls(), trust_env=False) as http:
                return http.request(method, path, json=body, headers=headers)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise Trouble("down", self.url) from error
        except httpx.HTTPError as error:
            raise Trouble("lost") from error


def _reply(response: httpx.Response, expected: str) -> Json:
    reply = _object(response)
    if response.is_success and expected in reply:
        return reply
    if reply.get("status") == "loading":
        raise Trouble("loading")
    cause = _CAUSES.get(response.status_code, "refused" if response.is_client_error else "lost")
    raise Trouble(cause, str(reply.get("detail", f"HTTP {response.status_code}")))


def _object(response: httpx.Response) -> Json:
    try:
        reply = response.json()
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # slow to make
