"""Serving the demo from inside another program."""

import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import uvicorn

from despachante.demo.system import create_app

_START_SECONDS = 30


@contextmanager
def running_demo(database: Path) -> Iterator[str]:
    """Serve the demo on a free loopback port, and yield its URL."""
    # uvicorn's own switches for silence are global, and would also silence a service in this process.
    config = uvicorn.Config(
        create_app(database), log_config=None, loop="asyncio", ws="none", lifespan="off", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as cleanup:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), name="demo", daemon=True)

        def worth_logging(record: logging.LogRecord) -> bool:
            return record.thread != thread.ident or record.levelno >= logging.ERROR

        for logger in map(logging.getLogger, ("uvicorn.error", "uvicorn.access")):
            logger.addFilter(worth_logging)
            cleanup.callback(logger.removeFilter, worth_logging)
        thread.start()
        try:
            _wait_for_start(server, thread)
            yield url
        finally:
            server.should_exit = True
            thread.join(_START_SECONDS)


def _wait_for_start(server: uvicorn.Server, thread: threading.Thread) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not server.started:
        if not thread.is_alive() or time.monotonic() > deadline:
            raise RuntimeError("The demo system did not start.")
        time.sleep(0.01)
