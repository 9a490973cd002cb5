"""The MCP server over standard input and output, for the one client that started it."""

import sys
from contextlib import redirect_stdout

from anyio import to_thread
from mcp import stdio_server

from despachante.agents.conversation import Caller
from despachante.service.mcp.server import create_server
from despachante.service.state.runtime import Runtime
from despachante.service.web.admission import Rates


async def serve(runtime: Runtime) -> None:
    """Until the input ends."""
    settings, rates = runtime.settings, Rates(runtime.settings.requests_per_minute)
    to_thread.current_default_thread_limiter().total_tokens = (
        settings.max_concurrent_requests + 2
    )  # and the two streams

    async def identify(_: object) -> Caller:
        """As at the console. The credential is checked for each call, as it may have expired or been revoked."""
        credential, gate = settings.credential, runtime.storage().gate
        caller = await to_thread.run_sync(gate.admit, credential.get_secret_value()) if credential else Caller()
        await rates(caller)
        return caller

    server = create_server(runtime, identify)
    async with stdio_server() as (incoming, outgoing):
        with redirect_stdout(sys.stderr):  # a Python tool may print
            await server.run(incoming, outgoing, server.create_initialization_options())
