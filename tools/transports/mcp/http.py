"""The SDK's transport for a server at an address, with the route and the credentials of any HTTP system."""

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any

import httpx2
from anyio import to_thread
from mcp.client.streamable_http import streamable_http_client

from despachante.tools.results import Limits, ToolResult
from despachante.tools.transports.mcp.server import Server
from despachante.tools.transports.oauth import OAuth, access_token, forget_token
from despachante.tools.transports.route import Route

LARGEST_EVENT = 50_000_000  # bytes; a reply is held to the configured limit once it has arrived

_responses: ContextVar[deque[httpx2.Response]] = ContextVar("responses")


class NoToken(httpx2.RequestError):
    """As a network error, it fails one request and leaves the session open."""

    def __init__(self, result: ToolResult) -> None:
        super().__init__(result.detail)
        self.result = result


class _Authorized(httpx2.Auth):
    """The SDK's own flow finds the token server by discovery, and sends a request again after a 401, even a write."""

    def __init__(self, oauth: OAuth) -> None:
        self._oauth = oauth

    async def async_auth_flow(self, request: httpx2.Request) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        token = await to_thread.run_sync(access_token, self._oauth, Limits(), abandon_on_cancel=True)
        if isinstance(token, ToolResult):
            raise NoToken(token)
        request.headers["authorization"], request.extensions["token"] = f"Bearer {token}", token
        if (yield request).status_code == 401:
            forget_token(self._oauth)


@asynccontextmanager
async def over_http(server: Server) -> AsyncIterator[Any]:
    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            _responses.get(deque()).append(response)

    # With a transport of its own, the client takes no proxy from the environment. The deadlines are the session's.
    http = httpx2.AsyncClient(
        headers={"user-agent": "despachante"} | {name.lower(): value for name, value in server.headers},
        auth=_Authorized(server.oauth) if server.oauth else None,
        timeout=httpx2.Timeout(None),
        transport=_transport(server.route),
        event_hooks={"response": [note]},
    )
    options: dict[str, Any] = {"max_sse_event_size": LARGEST_EVENT, "keep_open_on_network_error": True}
    async with http, streamable_http_client(server.url, http_client=http, **options) as streams:
        yield streams


def _transport(route: Route) -> httpx2.AsyncHTTPTransport:
    trust = Route(route.ca).context() if route.proxy.startswith("https:") else None
    proxy = httpx2.Proxy(route.proxy, ssl_context=trust) if route.proxy else None
    return httpx2.AsyncHTTPTransport(verify=route.context(), proxy=proxy)


@contextmanager
def last_response() -> Iterator[deque[httpx2.Response]]:
    """Holds the last HTTP response to a request made inside. The SDK sends each in the context of its caller."""
    held: deque[httpx2.Response] = deque(maxlen=1)
    token = _responses.set(held)
    try:
        yield held
    finally:
        _responses.reset(token)


def token_of(responses: Iterable[httpx2.Response]) -> list[str]:
    """The access token that their requests carried, if any."""
    return [token for one in responses if (token := one.request.extensions.get("token"))]
