"""Each conversation's state between turns: text that only the agent understands, encrypted under its id."""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cryptography.exceptions import InvalidTag
from sqlalchemy import ColumnElement, Engine, delete, insert, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite

from despachante.store.database import StoreError, execute, transaction
from despachante.store.schema import conversations
from despachante.store.sealing import digest, seal, unseal

LEASE_SECONDS = 45.0
RENEWALS = 4  # in each lease, so that a few may fail

logger = logging.getLogger(__name__)


class UnknownConversation(Exception):
    def __init__(self) -> None:
        super().__init__("This conversation doesn't exist or has expired. Leave `conversation` out to start anew.")


class BusyConversation(Exception):
    def __init__(self) -> None:
        super().__init__(
            "This conversation is busy with another message, and this one did nothing. Send it again in a moment. "
            "If the service stopped during that message, the conversation is free again within a minute."
        )


@dataclass(frozen=True)
class Claim:
    """One turn's hold on a conversation."""

    key: str = field(repr=False)
    caller: str
    holder: str
    state: str = field(repr=False)
    interrupted: bool  # the turn before never ended, and `state` is from before it


@dataclass(frozen=True)
class Conversations:
    engine: Engine
    lifetime_seconds: float  # counted from the last turn
    clock: Callable[[], float] = time.time

    def create(self, caller: str, state: str) -> str:
        key = secrets.token_urlsafe(24)
        row = {"digest": digest(key), "caller": caller, "sealed": seal(key, caller, state), "expires": self._expiry()}
        execute(self.engine, insert(conversations).values(row))
        return key

    def ensure(self, key: str, caller: str) -> None:
        """An empty state under a key that several processes may arrive at, unless it has one."""
        row = {"digest": digest(key), "caller": caller, "sealed": seal(key, caller, ""), "expires": self._expiry()}
        expired = (conversations.c.digest == row["digest"], conversations.c.expires <= self.clock())
        with transaction(self.engine) as connection:
            connection.execute(delete(conversations).where(*expired))
            dialect = postgresql if connection.dialect.name == "postgresql" else sqlite
            connection.execute(dialect.insert(conversations).values(row).on_conflict_do_nothing())

    def read(self, key: str, caller: str) -> str:
        """For a state that never changes, and so needs no claim."""
        for row in execute(self.engine, select(conversations.c.sealed).where(*_own(key, caller, self.clock()))):
            return _unsealed(key, caller, row["sealed"])
        raise UnknownConversation

    def claim(self, key: str, caller: str) -> Claim:
        """Keeps other turns out until `release`, or until the lease lapses because its holder has died."""
        columns, now, holder = conversations.c, self.clock(), secrets.token_hex(16)
        own = _own(key, caller, now)
        free = or_(columns.held_until.is_(None), columns.held_until <= now)
        with transaction(self.engine) as connection:
            row = connection.execute(select(columns.sealed, columns.held_until).where(*own)).first()
            if row is None:
                raise UnknownConversation
            state = _unsealed(key, caller, row.sealed)
            taking = update(conversations).where(*own, free, columns.sealed == row.sealed)
            if not connection.execute(taking.values(holder=holder, **self._lease())).rowcount:
                raise BusyConversation
        return Claim(key, caller, holder, state, interrupted=row.held_until is not None)

    @contextmanager
    def renewing(self, claim: Claim) -> Iterator[None]:
        """Keeps the lease for as long as the turn takes."""
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(LEASE_SECONDS / RENEWALS):
                try:
                    self._change(claim, self._lease())
                except StoreError as error:
                    logger.error("A conversation's lease was not renewed. %s", error)

        threading.Thread(target=renew, name="lease", daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def release(self, claim: Claim, state: str) -> None:
        sealed = seal(claim.key, claim.caller, state)
        self._change(claim, {"sealed": sealed, "holder": None, "held_until": None, "expires": self._expiry()})

    def sweep(self) -> None:
        execute(self.engine, delete(conversations).where(conversations.c.expires <= self.clock()))

    def _change(self, claim: Claim, values: dict[str, Any]) -> None:
        """Changes nothing once another turn has taken the conversation over."""
        held = (conversations.c.digest == digest(claim.key), conversations.c.holder == claim.holder)
        execute(self.engine, update(conversations).where(*held).values(values))

    def _lease(self) -> dict[str, float]:
        held_until = self.clock() + LEASE_SECONDS
        return {"held_until": held_until, "expires": held_until + self.lifetime_seconds}

    def _expiry(self) -> float:
        return self.clock() + self.lifetime_seconds


def _own(key: str, caller: str, now: float) -> list[ColumnElement[bool]]:
    if not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        raise UnknownConversation
    return [conversations.c.digest == digest(key), conversations.c.caller == caller, conversations.c.expires > now]


def _unsealed(key: str, caller: str, sealed: bytes) -> str:
    try:
        return unseal(key, caller, sealed)
    except InvalidTag:
        raise UnknownConversation from None
