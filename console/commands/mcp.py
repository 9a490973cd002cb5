"""`mcp`: an MCP server over standard input and output."""

import signal
import sys
from contextlib import ExitStack, redirect_stdout

import anyio

from despachante.console.exits import Exit
from despachante.service.mcp.stdio import serve
from despachante.service.observing.logs import configure_logs
from despachante.service.state.runtime import Runtime
from despachante.settings import Settings


def run(settings: Settings) -> Exit:
    configure_logs()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for the thread that reads the input
    runtime = Runtime(settings)
    with ExitStack() as stack:
        with redirect_stdout(sys.stderr):  # a Python catalog may print as it loads
            stack.enter_context(runtime.running())
        if not runtime.failure:  # else the reason is in the log
            anyio.run(serve, runtime)
    return Exit.SETUP if runtime.failure else Exit.OK
