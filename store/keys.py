"""API keys. Only a hash is stored; a key is too random to be guessed from it."""

import hashlib
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields

from sqlalchemy import Engine, delete, func, insert, select, update

from despachante.store.database import execute, transaction
from despachante.store.schema import api_keys

PREFIX = "dsp_"
USE_SECONDS = 60  # a key's use is recorded no more often, so that a request seldom costs a write
PROBE_BYTES = 32_000  # several pages, so that the gaps in those already written don't pass for room


@dataclass(frozen=True)
class Key:
    id: str
    name: str  # of its holder, who may have several
    roles: list[str]
    claims: dict[str, str]
    created: float
    revoked: float | None = None
    expires: float | None = None
    last_used: float | None = None


_KEYS = select(*(api_keys.c[field.name] for field in fields(Key)))


@dataclass(frozen=True)
class Keys:
    engine: Engine

    def create(
        self,
        name: str,
        roles: Sequence[str],
        claims: Mapping[str, str],
        deliver: Callable[[str], object] = str,
        *,
        expires: float | None = None,
    ) -> tuple[Key, str]:
        """The key's record, and the key itself, which can't be had again. If `deliver` fails, there is no key."""
        key = Key(secrets.token_hex(6), name, list(dict.fromkeys(roles)), dict(claims), time.time(), expires=expires)
        secret = f"{PREFIX}{key.id}_{secrets.token_hex(24)}"
        with transaction(self.engine) as connection:
            connection.execute(insert(api_keys).values(**asdict(key), digest=_digest(secret)))
            deliver(secret)
        return key, secret

    def find(self, secret: str) -> Key | None:
        """None for a key that is unknown or revoked."""
        rows = execute(self.engine, _KEYS.where(api_keys.c.digest == _digest(secret), api_keys.c.revoked.is_(None)))
        return Key(**rows[0]) if rows else None

    def note_use(self, key: Key) -> None:
        if (now := time.time()) - (key.last_used or 0) >= USE_SECONDS:
            execute(self.engine, update(api_keys).where(api_keys.c.id == key.id).values(last_used=now))

    def all(self) -> list[Key]:
        return [Key(**row) for row in execute(self.engine, _KEYS.order_by(api_keys.c.created))]

    def any(self) -> bool:
        """Revoked keys count, so that revoking the last one doesn't turn authentication off."""
        return bool(execute(self.engine, _KEYS.limit(1)))

    def revoke(self, key_id: str) -> bool:
        """False if there is no such key."""
        moment = func.coalesce(api_keys.c.revoked, time.time())
        revoking = update(api_keys).where(api_keys.c.id == key_id).values(revoked=moment)
        with transaction(self.engine) as connection:
            return bool(connection.execute(revoking).rowcount)

    def try_writing(self) -> None:
        """Fails where a full disk or a read-only database would fail a turn. Nobody ever sees the row."""
        probe = Key(secrets.token_hex(16), secrets.token_hex(PROBE_BYTES // 2), [], {}, 0, revoked=0)
        with transaction(self.engine) as connection:
            connection.execute(insert(api_keys).values(**asdict(probe), digest=probe.id))
            connection.execute(delete(api_keys).where(api_keys.c.id == probe.id))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="backslashreplace")).hexdigest()
