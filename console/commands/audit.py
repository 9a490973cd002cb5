"""`audit`: the audit trail as JSON lines."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime

from despachante.console.exits import Exit
from despachante.console.output.terminal import print_json
from despachante.console.session.storage import console_store, iso
from despachante.settings import Settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--since", type=_moment, default=0.0, metavar="DATE", help="ISO 8601; local time by default")


def run(arguments: Namespace, settings: Settings) -> Exit:
    with console_store(settings) as store:
        for record in store.audit.export(arguments.since):
            print_json(record | {name: iso(record[name], "milliseconds") for name in ("started", "finished")})
    return Exit.OK


def _moment(text: str) -> float:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{text!r} is not a date like 2026-03-18 or 2026-03-18T10:00-03:00.") from None
