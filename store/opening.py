"""The store that the settings describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from settings import Settings
from store.audit import Audit
from store.conversations import Conversations
from store.database import open_database
from store.keys import Keys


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
    with open_database(settings.data_dir, url) as engine:
        yield Store(Conversations(engine, settings.conversation_minutes * 60), Keys(engine), Audit(engine, retention))
