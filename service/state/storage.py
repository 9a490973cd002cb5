"""The store and the gate, for as long as the service runs. They open at once, ahead of the models."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, FastAPI, Request

from despachante.service.access.gate import Gate
from despachante.service.state.runtime import NotReady, Runtime
from despachante.settings import SettingsError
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
def storing(app: FastAPI, runtime: Runtime) -> Iterator[None]:
    app.state.storage = None
    with ExitStack() as stack:
        try:
            store = stack.enter_context(open_store(runtime.settings))
            gate = Gate(runtime.settings, store.keys)
            if warning := gate.warning():
                logger.warning(warning)
            app.state.storage = Storage(store, gate)
        except (SettingsError, StoreError) as error:
            logger.error("%s", error)
            runtime.failure = str(error)
            runtime.on_failure()
        else:
            stopped = threading.Event()
            threading.Thread(target=_sweep, args=(store, stopped), name="sweeping", daemon=True).start()
            stack.callback(stopped.set)
        yield


async def storage_of(request: Request) -> Storage:
    storage: Storage | None = request.app.state.storage
    if storage is None:
        raise NotReady(request.app.state.runtime.failure)
    return storage


Stored = Annotated[Storage, Depends(storage_of)]


def _sweep(store: Store, stopped: threading.Event) -> None:
    while not stopped.is_set():
        try:
            store.sweep()
        except StoreError as error:
            logger.error("Expired records were not deleted. %s", error)
        stopped.wait(SWEEP_SECONDS)
