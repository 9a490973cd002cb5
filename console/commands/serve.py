"""`serve`: the HTTP service."""

import logging
import socket

import uvicorn

from despachante.console.exits import Exit
from despachante.service.app import create_app
from despachante.service.observing.logs import configure_logs
from despachante.service.state.runtime import Runtime
from despachante.settings import Settings, SettingsError

SHUTDOWN_SECONDS = 60  # for the requests in progress; systemd waits for 90
LONGEST_HEAD = 200_000  # bytes: /llm_api takes a whole command in its URL


def run(settings: Settings) -> Exit:
    runtime = Runtime(settings)
    server = create_server(runtime)
    with listen(settings.host, settings.port, "Choose another with --port, or check DESPACHANTE_HOST.") as listener:
        host = f"[{settings.host}]" if listener.family == socket.AF_INET6 else settings.host
        configure_logs()
        logging.getLogger("despachante.service").info("Serving on http://%s:%d. Ctrl+C stops it.", host, settings.port)
        server.run([listener])
    return Exit.SETUP if runtime.failure else Exit.OK


def create_server(runtime: Runtime) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(runtime),
        ws="none",
        log_config=None,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        h11_max_incomplete_event_size=LONGEST_HEAD,
    )
    server = uvicorn.Server(config)
    runtime.on_failure = lambda: setattr(server, "should_exit", True)  # the reason is in the log by then
    return server


def listen(host: str, port: int, cure: str) -> socket.socket:
    """Binds before anything loads, so that a busy port is reported at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingsError(f"Can't listen on port {port} of {host}: {error.strerror}. {cure}") from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
