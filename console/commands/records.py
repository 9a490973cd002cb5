"""`keys` and `audit`: the records that the store keeps for the operator."""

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


def create_key(settings: Settings, name: str, roles: Sequence[str], claims: Sequence[tuple[str, str]]) -> None:
    with console_store(settings) as store:
        mark = Mark(settings)
        first = not (store.keys.any() or mark.is_set())
        key, _ = store.keys.create(name, roles, dict(claims), partial(print, flush=True))
        mark.set()
    tell(f"Created key {key.id} for {key.name}. Keep it now: it is stored only as a hash.")
    if settings.authentication == "off":
        tell("The service ignores keys while DESPACHANTE_AUTHENTICATION is off.", "yellow")
    elif first:
        tell("From now on, the service asks every caller for a credential.", "yellow")


def list_keys(settings: Settings) -> None:
    with console_store(settings) as store:
        Console().print(table(["id", "name", "roles", "claims", "created", "revoked"], map(_row, store.keys.all())))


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
    days = [(_iso(moment, "seconds") or "")[:10] for moment in (key.created, key.revoked)]
    return [key.id, key.name, "\n".join(key.roles), "\n".join(key.claims), *days]  # a claim's value may be a CPF


def _iso(moment: float | None, timespec: str) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec=timespec)
