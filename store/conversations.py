"""Each conversation's state between turns, as text that only the agent understands."""

import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine, delete, insert, select, update

from store.database import transaction
from store.schema import conversations


class UnknownConversation(Exception):
    def __init__(self) -> None:
        super().__init__("This conversation doesn't exist or has expired. Leave `conversation` out to start anew.")


class BusyConversation(Exception):
    def __init__(self) -> None:
        super().__init__(
            "This conversation is busy with another message, and this one did nothing. If it stays busy, the service "
            "stopped during that message and its outcome is unknown: check before you repeat it."
        )


@dataclass(frozen=True)
class Conversations:
    engine: Engine
    lifetime_seconds: float  # counted from the last turn
    clock: Callable[[], float] = time.time

    def create(self, caller: str, state: str) -> str:
        key = secrets.token_urlsafe(24)
        with transaction(self.engine) as connection:
            connection.execute(insert(conversations).values(id=key, caller=caller, state=state, expires=self._expiry()))
        return key

    def claim(self, key: str, caller: str) -> str:
        """Takes the state out until `release`, so neither a rival turn nor a crash can run a waiting call twice."""
        if not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):  # PostgreSQL fails on a NUL
            raise UnknownConversation
        own = (conversations.c.id == key, conversations.c.caller == caller, conversations.c.expires > self.clock())
        with transaction(self.engine) as connection:
            row = connection.execute(select(conversations.c.state).where(*own)).first()
            if row is None:
                raise UnknownConversation
            taking = update(conversations).where(*own, conversations.c.state == row.state)
            if row.state is None or not connection.execute(taking.values(state=None, expires=self._expiry())).rowcount:
                raise BusyConversation
        return str(row.state)

    def release(self, key: str, state: str) -> None:
        with transaction(self.engine) as connection:
            connection.execute(
                update(conversations).where(conversations.c.id == key).values(state=state, expires=self._expiry())
            )

    def sweep(self) -> None:
        with transaction(self.engine) as connection:
            connection.execute(delete(conversations).where(conversations.c.expires <= self.clock()))

    def _expiry(self) -> float:
        return self.clock() + self.lifetime_seconds
