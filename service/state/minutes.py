"""Counts each caller's requests, in the minute that starts with the first of them."""

import sqlite3
import threading
import time
from contextlib import nullcontext
from pathlib import Path

from filelock import FileLock

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS minutes (caller BLOB PRIMARY KEY, ends REAL NOT NULL, requests INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS minutes_by_end ON minutes (ends);
"""


class Minutes:
    def __init__(self, shared: Path | None = None) -> None:
        """Workers count in a `shared` folder, so that the limit is the same however many they are."""
        self._lock = threading.Lock()
        self._database = sqlite3.connect(shared / "minutes" if shared else ":memory:", check_same_thread=False)
        with FileLock(shared / "minutes.lock") if shared else nullcontext():  # a change of journal waits for nobody
            self._database.executescript(SCHEMA)

    def count(self, caller: str) -> tuple[int, float]:
        """Their requests so far, with this one, and the seconds that their minute has left."""
        now, name = time.monotonic(), caller.encode(errors="surrogatepass")
        with self._lock, self._database as database:
            database.execute("DELETE FROM minutes WHERE ends <= ?", [now])
            counting = "INSERT INTO minutes VALUES (?, ?, 1) ON CONFLICT (caller) DO UPDATE SET requests = requests + 1"
            database.execute(counting, [name, now + 60])
            [(requests, ends)] = database.execute("SELECT requests, ends FROM minutes WHERE caller = ?", [name])
        return requests, ends - now
