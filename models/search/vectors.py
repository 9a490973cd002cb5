"""A catalog's vectors on disk, by content hash, so that a restart embeds only what changed."""

import logging
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

MOST_VECTORS = 250_000  # the least recently used go first
SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, day INTEGER NOT NULL, vector BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS vectors_by_day ON vectors (day);
"""

logger = logging.getLogger(__name__)


class VectorFile:
    """Only a cache: where it can't be used, the work is done again."""

    def __init__(self, path: Path | None, most: int = MOST_VECTORS) -> None:
        self._path, self._most = path, most

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._transaction() as database:
            for key in keys:
                found.update(database.execute("SELECT key, vector FROM vectors WHERE key = ?", [key]))
            database.executemany(
                "UPDATE vectors SET day = ?2 WHERE key = ?1 AND day < ?2", [(k, _day()) for k in found]
            )
        return found

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        with self._transaction() as database:
            database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", [(k, _day(), v) for k, v in vectors.items()])
            [(count,)] = database.execute("SELECT COUNT(*) FROM vectors")
            oldest = "SELECT rowid FROM vectors ORDER BY day, rowid LIMIT ?"
            database.execute(f"DELETE FROM vectors WHERE rowid IN ({oldest})", [max(count - self._most, 0)])

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Of several processes that start together, one embeds the catalog and the others then read it."""
        from filelock import FileLock  # slow to import

        with ExitStack() as stack:
            if self._path:
                with suppress(OSError):
                    stack.enter_context(FileLock(f"{self._path}.lock", mode=0o600))
            yield

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(self._open()) as database:
            try:
                with database:
                    yield database
            except sqlite3.Error as error:
                self._give_up(error)

    def _open(self) -> sqlite3.Connection:
        try:
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._path or ":memory:", timeout=30)
            database.executescript(SCHEMA)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            return self._open()
        return database

    def _give_up(self, error: Exception) -> None:
        logger.warning(
            "%s can't be used (%s), so each start embeds the catalog. It is safe to delete.", self._path, error
        )
        self._path = None


def _day() -> int:
    return int(time.time() // 86_400)
