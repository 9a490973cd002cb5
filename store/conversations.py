"""Each conversation's state between turns, as text that only the agent understands."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine, delete, insert, select, update

from store.schema import conversations


class UnknownConversation(Exception):
    def __init__(self) -> None:
        super().__init__("This conversation doesn't exist or has expired. Leave `conversation` out to start anew.")


class BusyConversation(Exception):
    def __init__(self) -> None:
        super().__init__("This conversation is busy with another message, and this one did nothing.")


@dataclass(frozen=True)
class Conversations:
    engine: Engine
    lifetime_seconds: float  # counted from the last turn
    clock: Callable[[], float] = time.time

    def create(self, caller: str, state: str) -> str:
        key = secrets.token_urlsafe(24)
        with self.engine.begin() as connection:
            connection.execute(delete(conversations).where(conversations.c.expires <= self.clock()))
            connection.execute(insert(conversations).values(id=key, caller=caller, state=state, expires=self._expiry()))
        return key

    def claim(self, key: str, caller: str) -> str:
        """Takes the state out until `release`, so neither a rival turn nor a crash can run a waiting call twice."""
        own = (conversations.c.id == key, conversations.c.caller == caller, conversations.c.expires > self.clock())
        with self.engine.begin() as connection:
            row = connection.execute(select(conversations.c.state).where(*own)).first()
            if row is None:
                raise UnknownConversation
            taking = update(conversations).where(*own, conversations.c.state == row.state)
            if row.state is None or not connection.execute(taking.values(state=None, expires=self._expiry())).rowcount:
                raise BusyConversation
        return str(row.state)

    def release(self, key: str, state: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(
                update(conversations).where(conversations.c.id == key).values(state=state, expires=self._expiry())
            )

    def _expiry(self) -> float:
        return self.clock() + self.lifetime_seconds
