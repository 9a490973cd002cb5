"""Turns with the agent, with the state kept in memory."""

from collections.abc import Callable
from dataclasses import dataclass, field

from despachante.agents.command import CommandError, check_command
from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.agents.dialogue.agent import Agent
from despachante.console.exits import Exit, exit_for
from despachante.console.output.terminal import at_terminal, read_line, tell
from despachante.languages import PHRASEBOOKS

FAREWELLS = {"sair", "exit", "quit", "종료"}


@dataclass
class Dialogue:
    agent: Agent
    show: Callable[[Reply], None]
    locale: str | None = None
    dry_run: bool = False
    caller: Caller = field(default_factory=Caller)
    state: State = field(default_factory=State)
    dropped_in_doubt: bool = False  # a piped yes met a doubt

    def complete(self, command: str) -> Exit:
        """One command, and the answers that it needs for as long as the input has any."""
        code = self._say(command)
        while self.state.calls and (line := _next_line()):
            code = self._say(line)
        return code

    def converse(self) -> Exit:
        """Until the input ends. A script learns of any call that failed or was dropped, else of its last line."""
        codes = [Exit.OK, *map(self._say, iter(_next_line, ""))]
        if at_terminal():
            return Exit.OK
        return Exit.FAILED if Exit.FAILED in codes else Exit.UNSURE if self.dropped_in_doubt else codes[-1]

    def _say(self, text: str) -> Exit:
        try:
            message = Message(check_command(text), locale=self.locale, scripted=not at_terminal())
            if self.dry_run:
                reply = self.agent.interpret(message, self.agent.tools_for(self.caller), self.caller)
            else:
                self.state, reply = self.agent.turn(self.state, message, self.caller)
                self.dropped_in_doubt |= reply.status == "unsure" and not reply.pending
        except CommandError as error:
            tell(str(error))
            return Exit.USAGE
        self.show(reply)
        if self.dry_run:
            tell(PHRASEBOOKS[reply.language].labels["dry_run"], "dim")
        return exit_for(reply.status)


def _next_line() -> str:
    line = read_line() or ""
    return "" if line.casefold() in FAREWELLS else line
