"""The SDK's two transports, set up for one server."""

import os
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any

import httpx2
from anyio import to_thread
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from despachante.tools.transports.mcp import child
from despachante.tools.transports.mcp.server import Server

INHERITED = ("PATH", "HOME")  # without them, npx and uvx can't start
LARGEST_EVENT = 50_000_000  # bytes; a reply is held to the configured limit once it has arrived
LONGEST_LINE = 10_000

_responses: ContextVar[deque[httpx2.Response]] = ContextVar("responses")


@asynccontextmanager
async def over_stdio(server: Server, last_words: deque[str]) -> AsyncIterator[Any]:
    """The server's standard error may hold anything, so it is kept from our log. Its end goes into `last_words`."""
    given = dict(server.environment)
    guard = ["-I", "-S", child.__file__, str(os.getpid()), "=".join([*INHERITED, *given])]
    started = StdioServerParameters(
        command=sys.executable, args=[*guard, *server.program], env=given, cwd=server.folder
    )
    reading, writing = os.pipe()

    def drain() -> None:
        with os.fdopen(reading, encoding="utf-8", errors="replace") as errors:
            last_words.extend(filter(str.strip, iter(lambda: errors.readline(LONGEST_LINE), "")))

    (draining := threading.Thread(target=drain, name="mcp-errors", daemon=True)).start()
    try:
        with os.fdopen(writing, "w") as errors:
            async with stdio_client(started, errors) as streams:
                yield streams
    finally:
        await to_thread.run_sync(draining.join, 1)


@asynccontextmanager
async def over_http(server: Server) -> AsyncIterator[Any]:
    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            _responses.get(deque()).append(response)

    # As for any HTTP system, no proxy comes from the environment. The deadlines are the session's.
    http = httpx2.AsyncClient(
        headers={"user-agent": "despachante"} | {name.lower(): value for name, value in server.headers},
        timeout=httpx2.Timeout(None),
        transport=httpx2.AsyncHTTPTransport(),
        event_hooks={"response": [note]},
    )
    options: dict[str, Any] = {"max_sse_event_size": LARGEST_EVENT, "keep_open_on_network_error": True}
    async with http, streamable_http_client(server.url, http_client=http, **options) as streams:
        yield streams


@contextmanager
def last_response() -> Iterator[deque[httpx2.Response]]:
    """Holds the last HTTP response to a request made inside. The SDK sends each in the context of its caller."""
    held: deque[httpx2.Response] = deque(maxlen=1)
    token = _responses.set(held)
    try:
        yield held
    finally:
        _responses.reset(token)
