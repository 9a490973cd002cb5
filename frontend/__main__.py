"""The page as `ui` runs it: Streamlit, for as long as its input stays open. Arguments are Streamlit's."""

import os
import signal
import sys
import threading
from pathlib import Path

from streamlit.web.cli import main


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="streamlit")
