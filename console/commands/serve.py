"""`serve`: the HTTP service."""

import gc
import logging
import math
import multiprocessing
import os
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Barrier
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from despachante.console.exits import Exit
from despachante.models.work import usual_threads
from despachante.service.app import create_app
from despachante.service.observing.logs import configure_logs
from despachante.service.state.runtime import Runtime
from despachante.settings import Settings, SettingsError

SHUTDOWN_SECONDS = 60  # for the requests in progress; systemd waits for 90
LONGEST_HEAD = 200_000  # bytes: /llm_api takes a whole command in its URL

logger = logging.getLogger("despachante.service")


def run(settings: Settings, workers: int = 1) -> Exit:
    with listen(settings.host, settings.port, "Choose another with --port, or check DESPACHANTE_HOST.") as listener:
        host = f"[{settings.host}]" if listener.family == socket.AF_INET6 else settings.host
        configure_logs()
        logger.info("Serving on http://%s:%d. Ctrl+C stops it.", host, settings.port)
        return _serve(Runtime(settings), listener) if workers == 1 else _supervise(settings, listener, workers)


def _serve(runtime: Runtime, listener: socket.socket) -> Exit:
    create_server(runtime).run([listener])
    return Exit.SETUP if runtime.failure else Exit.OK


def _supervise(settings: Settings, listener: socket.socket, count: int) -> Exit:
    """Forks the workers, which then share the code's memory. They stop together, as one process would."""
    slots = math.ceil(settings.max_concurrent_requests / count)
    own = settings.model_copy(
        update={"threads": settings.threads or usual_threads(count), "max_concurrent_requests": slots}
    )
    gc.freeze()  # a collection would write to the shared pages
    with TemporaryDirectory(prefix="despachante-") as shared:
        fork = multiprocessing.get_context("fork")
        loaded = fork.Barrier(count)
        workers = [fork.Process(target=_work, args=(own, listener, Path(shared), loaded)) for _ in range(count)]
        for worker in workers:
            worker.start()
        listener.close()  # or it would go on taking connections while the workers stop
        stops: list[int] = []

        def stop(number: int, _: object = None) -> None:
            stops.append(number)
            for worker in workers:
                worker.terminate()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        wait([worker.sentinel for worker in workers])
        if not stops:
            logger.error("A worker has ended, so the others stop.")
            stop(0)
        for worker in workers:
            worker.join()
    if stops[0] == signal.SIGTERM:  # as uvicorn ends
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
    return Exit.INTERRUPTED if stops[0] else Exit.SETUP


def _work(settings: Settings, listener: socket.socket, shared: Path, loaded: Barrier) -> None:
    def follow(parent: BaseProcess) -> None:
        parent.join()  # it ends first only when it is killed
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=follow, args=(multiprocessing.parent_process(),), daemon=True).start()
    runtime = Runtime(settings, shared=shared)
    runtime.before_ready = loaded.wait  # so that /ready speaks for every worker
    with suppress(KeyboardInterrupt):
        _serve(runtime, listener)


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
