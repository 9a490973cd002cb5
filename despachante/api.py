"""The Python API. docs/python.md describes it."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from despachante.agents.command import CommandError
from despachante.agents.conversation import Caller, Message, Reply, Result, State
from despachante.agents.conversation import ShownCall as Call
from despachante.models import ModelError
from despachante.settings import LOCALE, SettingsError, environment, load_settings
from despachante.tools.errors import CatalogError

if TYPE_CHECKING:  # these take a second or two to import, so they wait until they are used
    from despachante.agents.dialogue.agent import Agent
    from despachante.store.audit import Audit

__all__ = [
    "Call", "CatalogError", "CommandError", "Conversation", "Despachante", "ModelError", "Reply", "Result",
    "SettingsError",
]  # fmt: skip


class Despachante:
    """Tools from paths, functions, LangChain tools and dicts in OpenAI's format. Keywords override the settings."""

    def __init__(self, tools: Sequence[object], **settings: Any) -> None:
        from despachante.agents.loading import load_agent
        from despachante.tools.catalogs.catalog import load_sources

        self._settings = load_settings(**settings)
        self._agent = load_agent(self._settings, load_sources(tools, environment()), creates_files=False)
        self._audit: Audit | None = None
        self._opened, self._opening = ExitStack(), threading.Lock()

    def interpret(
        self,
        command: str,
        *,
        tool: str | None = None,
        now: datetime | None = None,
        locale: str | None = None,
        look_up: bool = False,
    ) -> Reply:
        """Reads a command, and runs nothing. With `look_up`, names are looked up, and that is audited."""
        agent = self._audited() if look_up else self._agent
        message = Message(command, tool, now=now, locale=_known(locale), look_up=look_up)
        return agent.interpret(message, agent.tools_for(Caller()))

    def conversation(
        self, user: str | None = None, *, roles: Iterable[str] = (), claims: Mapping[str, Any] | None = None
    ) -> "Conversation":
        """With a `user`, only tools open to their roles are offered. With none, all are, as to the operator."""
        if isinstance(roles, str) or (user is None and (roles or claims)):
            raise TypeError("`roles` is a list of names, and it and `claims` need a `user`.")
        caller = Caller() if user is None else Caller(f"user:{user}", frozenset(roles), {"sub": user, **(claims or {})})
        return Conversation(self._audited(), caller)

    def _audited(self) -> "Agent":
        with self._opening:
            self._audit = self._audit or self._open_audit()
            return replace(self._agent, audit=self._audit)

    def _open_audit(self) -> "Audit":
        from despachante.store.database import StoreError
        from despachante.store.opening import open_store

        try:
            store = self._opened.enter_context(open_store(self._settings))
            store.sweep()
        except StoreError as error:
            raise SettingsError(str(error)) from error
        return store.audit

    def close(self) -> None:
        """Closes the audit's database, if a conversation opened it, and stops the catalog's MCP servers."""
        from despachante.tools.transports.mcp import stop_servers

        stop_servers(self._agent.catalog)
        with self._opening:
            self._opened.close()
            self._audit = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Conversation:
    """One person's turns. Reads run at once; a write, or a call in doubt, waits for a yes."""

    def __init__(self, agent: "Agent", caller: Caller) -> None:
        self._agent, self._caller, self._state = agent, caller, State()
        self._turning = threading.Lock()  # two threads that say yes must send one write

    def say(self, text: str, *, now: datetime | None = None, locale: str | None = None) -> Reply:
        return self._turn(Message(text, now=now, locale=_known(locale)))

    def confirm(self, reply: Reply) -> Reply:
        """Runs exactly the calls that this reply showed, once."""
        return self._turn(Message(confirm=reply.pending or ""))

    def choose(self, choice: int) -> Reply:
        """Takes one of the last reply's `choices`, from 0."""
        return self._turn(Message(choice=choice))

    def _turn(self, message: Message) -> Reply:
        with self._turning:
            before, self._state = self._state, replace(self._state, interrupted=True)
            try:
                self._state, reply = self._agent.turn(before, message, self._caller)
            except CommandError:  # nothing was sent
                self._state = before
                raise
            return reply


def _known(locale: str | None) -> str | None:
    if locale and not re.match(LOCALE, locale):
        raise CommandError(f"The locale {locale!r} is not one of Despachante's languages.")
    return locale
