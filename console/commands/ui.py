"""`ui`: the page, with a service of its own. The service runs in this process, and Streamlit in a child."""

import logging
import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from despachante.console.commands.serve import create_server, listen
from despachante.console.exits import Exit
from despachante.console.output.terminal import tell
from despachante.service.observing.logs import configure_logs
from despachante.service.state.runtime import Runtime
from despachante.settings import Settings

PAGE = Path(__file__).parents[2] / "frontend" / "__main__.py"
HOST = "127.0.0.1"
STOP_SECONDS = 10


def run(settings: Settings, port: int) -> Exit:
    listen(HOST, port, "Choose another with --port.").close()  # Streamlit would say so only later
    key = secrets.token_hex(16)  # other users of this machine can reach both ports, and can't see this terminal
    runtime = Runtime(settings, operator_key=key)
    server = create_server(runtime)
    # After its shutdown uvicorn raises the signal again, which by default would skip the stopping of the page.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with listen(HOST, 0, "") as listener:  # any free port, as `serve` may be running too
        url = f"http://{HOST}:{listener.getsockname()[1]}"
        with _page(port, url, settings.locale) as page:

            def stop_with_page() -> None:
                page.wait()
                server.should_exit = True

            threading.Thread(target=stop_with_page, daemon=True).start()
            address = f"http://localhost:{port}/?operator={key}"
            tell(f"The page is at {address} and its service at {url}. Ctrl+C stops both.")
            configure_logs()
            logging.disable(logging.INFO)  # a line for each request would push the address off the screen
            server.run([listener])
            if page.poll() is not None:
                tell(f"The page stopped, with exit code {page.returncode}.")
    return Exit.SETUP  # it ends by itself only when one of the two has failed


@contextmanager
def _page(port: int, service_url: str, locale: str) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-P", str(PAGE), f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    variables = os.environ | {"DESPACHANTE_SERVICE_URL": service_url, "DESPACHANTE_LOCALE": locale}
    # The page stops when its input closes, so it can't outlive this process. Ctrl+C reaches only this one.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=variables, start_new_session=True
    ) as page:
        try:
            yield page
        finally:
            page.terminate()
            try:
                page.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                page.kill()
