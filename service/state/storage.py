"""The store and the gate, which open ahead of the models, and the turn of a conversation that is kept there."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from pydantic import TypeAdapter

from despachante.agents.command import CommandError
from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.service.access.gate import Gate
from despachante.settings import Settings
from despachante.store.conversations import Conversations
from despachante.store.database import StoreError
from despachante.store.opening import Store, open_store

SWEEP_SECONDS = 60
PROBE_SECONDS = 1  # anyone may ask /ready, and turns need the write lock
_STATE = TypeAdapter(State)

logger = logging.getLogger(__name__)


class Turning(Protocol):
    def turn(self, state: State, message: Message, caller: Caller) -> tuple[State, Reply]: ...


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


def take_turn(
    agent: Turning, conversations: Conversations, key: str | None, message: Message, caller: Caller
) -> tuple[str, Reply]:
    """The conversation's id, and the reply."""
    if key is None:
        state, reply = agent.turn(State(), message, caller)
        return conversations.create(caller.name, _STATE.dump_json(state).decode()), reply
    claim = conversations.claim(key, caller.name)
    before = state = State(interrupted=True)
    try:
        before = _STATE.validate_json(claim.state)
        before.interrupted |= claim.interrupted
        state = replace(before, interrupted=True)  # after a fault nobody knows what was sent
        with conversations.renewing(claim):
            state, reply = agent.turn(before, message, caller)
    except CommandError:  # refused before anything ran
        state = before
        raise
    finally:
        try:
            conversations.release(claim, _STATE.dump_json(state).decode())
        except StoreError as error:  # a write may have gone out, and an error in place of its result invites another
            logger.error("A turn was not stored. %s", error)
    return key, reply
