"""What runs when no subcommand is named: one command, or a conversation."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from pydantic_core import to_jsonable_python
from rich.console import Console

from despachante.agents.command import check_command
from despachante.agents.conversation import Caller, Reply
from despachante.console.exits import Exit
from despachante.console.output.display import Display
from despachante.console.output.terminal import at_terminal, print_json, tell
from despachante.console.session.dialogue import Dialogue
from despachante.console.session.loading import start_agent
from despachante.console.session.storage import console_store
from despachante.languages import PHRASEBOOKS
from despachante.service.access.gate import BadCredential, Gate, ProviderDown
from despachante.service.catalog import open_catalog
from despachante.settings import Settings, SettingsError
from despachante.store.keys import Keys
from despachante.values import detect_language


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="COMMAND", help="what to do; without it, a conversation starts")
    parser.add_argument("--json", action="store_true", help="print each reply as one line of JSON")
    parser.add_argument("--dry-run", action="store_true", help="show the call, and send nothing")


def run(arguments: Namespace, settings: Settings) -> Exit:
    command = check_command(" ".join(arguments.words)) if arguments.words else None
    language = arguments.locale or detect_language(command or "") or settings.locale
    labels = PHRASEBOOKS[language[:2].lower()].labels
    with open_catalog(settings) as catalog, console_store(settings) as store:
        caller = _caller(settings, store.keys)
        store.sweep()
        if not settings.catalog:
            tell(labels["demo"], "dim")
        agent = replace(start_agent(settings, catalog, language), audit=store.audit)
        show = _show_json if arguments.json else Display(Console(), catalog).show
        dialogue = Dialogue(agent, show, arguments.locale, arguments.dry_run, caller)
        if command is not None:
            return dialogue.complete(command)
        if at_terminal():
            tell(labels["welcome"])
        return dialogue.converse()


def _caller(settings: Settings, keys: Keys) -> Caller:
    """Without a credential, the operator: whoever can read the catalog has the systems' secrets anyway."""
    if settings.credential is None:
        return Caller()
    try:
        return Gate(settings, keys).admit(settings.credential.get_secret_value())
    except (BadCredential, ProviderDown) as error:
        raise SettingsError(f"DESPACHANTE_CREDENTIAL: {error}") from error


def _show_json(reply: Reply) -> None:
    print_json(to_jsonable_python(reply, inf_nan_mode="null"))
