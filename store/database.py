"""Opens the database, SQLite or PostgreSQL, and brings its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

FILE = "store.db"
_MIGRATIONS = Path(__file__).parent / "migrations"
# A second process waits at this statement, and then finds the migrations done.
_OLDEST = "SELECT txid_snapshot_xmin(txid_current_snapshot())"
_LOCKS = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SET LOCAL lock_timeout = '2min'; SELECT pg_advisory_xact_lock(hashtext('despachante'))",
}
# PostgreSQL ends the transaction of a frozen replica, and frees its locks, before the others give up waiting.
IDLE_MS, LOCK_MS = 10_000, 15_000


class StoreError(Exception):
    """The database can't be used."""


@contextmanager
def open_database(folder: Path, url: str | None = None) -> Iterator[Engine]:
    """PostgreSQL at the URL or, without one, a file in the folder."""
    # Parameters hold personal data, which stays out of error messages.
    if url:
        address = _postgresql(url)
        engine = create_engine(address, pool_pre_ping=True, hide_parameters=True)
        event.listen(engine, "begin", _set_time_outs)
        name, cure = f"The database {address.database!r}", "Check DESPACHANTE_DATABASE_URL."
    else:
        address = URL.create("sqlite", database=str(folder / FILE))
        engine = create_engine(address, connect_args={"timeout": 30}, hide_parameters=True)
        name, cure = str(folder / FILE), "Check that its disk has room and can be written. "
        cure += "If it is damaged, restore a backup, or move it away and create the keys again."
    try:
        try:
            if not url:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / FILE).touch(mode=0o600)
            _migrate(engine, name)
        except (OSError, DBAPIError) as error:
            raise StoreError(f"{name} can't be used ({_cause(error)}). {cure}") from error
        yield engine
    finally:
        engine.dispose()


@contextmanager
def transaction(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    except SQLAlchemyError as error:
        raise StoreError(f"The database failed ({_cause(error)}).") from error


def execute(engine: Engine, statement: Executable) -> list[dict[str, Any]]:
    """One statement in a transaction of its own, with the rows that it returns."""
    with transaction(engine) as connection:
        result = connection.execute(statement)
        return [dict(row) for row in result.mappings()] if result.returns_rows else []


def _postgresql(url: str) -> URL:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    # After an unescaped @, the rest of a password would be taken for the host, and be quoted in errors.
    if address is None or address.get_backend_name() not in ("postgresql", "postgres") or "@" in (address.host or ""):
        cure = "Write it like postgresql://user:password@host/database, with %40 for an @ in the password."
        raise StoreError(f"DESPACHANTE_DATABASE_URL is not a PostgreSQL address. {cure}")
    return address.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **address.query})


def _set_time_outs(connection: Connection) -> None:
    # For each transaction and not each session, which a pooler would not keep.
    connection.exec_driver_sql(
        f"SET LOCAL idle_in_transaction_session_timeout = {IDLE_MS}; SET LOCAL lock_timeout = {LOCK_MS}"
    )


def _migrate(engine: Engine, name: str) -> None:
    with engine.begin() as connection:
        connection.exec_driver_sql(_LOCKS[engine.dialect.name])
        if not _is_current(connection):
            _upgrade(connection, name)
        sampled = connection.info.pop("sampled", False)
    if engine.dialect.name == "sqlite":
        _vacuum_if_asked(engine)
    elif sampled:
        _vacuum_statistics(engine)


def _is_current(connection: Connection) -> bool:
    """A migration's file is named for its revision."""
    latest = max(int(path.name[1:].partition("_")[0]) for path in _MIGRATIONS.glob("versions/v*.py"))
    is_marked = inspect(connection).has_table("alembic_version")
    return is_marked and connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == str(latest)


def _upgrade(connection: Connection, name: str) -> None:
    from alembic import command, config, util  # slow to import, and seldom needed

    own = config.Config(attributes={"connection": connection})
    own.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(own, "head")
    except util.CommandError as error:
        raise StoreError(f"{name} was written by a newer release ({error}). Upgrade Despachante.") from error


def _vacuum_if_asked(engine: Engine) -> None:
    """Rewrites the file without what a migration removed. The request outlives a crash."""
    with engine.connect() as connection:
        if connection.exec_driver_sql("PRAGMA user_version").scalar():
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA user_version = 0")


def _vacuum_statistics(engine: Engine) -> None:
    """The planner's samples of a dropped table stay in its own pages. Only the database's owner can clear them."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"SET lock_timeout = {LOCK_MS}")
        # A vacuum keeps what any transaction on the server that began before the migration's end could still see.
        now, deadline = connection.exec_driver_sql("SELECT txid_current()").scalar_one(), monotonic() + LOCK_MS / 1000
        while connection.exec_driver_sql(_OLDEST).scalar_one() <= now and monotonic() < deadline:
            sleep(0.05)
        connection.exec_driver_sql("VACUUM FULL pg_catalog.pg_statistic")


def _cause(error: Exception) -> str:
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return str(cause).partition("\n")[0]  # further lines may quote a row
