"""`keys` and `audit`: the records that the store keeps for the operator."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from rich.console import Console

from despachante.console.exits import Exit
from despachante.console.output.tables import table
from despachante.console.output.terminal import print_json, tell
from despachante.settings import Settings, SettingsError
from despachante.store.database import StoreError
from despachante.store.keys import PREFIX, Key
from despachante.store.opening import Mark, Store, open_store


@contextmanager
def console_store(settings: Settings) -> Iterator[Store]:
    try:
        with open_store(settings) as store:
            yield store
    except StoreError as error:
        raise SettingsError(str(error)) from error


def create_key(
    settings: Settings, name: str, roles: Sequence[str], claims: Sequence[tuple[str, str]], expires: float | None
) -> None:
    with console_store(settings) as store:
        mark = Mark(settings)
        first = not (store.keys.any() or mark.is_set())
        key, _ = store.keys.create(name, roles, dict(claims), partial(print, flush=True), expires=expires)
        mark.set()
    tell(f"Created key {key.id} for {key.name}. Keep it now: it is stored only as a hash.")
    if expires:
        tell(f"It expires at {_iso(expires, 'minutes')}.")
    if settings.authentication == "off":
        tell("The service ignores keys while DESPACHANTE_AUTHENTICATION is off.", "yellow")
    elif first:
        tell("From now on, the service asks every caller for a credential.", "yellow")


def list_keys(settings: Settings) -> None:
    with console_store(settings) as store:
        headers = ["id", "name", "access", "status", "last used"]
        listed = table(headers, map(_row, store.keys.all()))
    listed.columns[0].no_wrap = True  # `keys revoke` needs it whole
    Console().print(listed)


def revoke_key(settings: Settings, key: str) -> Exit:
    key_id = key.removeprefix(PREFIX).partition("_")[0]
    with console_store(settings) as store:
        found = store.keys.revoke(key_id)
    tell(f"Revoked key {key_id}." if found else f"No key has the id {key_id!r}. `keys list` shows the ids.")
    return Exit.OK if found else Exit.USAGE


def export_audit(settings: Settings, since: float | None) -> None:
    with console_store(settings) as store:
        for record in store.audit.export(since or 0.0):
            print_json(record | {name: _iso(record[name], "milliseconds") for name in ("started", "finished")})


def _row(key: Key) -> list[str]:
    claims = [f"{name}=***" for name in key.claims]  # a claim's value may be a CPF
    ending = "expired" if key.expires and key.expires <= time.time() else "expires"
    moments = {"created": key.created, ending: key.expires, "revoked": key.revoked}
    status = [f"{name} {_utc(moment):%Y-%m-%d}" for name, moment in moments.items() if moment]
    used = f"{_utc(key.last_used):%Y-%m-%d %H:%M} UTC" if key.last_used else "-"
    return [key.id, key.name, "\n".join([*key.roles, *claims]), "\n".join(status), used]


def _utc(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC)


def _iso(moment: float | None, timespec: str) -> str | None:
    return None if moment is None else _utc(moment).isoformat(timespec=timespec)
