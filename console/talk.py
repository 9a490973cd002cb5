"""What runs when no subcommand is named: one command, or a conversation."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from pydantic_core import to_jsonable_python
from rich.console import Console

from agents.command import check_command
from agents.conversation import Reply
from agents.loading import load_agent
from agents.messages import PHRASEBOOKS
from console.dialogue import Dialogue
from console.display import Display
from console.exits import Exit
from console.terminal import at_terminal, print_json, tell
from service.catalog import open_catalog
from settings import Settings
from values import detect_language


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="COMMAND", help="what to do; without it, a conversation starts")
    parser.add_argument("--json", action="store_true", help="print each reply as one line of JSON")
    parser.add_argument("--dry-run", action="store_true", help="show the call, and send nothing")


def run(arguments: Namespace, settings: Settings) -> Exit:
    command = check_command(" ".join(arguments.words)) if arguments.words else None
    language = arguments.locale or detect_language(command or "") or settings.locale
    labels = PHRASEBOOKS[language[:2].lower()].labels
    with open_catalog(settings) as catalog:
        if not settings.catalog:
            tell(labels["demo"], "dim")
        remarks = Console(stderr=True)
        with remarks.status(labels["loading"]) if remarks.is_terminal else nullcontext():
            agent = load_agent(settings, catalog)
        show = _show_json if arguments.json else Display(Console(), catalog).show
        dialogue = Dialogue(agent, show, arguments.locale, arguments.dry_run)
        if command is not None:
            return dialogue.complete(command)
        if at_terminal():
            tell(labels["welcome"])
        return dialogue.converse()


def _show_json(reply: Reply) -> None:
    print_json(to_jsonable_python(reply, inf_nan_mode="null"))
