"""The catalog that the settings name or, without one, the demo company's."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from despachante import demo
from despachante.demo.server import running_demo
from despachante.settings import Settings, SettingsError, environment
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.tool import Tool

DEMO_CATALOG = Path(demo.__file__).parent / "catalog.yaml"


@contextmanager
def open_catalog(settings: Settings) -> Iterator[list[Tool]]:
    """The demo system runs for as long as its tools are in use."""
    if settings.catalog:
        yield load_catalog(settings.catalog, environment())
        return
    database = settings.data_file("demo.db")
    with ExitStack() as stack:
        try:
            url = stack.enter_context(running_demo(database))
        except (OSError, sqlite3.Error) as error:
            cure = "Delete it and it is made again, or set DESPACHANTE_DATA_DIR."
            raise SettingsError(f"The demo can't start on {database} ({error}). {cure}") from error
        yield load_catalog([DEMO_CATALOG], {"DEMO_URL": url})
