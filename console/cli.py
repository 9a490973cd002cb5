"""Reads the command line, runs what it names, and turns expected errors into a message and an exit code."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path

from despachante.agents.command import CommandError
from despachante.console.exits import Exit
from despachante.console.output.terminal import prepare_streams, tell
from despachante.console.registry import SUBCOMMANDS, TALK, Subcommand
from despachante.console.version import VERSION
from despachante.models import ModelError
from despachante.settings import LOCALE, Settings, SettingsError, load_settings
from despachante.tools.errors import CatalogError

PROGRAM = "despachante"


def main(argv: list[str] | None = None) -> int:
    prepare_streams()
    try:
        try:
            return _reporting(sys.argv[1:] if argv is None else argv)
        finally:
            print(end="", flush=True)  # or a closed pipe shows only as Python exits
    except (BrokenPipeError, SystemExit) as error:
        # Rich answers a closed pipe by exiting with 1.
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        for stream in (1, 2):  # or Python complains as it flushes them at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        return Exit.BROKEN_PIPE


def _reporting(argv: list[str]) -> Exit:
    try:
        return _run(argv)
    except CommandError as error:
        tell(str(error))
        return Exit.USAGE
    except (CatalogError, ModelError, SettingsError) as error:
        tell(str(error))
        return Exit.SETUP
    except KeyboardInterrupt:
        tell("")
        return Exit.INTERRUPTED


def _run(argv: list[str]) -> Exit:
    if name := _subcommand_name(argv):
        at = argv.index(name)
        subcommand, argv = SUBCOMMANDS[name], argv[:at] + argv[at + 1 :]
        parser = _parser(f"{PROGRAM} {name}", subcommand)
    else:
        subcommand, parser = TALK, _parser(PROGRAM, TALK)
        parser.epilog = "\n".join(["subcommands:", *(f"  {key:8}{one.summary}" for key, one in SUBCOMMANDS.items())])
        parser.add_argument("--version", action="version", version=f"{PROGRAM} {VERSION}")
    handler = subcommand.load()
    handler.configure(parser)
    arguments = parser.parse_args(argv)
    overrides = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    return handler.run(arguments, load_settings(**overrides))


def _subcommand_name(argv: list[str]) -> str | None:
    """The first word after any shared options, if it names a subcommand."""
    _, rest = _shared_options().parse_known_args(argv[: argv.index("--")] if "--" in argv else argv)
    return next((word for word in rest[:1] if word in SUBCOMMANDS), None)


def _parser(program: str, subcommand: Subcommand) -> ArgumentParser:
    return ArgumentParser(
        program,
        description=subcommand.summary,
        parents=[_shared_options()],
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def _shared_options() -> ArgumentParser:
    parser = ArgumentParser(PROGRAM, add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--catalog", action="append", type=Path, metavar="PATH", help="a catalog; repeatable (default: the demo)"
    )
    parser.add_argument("--locale", type=_locale, help="pt-BR, en or ko (default: the language of the command)")
    return parser


def _locale(text: str) -> str:
    if not re.fullmatch(LOCALE, text):
        raise ArgumentTypeError(f"{text!r} is not supported. Use pt-BR, en or ko.")
    return text
