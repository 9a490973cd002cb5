"""Reads the command line, runs what it names, and turns expected errors into a message and an exit code."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

import click

from despachante.console.arguments import PROGRAM
from despachante.console.exits import Exit
from despachante.console.output.terminal import prepare_streams, tell

NAME, COMPLETE = "despachante", "_DESPACHANTE_COMPLETE"
YOUNG_OBJECTS = 20_000  # between collections; a catalog makes many more than Python's 700, and next to no garbage


def main(argv: list[str] | None = None) -> int:
    prepare_streams()
    try:
        try:
            return _read(sys.argv[1:] if argv is None else argv)
        finally:
            print(end="", flush=True)  # or a closed pipe shows only as Python exits
    except (BrokenPipeError, SystemExit) as error:
        # Rich answers a closed pipe by exiting with 1.
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        for stream in (1, 2):  # or Python complains as it flushes them at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        return Exit.BROKEN_PIPE


def _read(argv: list[str]) -> int:
    """Not click's own `main`, which would answer a closed pipe with 1."""
    if instruction := os.environ.get(COMPLETE):
        from click.shell_completion import shell_complete

        return shell_complete(PROGRAM, {}, NAME, COMPLETE, instruction)
    try:
        with PROGRAM.make_context(NAME, list(argv), obj={}) as context:
            return _run(context.obj, *PROGRAM.invoke(context))
    except click.exceptions.Exit as done:  # after --help or --version
        return done.exit_code
    except click.UsageError as error:
        error.show()
        return Exit.USAGE
    except KeyboardInterrupt:
        tell("")
        return Exit.INTERRUPTED


@contextmanager
def _uncollected() -> Iterator[None]:
    """What imports make lives to the end, so searching it for garbage, then and at exit, only delays the answer."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()
        atexit.register(gc.freeze)


def _run(overrides: dict[str, Any], handler: str, arguments: dict[str, Any]) -> Exit:
    module, function = f"despachante.console.commands.{handler}".rsplit(".", 1)
    with nullcontext() if module in sys.modules else _uncollected():
        from despachante.agents.command import CommandError  # help and completion wait for none of these
        from despachante.models import ModelError
        from despachante.settings import SettingsError, load_settings
        from despachante.tools.errors import CatalogError

        run = getattr(import_module(module), function)
    try:
        return run(load_settings(**overrides), **arguments) or Exit.OK
    except (CommandError, CatalogError, ModelError, SettingsError) as error:
        tell(str(error))
        return Exit.USAGE if isinstance(error, CommandError) else Exit.SETUP
