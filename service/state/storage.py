"""The store and the gate, for as long as the service runs. They open at once, ahead of the models."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from despachante.service.access.gate import Gate
from despachante.settings import Settings
from despachante.store.database import StoreError
from despachante.store.opening import Store, open_store

SWEEP_SECONDS = 60
PROBE_SECONDS = 1  # anyone may ask /ready, and turns need the write lock

logger = logging.getLogger(__name__)


@dataclass
class Storage:
    store: Store
    gate: Gate
    _written: float = -math.inf

    def check(self) -> None:
        """Raises StoreError unless the database can be read and written."""
        self.store.keys.any()
        if time.monotonic() - self._written > PROBE_SECONDS:
            self.store.keys.try_writing()
            self._written = time.monotonic()


@contextmanager
def open_storage(settings: Settings) -> Iterator[Storage]:
    with open_store(settings) as store:
        gate, stopped = Gate(settings, store.keys), threading.Event()
        if warning := gate.warning():
            logger.warning(warning)
        threading.Thread(target=_sweep, args=(store, stopped), name="sweeping", daemon=True).start()
        try:
            yield Storage(store, gate)
        finally:
            stopped.set()


def _sweep(store: Store, stopped: threading.Event) -> None:
    while not stopped.is_set():
        try:
            store.sweep()
        except StoreError as error:
            logger.error("Expired records were not deleted. %s", error)
        stopped.wait(SWEEP_SECONDS)
