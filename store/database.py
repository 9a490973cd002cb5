"""Opens the database, and brings its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine
from sqlalchemy.exc import DBAPIError

FILE = "store.db"
_MIGRATIONS = Path(__file__).parent / "migrations"


class StoreError(Exception):
    """The database can't be used."""


@contextmanager
def open_database(folder: Path) -> Iterator[Engine]:
    path = folder / FILE
    # Waiting calls hold personal data, which stays out of error messages and away from other users.
    engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, hide_parameters=True)
    try:
        _prepare(path, engine)
        yield engine
    finally:
        engine.dispose()


def _prepare(path: Path, engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # a second process waits here, then finds the work done
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except (OSError, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error.strerror
        raise StoreError(f"{path} can't be used ({cause}). Move it away, or set DESPACHANTE_DATA_DIR.") from error
    except CommandError as error:
        raise StoreError(f"{path} was written by a newer release ({error}). Upgrade Despachante.") from error
