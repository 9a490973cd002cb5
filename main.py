"""The service: `uvicorn main:app`, or `python main.py [--port N]`."""

import sys

from despachante.console.cli import main
from despachante.service.app import create_app
from despachante.service.observing.logs import configure_logs
from despachante.service.state.runtime import Runtime
from despachante.settings import SettingsError, load_settings

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))

configure_logs()
try:
    app = create_app(Runtime(load_settings()))
except SettingsError as error:
    sys.exit(str(error))
