"""The SDK's transport for a server that is a child process."""

import os
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from anyio import to_thread
from mcp import StdioServerParameters, stdio_client

from despachante.tools.transports.mcp import child
from despachante.tools.transports.mcp.server import Server

INHERITED = ("PATH", "HOME")  # without them, npx and uvx can't start
LONGEST_LINE = 10_000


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
