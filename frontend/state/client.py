"""The service, over HTTP."""

import ssl
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import httpx

Json = dict[str, Any]
Cause = Literal["down", "loading", "unavailable", "sign_in", "refused", "expired", "lost"]

TIMEOUT = httpx.Timeout(180, connect=3)  # a turn may hold several slow calls
_CAUSES: dict[int, Cause] = {401: "sign_in", 404: "expired", 409: "lost", 429: "unavailable", 503: "unavailable"}


@dataclass
class Trouble(Exception):
    cause: Cause  # "lost": the message may have been acted on
    detail: str = ""


@dataclass(frozen=True)
class Client:
    url: str
    credential: str = field(default="", repr=False)
    relayed: bool = False  # the user is on another machine
    operator_key: str = field(default="", repr=False)  # from the address that `ui` prints

    def tools(self) -> list[Json]:
        try:
            tools: list[Json] = self._ask("GET", "/v1/tools", None, "tools")["tools"]
        except Trouble as trouble:
            if trouble.cause in ("expired", "lost"):  # something else answers there
                raise Trouble("down", self.url) from trouble
            raise
        return tools

    def turn(self, body: Json) -> Json:
        return self._ask("POST", "/v1/commands", body, "conversation")

    def _ask(self, method: str, path: str, body: Json | None, expected: str) -> Json:
        credential = self.credential or self.operator_key
        if not (credential.isascii() and credential.isprintable()):
            raise Trouble("sign_in")
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        # A service with no authentication trusts this machine. The page must not lend that trust to others.
        headers |= {"Via": "1.1 despachante-page"} if self.relayed else {}
        try:
            with httpx.Client(base_url=self.url, timeout=TIMEOUT, verify=_tls(), trust_env=False) as http:
                response = http.request(method, path, json=body, headers=headers)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise Trouble("down", self.url) from error
        except httpx.HTTPError as error:
            raise Trouble("lost") from error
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
