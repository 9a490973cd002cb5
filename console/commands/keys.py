"""`keys`: the service's API keys."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial

from rich.console import Console

from despachante.console.exits import Exit
from despachante.console.output.tables import table
from despachante.console.output.terminal import tell
from despachante.console.session.storage import console_store, iso
from despachante.settings import Settings
from despachante.store.keys import PREFIX, Key, Keys
from despachante.store.opening import Mark


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    create = actions.add_parser("create", help="print a new key, once", allow_abbrev=False)
    create.add_argument("name", type=_text, help="its holder, as the audit names them")
    create.add_argument("--role", action="append", type=_role, default=[], help="repeatable")
    create.add_argument("--claim", action="append", type=_claim, default=[], metavar="NAME=VALUE", help="repeatable")
    actions.add_parser("list", help="show the keys, without their secrets")
    actions.add_parser("revoke", help="stop a key from working").add_argument("id", type=_text, help="from `keys list`")


def run(arguments: Namespace, settings: Settings) -> Exit:
    with console_store(settings) as store:
        if arguments.action == "create":
            return _create(store.keys, arguments, settings)
        if arguments.action == "revoke":
            return _revoke(store.keys, arguments.id.removeprefix(PREFIX).partition("_")[0])
        Console().print(table(["id", "name", "roles", "claims", "created", "revoked"], map(_row, store.keys.all())))
    return Exit.OK


def _create(keys: Keys, arguments: Namespace, settings: Settings) -> Exit:
    mark = Mark(settings)
    first = not (keys.any() or mark.is_set())
    key, _ = keys.create(arguments.name, arguments.role, dict(arguments.claim), partial(print, flush=True))
    mark.set()
    tell(f"Created key {key.id} for {key.name}. Keep it now: it is stored only as a hash.")
    if settings.authentication == "off":
        tell("The service ignores keys while DESPACHANTE_AUTHENTICATION is off.", "yellow")
    elif first:
        tell("From now on, the service asks every caller for a credential.", "yellow")
    return Exit.OK


def _revoke(keys: Keys, key_id: str) -> Exit:
    if not keys.revoke(key_id):
        tell(f"No key has the id {key_id!r}. `keys list` shows the ids.")
        return Exit.USAGE
    tell(f"Revoked key {key_id}.")
    return Exit.OK


def _row(key: Key) -> list[str]:
    days = [(iso(moment, "seconds") or "")[:10] for moment in (key.created, key.revoked)]
    return [key.id, key.name, "\n".join(key.roles), "\n".join(key.claims), *days]  # a claim's value may be a CPF


def _text(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise ArgumentTypeError(f"{text!r} is empty or has a character that can't be printed.")
    return text.strip()


def _role(text: str) -> str:
    if "," in text:
        raise ArgumentTypeError(f"{text!r} has a comma. Repeat --role for each role.")
    return _text(text)


def _claim(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no value. Write it like matricula=1042.")
    return _text(name), _text(value)
