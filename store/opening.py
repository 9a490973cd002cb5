"""The store that the settings describe."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from despachante.settings import MARK, Settings
from despachante.store.audit import Audit
from despachante.store.conversations import Conversations
from despachante.store.database import FILE, open_database
from despachante.store.keys import Keys

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mark:
    """That authentication has been on. It is a file, so that it outlives an emptied or replaced database."""

    settings: Settings

    def is_set(self) -> bool:
        try:
            return (self.settings.data_dir / MARK).exists()
        except OSError:  # it may be there
            return True

    def set(self) -> None:
        if not self.is_set() and not (path := self.settings.data_file(MARK)).exists():
            cure = "Set DESPACHANTE_AUTHENTICATION=required."
            logger.warning("%s can't be written, so an emptied database would turn authentication off. %s", path, cure)


@dataclass(frozen=True)
class Store:
    conversations: Conversations
    keys: Keys
    audit: Audit

    def sweep(self) -> None:
        """Deletes what has expired."""
        self.conversations.sweep()
        self.audit.sweep()


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    url = settings.database_url.get_secret_value() if settings.database_url else None
    retention = settings.audit_days and settings.audit_days * 24 * 3600
    if not url:
        settings.data_file(FILE)
    with open_database(settings.data_dir, url) as engine:
        keys = Keys(engine)
        if keys.any():  # they may have been made on another machine
            Mark(settings).set()
        yield Store(Conversations(engine, settings.conversation_minutes * 60), keys, Audit(engine, retention))
