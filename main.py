"""The service: `uvicorn main:app`, or `python main.py [--port N]`."""

import sys

from console.cli import main
from service.app import create_app
from service.logs import configure_logs
from service.runtime import Runtime
from settings import SettingsError, load_settings

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))

configure_logs()
try:
    app = create_app(Runtime(load_settings()))
except SettingsError as error:
    sys.exit(str(error))
