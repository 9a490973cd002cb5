"""Serves the demo for another program, in a process of its own, which starts on another core while that one loads."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from despachante.demo.database import prepare, today


@contextmanager
def running_demo(database: Path) -> Iterator[str]:
    """Yields its URL, on a free loopback port. Requests wait there until it has started."""
    prepare(database, today().year)  # here, so that a fault of the file is raised
    command = [sys.executable, "-P", "-m", __name__, str(database)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    pipe = subprocess.PIPE
    # In its own session, so that Ctrl+C, which may only cancel a line, doesn't reach it.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True) as child:
        try:
            if not (child.stdout and (port := child.stdout.readline())):
                raise OSError("its process ended")
            yield f"http://127.0.0.1:{int(port)}"
        finally:
            child.kill()


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def _serve(database: Path) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import uvicorn  # these take the time that the parent need not wait

    from despachante.demo.system import create_app

    config = uvicorn.Config(create_app(database), log_config=None, log_level="error", ws="none", lifespan="off")
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
