"""The console's turns with the agent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.progress import Progress

from despachante.agents.command import CommandError, check_command
from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.loading import agent_with, load_ahead
from despachante.console.commands.records import console_store
from despachante.console.exits import Exit
from despachante.console.output.display import Display
from despachante.console.output.terminal import at_terminal, print_json, read_line, tell
from despachante.languages import PHRASEBOOKS, each
from despachante.settings import Settings, SettingsError
from despachante.store.keys import Keys
from despachante.tools.tool import Tool
from despachante.values import detect_language

FAREWELLS = {farewell for words in each("console", "WORDS").values() for farewell in words.farewells}


def talk(
    settings: Settings,
    catalog: Sequence[Tool],
    models: Callable[[], Interpreter],
    command: str | None,
    *,
    locale: str | None,
    as_json: bool,
    dry_run: bool,
    look_up: bool = False,
) -> Exit:
    language = locale or detect_language(command or "") or settings.locale
    labels = PHRASEBOOKS[language[:2].lower()].labels
    with console_store(settings) as store:
        caller = _caller(settings, store.keys)
        store.sweep()
        if not settings.catalog:
            tell(labels["demo"], "dim")
        agent = replace(start_agent(settings, catalog, language, models), audit=store.audit)
        show = _show_json if as_json else Display(Console(), catalog).show
        dialogue = Dialogue(agent, show, locale, dry_run, caller, look_up)
        if command is not None:
            return dialogue.complete(command)
        if at_terminal():
            tell(labels["welcome"])
        return dialogue.converse()


def start_agent(
    settings: Settings, catalog: Sequence[Tool], language: str, models: Callable[[], Interpreter] | None = None
) -> Agent:
    """Shows how far a large catalog's indexing has got."""
    remarks = Console(stderr=True)
    with Progress(console=remarks, transient=True, disable=not remarks.is_terminal) as bar:
        task = bar.add_task(PHRASEBOOKS[language[:2].lower()].labels["loading"], total=None)
        interpreter = (models or load_ahead(settings))()
        return agent_with(
            interpreter, settings, catalog, lambda done, total: bar.update(task, completed=done, total=total)
        )


def _caller(settings: Settings, keys: Keys) -> Caller:
    """Without a credential, the operator: whoever can read the catalog has the systems' secrets anyway."""
    if settings.credential is None:
        return Caller()
    from despachante.service.access.gate import BadCredential, Gate, ProviderDown  # slow to import

    try:
        return Gate(settings, keys).admit(settings.credential.get_secret_value())
    except (BadCredential, ProviderDown) as error:
        raise SettingsError(f"DESPACHANTE_CREDENTIAL: {error}") from error


def _show_json(reply: Reply) -> None:
    print_json(to_jsonable_python(reply, inf_nan_mode="null"))


@dataclass
class Dialogue:
    """Turns with the agent, with the state kept in memory."""

    agent: Agent
    show: Callable[[Reply], None]
    locale: str | None = None
    dry_run: bool = False
    caller: Caller = field(default_factory=Caller)
    look_up: bool = False
    state: State = field(default_factory=State)
    dropped_in_doubt: bool = False  # a piped yes met a doubt

    def complete(self, command: str) -> Exit:
        """One command, and the answers that it needs for as long as the input has any."""
        code = self._say(command, alone=self.dry_run)
        while (self.state.calls or (self.state.suggestions and at_terminal())) and (line := _next_line()):
            code = self._say(line)
        return code

    def converse(self) -> Exit:
        """Until the input ends. A script learns of any call that failed or was dropped, else of its last line."""
        alone = self.dry_run and not at_terminal()  # a script's dry run is a list of commands to read
        codes = [Exit.OK, *(self._say(line, alone) for line in iter(_next_line, ""))]
        if at_terminal():
            return Exit.OK
        return Exit.FAILED if Exit.FAILED in codes else Exit.UNSURE if self.dropped_in_doubt else codes[-1]

    def _say(self, text: str, alone: bool = False) -> Exit:
        """A command that stands `alone` is only read."""
        try:
            message = Message(check_command(text), locale=self.locale, scripted=not at_terminal())
            message = replace(message, dry_run=self.dry_run, look_up=self.look_up)
            if alone:
                reply = self.agent.interpret(message, self.agent.tools_for(self.caller), self.caller)
            else:
                self.state, reply = self.agent.turn(self.state, message, self.caller)
                self.dropped_in_doubt |= reply.status == "unsure" and not reply.pending
        except CommandError as error:
            tell(str(error))
            return Exit.USAGE
        self.show(reply)
        if alone:
            tell(PHRASEBOOKS[reply.language].labels["dry_run"], "dim")
        return Exit.OK if reply.status in ("ready", "done") else Exit[reply.status.upper()]


def _next_line() -> str:
    line = read_line() or ""
    return "" if line.casefold() in FAREWELLS else line
