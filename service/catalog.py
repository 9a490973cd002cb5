"""The catalog that the settings name or, without one, the demo company's."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import demo
from settings import Settings, SettingsError, environment
from tools.catalog import load_catalog
from tools.tool import Tool

DEMO_CATALOG = Path(demo.__file__).parent / "catalog.yaml"


@contextmanager
def open_catalog(settings: Settings) -> Iterator[list[Tool]]:
    """The demo system runs for as long as its tools are in use."""
    if settings.catalog:
        yield load_catalog(settings.catalog, environment())
        return
    from demo.server import running_demo  # brings in FastAPI, which the console otherwise does without

    database = settings.data_file("demo.db")
    with ExitStack() as stack:
        try:
            url = stack.enter_context(running_demo(database))
        except (OSError, sqlite3.Error) as error:
            cure = "Delete it, and it is made again."
            raise SettingsError(f"The demo can't start on {database} ({error}). {cure}") from error
        yield load_catalog([DEMO_CATALOG], {"DEMO_URL": url})
