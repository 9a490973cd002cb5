"""`serve`: the HTTP service."""

import ipaddress
import socket
from argparse import ArgumentParser, Namespace

import uvicorn

from console.exits import Exit
from console.terminal import tell
from service.app import create_app
from service.runtime import Runtime
from settings import Settings, SettingsError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8000")


def run(arguments: Namespace, settings: Settings) -> Exit:
    runtime = Runtime(settings)
    server = uvicorn.Server(uvicorn.Config(create_app(runtime), ws="none"))
    runtime.on_failure = lambda: setattr(server, "should_exit", True)  # the reason is in the log by then
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if listener.family == socket.AF_INET6 else settings.host
        tell(f"Serving on http://{host}:{settings.port}. Ctrl+C stops it.")
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            tell("The service has no authentication: whoever reaches this address can use every tool.", "yellow")
        server.run([listener])
    return Exit.SETUP if runtime.failure else Exit.OK


def _listen(host: str, port: int) -> socket.socket:
    """Binds before anything loads, so that a busy port is reported at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cure = "Choose another with --port, or check DESPACHANTE_HOST."
        raise SettingsError(f"Can't listen on port {port} of {host}: {error.strerror}. {cure}") from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
