"""The store, for subcommands."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from despachante.settings import Settings, SettingsError
from despachante.store.database import StoreError
from despachante.store.opening import Store, open_store


@contextmanager
def console_store(settings: Settings) -> Iterator[Store]:
    try:
        with open_store(settings) as store:
            yield store
    except StoreError as error:
        raise SettingsError(str(error)) from error


def iso(moment: float | None, timespec: str) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec=timespec)
