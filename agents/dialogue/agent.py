"""The one agent behind every door. A turn is (state, message) → (state, reply)."""

import re
import secrets
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from functools import cached_property, lru_cache
from typing import Any

from despachante.agents.acting.auditing import may_hide_anywhere, private_words
from despachante.agents.acting.execute import Executor, vet
from despachante.agents.acting.identity import bind, lacking
from despachante.agents.acting.receipts import lost, retold, with_receipt
from despachante.agents.calls import Call, Doubt, Interpretation
from despachante.agents.clock import clock
from despachante.agents.command import Command, CommandError
from despachante.agents.conversation import Caller, Message, Reply, Result, State, Status
from despachante.agents.dialogue.amend import SHORT, amend, asked_for, edit
from despachante.agents.dialogue.fragments import plain_values, without_cue
from despachante.agents.dialogue.turning import carried_over, starts_afresh, takes_back
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.replies import wording
from despachante.agents.replies.showing import digest, planned, shown
from despachante.agents.replies.veiling import veiled, veiled_trace
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.store.audit import Audit
from despachante.tools.results import Limits
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.masking import has_secret
from despachante.values import detect_language

MOST_REPLIES = 20  # kept for the audit


@dataclass(frozen=True)
class Agent:
    interpreter: Interpreter
    catalog: Sequence[Tool]
    limits: Limits = field(default_factory=Limits)
    locale: str = "pt-BR"
    audit: Audit | None = None
    timezone: tzinfo | None = None

    def tools_for(self, caller: Caller) -> Toolbox:
        return self._open_to(caller.roles)

    @cached_property
    def _open_to(self) -> Callable[[frozenset[str] | None], Toolbox]:
        @lru_cache(32)
        def tools(roles: frozenset[str] | None) -> Toolbox:
            caller = Caller(roles=roles)
            return Toolbox.of(tool for tool in self.catalog if caller.may_use(tool.roles))

        return tools

    def interpret(self, message: Message, tools: Sequence[Tool], caller: Caller | None = None) -> Reply:
        """Reads a command and runs nothing."""
        return _Turn(self, tools, State(), message, caller or Caller()).interpret()

    def turn(self, state: State, message: Message, caller: Caller) -> tuple[State, Reply]:
        turn = _Turn(self, self.tools_for(caller), deepcopy(state), message, caller)
        reply = turn.take()
        return replace(turn.state, receipts=turn.receipts), reply


def _status(results: Sequence[Result]) -> Status:
    return "done" if all(result.status == "done" for result in results) else "failed"


def _lines(results: Sequence[Result]) -> list[str]:
    return [f"{n}. {one.message}" if len(results) > 1 else one.message for n, one in enumerate(results, 1)]


class _Turn:
    def __init__(self, agent: Agent, tools: Sequence[Tool], state: State, message: Message, caller: Caller) -> None:
        self.agent, self.message, self.caller = agent, message, caller
        self.toolbox = Toolbox.of(tools)
        self.tools = self.toolbox.named
        self.receipts, self.interrupted = state.receipts, state.interrupted  # these outlast the calls
        self.heard_secret = False
        # A catalog, or the caller's roles, can change under a stored conversation.
        self.state = state if all(map(self._known, (*state.calls, *state.last))) else State()
        self.language = self.state.language = self._language(waiting=bool(self.state.calls))
        self.trace: dict[str, Any] = {"parts": [], "attempts": [], "steps": []}

    @property
    def phrases(self) -> Phrasebook:
        return PHRASEBOOKS[self.language]

    def interpret(self) -> Reply:
        found = self._read(self.message.command or "", self.message.tool)
        if not found.calls:
            return self._refuse()
        if found.status == "needs_input":
            return self._ask(found.calls)
        closing = [self.phrases.check] if found.status == "unsure" else []
        return self._reply(found.status, "\n".join([self._summary(found.calls), *closing]), found.calls)

    def take(self) -> Reply:
        if not self.interrupted:
            return self._take()
        self._recover()
        return self._take().after(self.phrases.interrupted)

    def _recover(self) -> None:
        """The turn that was cut short may have sent what was shown, so nothing stays waiting."""
        state, self.state = self.state, State(language=self.language)
        if state.pending and not state.rehearsal:
            results = [lost(call, self.tools[call.name]) for call in state.calls]
            self.receipts = with_receipt(self.receipts, state.pending, results)
            self.state.last, self.state.confirmed = state.calls, state.pending
            self.state.wrote = state.wrote or any(map(self._writes, state.calls))

    def _take(self) -> Reply:
        state, message = self.state, self.message
        if message.confirm and message.confirm in self.receipts:
            return self._retell(message.confirm)
        if message.confirm is not None:
            return self._confirm() if message.confirm == state.pending else self._repeat(self.phrases.stale)
        if message.arguments is not None and (state.calls or state.last):
            return self._edit(message.arguments)
        if message.tool is not None and (text := message.command or state.command):
            return self._begin(text, self._read(text, message.tool))
        if message.command is None:
            return self._repeat(self.phrases.nothing_pending)
        word = wording.plain_word(unicodedata.normalize("NFC", message.command))
        if state.calls:
            return self._answer(message.command, word)
        if word == "yes" and state.confirmed:
            return self._retell(state.confirmed)
        if word or wording.says_only(message.command, "courtesy"):
            too_late = state.wrote and word in ("no", "cancel")
            return self._reply("no_tool", self.phrases.too_late if too_late else self.phrases.nothing_pending)
        if len({call.name for call in state.last}) == 1:
            return self._recall(message.command)
        return self._begin(message.command, self._read(message.command))

    # What the message means.

    def _answer(self, text: str, word: wording.Word | None) -> Reply:
        """A message while calls are waiting."""
        calls = self.state.calls
        at = next((n for n, call in enumerate(calls) if call.missing), 0)
        call, tool = calls[at], self.tools[calls[at].name]
        asked, reply = asked_for(call, tool), self._command(text)
        if word == "yes" and self.state.pending:
            return self._confirm()
        if word == "cancel" or (word == "no" and not (asked and asked.type == "boolean")):
            return self._cancel()
        if asked and not asked.required and wording.says_only(reply.text, "skip"):
            return self._edit({asked.name: None})
        if wording.says_only(reply.text, "dont_know") or wording.says_only(reply.text, "courtesy"):
            return self._repeat(self.phrases.not_understood)
        if self.state.command and Doubt("tool", text.strip()) in calls[0].doubts and text.strip() in self.tools:
            return self._begin(self.state.command, self._read(self.state.command, text.strip()))
        plain = word is not None or plain_values(call, tool, without_cue(reply)[0]) is not None
        # Which of several shown calls a correction means is anybody's guess.
        amended = self._amend(call, reply) if asked or len(calls) == 1 else None
        if not plain and (amended is None or len(text.split()) > SHORT - 2):
            language, self.language = self.language, self._language(waiting=False)
            fresh = self._read(text)
            if starts_afresh(fresh, call, tool, reply, self.state.command):
                return self._begin(text, fresh).after(self.phrases.dropped)
            self.language = language
            if amended:
                amended.doubts += carried_over(fresh, amended)
        if amended is None:
            return self._repeat(self.phrases.not_understood)
        calls[at] = amended
        for n, sibling in enumerate(calls):  # one answer serves all the calls that were waiting for it
            same = asked and sibling.name == call.name and asked.name in amended.values
            if asked and same and asked.name in sibling.missing and asked.name not in sibling.problems:
                calls[n] = edit(sibling, tool, {asked.name: amended.values[asked.name]})
        self.state.replies = [*self.state.replies, text][-MOST_REPLIES:]
        self.state.private += [text] if asked and asked.sensitive else []
        return self._advance(calls)

    def _recall(self, text: str) -> Reply:
        """A message after calls have run: a variation on them, or a new command."""
        calls, reply = self._again(), self._command(text)
        tool, (core, cued) = self.tools[calls[0].name], without_cue(reply)
        plain = (cued or len(text.split()) <= 2) and plain_values(calls[0], tool, core) is not None
        fresh = Interpretation([]) if plain else self._read(text)
        if not plain and (not cued or starts_afresh(fresh, calls[0], tool, core, self.state.command)):
            return self._begin(text, fresh)
        amended = [one for call in calls if (one := self._amend(call, reply))]
        guessed = any(doubt.reason != "again" for one in amended for doubt in one.doubts)
        if not amended or (guessed and any(call.name != tool.name for call in fresh.calls)):
            return self._begin(text, fresh)
        if takes_back(text) or not (cued or text.rstrip().endswith("?")):  # a bare value may be a correction too
            self._warn_of_the_first(amended)
        self.state.command, self.state.replies, self.state.confirmed = text, [], None
        return self._advance(list({repr(sorted(one.values.items())): one for one in amended}.values()))

    def _edit(self, arguments: dict[str, Any]) -> Reply:
        calls, at = self.state.calls or self._again(), self.message.call
        if at is None:
            at = next((n for n, call in enumerate(calls) if call.missing), 0)
        if at not in range(len(calls)):
            raise CommandError(f"`call` is {at}, and must be from 0 to {len(calls) - 1}.")
        calls[at] = edit(calls[at], self.tools[calls[at].name], arguments)
        self.state.confirmed = self.state.confirmed if self.state.calls else None
        return self._advance(calls if self.state.calls else [calls[at]])

    def _again(self) -> list[Call]:
        """The last calls, to build on. A change to a write that took place is a second write, and is shown as one."""
        calls = [replace(call, doubts=[], alternatives={}, refused={}) for call in deepcopy(self.state.last)]
        for call in calls:
            call.doubts += [Doubt("again")] if self.state.wrote and self._writes(call) else []
        return calls

    def _warn_of_the_first(self, corrected: Sequence[Call]) -> None:
        """A correction undoes nothing. Any of the caller's own tools may write, for all that is known here."""
        for call in corrected:
            if self.state.wrote and self.tools[call.name].effect == "write" and Doubt("again") not in call.doubts:
                call.doubts.append(Doubt("again"))

    def _begin(self, text: str, found: Interpretation) -> Reply:
        before, self.trace["command"] = self.state, text
        if takes_back(text):
            self._warn_of_the_first(found.calls)
        # What was taken for a new command may have been the answer to "which password?".
        secret = before.secret and (bool(before.calls) or text == before.command)
        self.state = State(command=text, language=self.language, secret=secret)
        if found.calls:
            return self._advance(found.calls)
        self.state.last, self.state.wrote = before.last, before.wrote
        return self._refuse()

    def _cancel(self) -> Reply:
        sent = self.state.wrote or any(call.refused for call in self.state.calls)
        self.state = State(language=self.language)
        return self._reply("no_tool", self.phrases.rest_cancelled if sent else self.phrases.cancelled)

    # What happens to the calls.

    def _advance(self, calls: list[Call]) -> Reply:
        """Asks for what is missing, then for a yes if one is needed; else runs."""
        state, dry_run = self.state, self.message.dry_run
        if refusal := self._without_identity(calls):
            return refusal
        self._prepare(calls)
        said = self.message.command or state.command
        typed = self._command(said) if said else None
        words = (word for call in calls for word in private_words(call, self.tools[call.name], typed))
        state.private = list(dict.fromkeys([*state.private, *words]))
        shown_before, state.calls, state.pending = state.pending, calls, None
        if any(call.missing for call in calls):
            return self._ask(calls)
        if shown_before or any(call.doubts or (self._writes(call) and not dry_run) for call in calls):
            state.pending, state.shown, state.rehearsal = secrets.token_urlsafe(12), digest(calls, self.tools), dry_run
            return self._show(calls)
        return self._run(calls, dry_run=dry_run)

    def _confirm(self) -> Reply:
        calls, confirmation = self.state.calls, self.state.pending
        if self.message.scripted and any(call.doubts for call in calls):
            self.state = State(language=self.language)
            return self._reply("unsure", self.phrases.unseen_doubt, calls)
        reply = self._without_identity(calls) or self._run_as_shown(calls)
        if reply.results and confirmation:
            self.receipts = with_receipt(self.receipts, confirmation, reply.results)
            self.state.confirmed = confirmation
        return reply

    def _run_as_shown(self, calls: list[Call]) -> Reply:
        self._prepare(calls)
        if digest(calls, self.tools) != self.state.shown:  # the catalog or the caller's claims have changed since
            return self._advance(calls).after(self.phrases.stale)
        return self._run(calls, dry_run=self.message.dry_run or self.state.rehearsal)

    def _run(self, calls: list[Call], *, dry_run: bool) -> Reply:
        state = self.state
        state.calls, state.pending, state.last, state.confirmed = [], None, calls, None
        if dry_run:
            summary = self._summary([replace(call, doubts=[]) for call in calls])
            return self._reply("ready", f"{summary}\n{self.phrases.labels['dry_run']}", calls)
        executor = Executor(self.agent.limits, self.agent.audit, self.caller, state, self.phrases)
        with self._step("execute"):
            ran = [executor.execute(call, self.tools[call.name]) for call in calls]
        self.trace["attempts"] = executor.attempts
        results = [result for result, _ in ran]
        wrote = (one.outcome in ("done", "unknown") and self.tools[one.name].effect == "write" for one in results)
        state.wrote = state.wrote or any(wrote)
        lines = _lines(results)
        if mended := [call for _, call in ran if call]:  # these wait for a value or a yes; the others are over
            reply = self._advance(mended).after(*lines if len(lines) > 1 else ())
        else:
            reply = self._reply(_status(results), "\n".join(lines), calls)
        return replace(reply, results=results)

    def _prepare(self, calls: Sequence[Call]) -> None:
        for call in calls:
            bind(call, self.tools[call.name], self.caller)
            vet(call, self.tools[call.name])
            rivals = (one.text for one in call.doubts if one.reason == "tool")
            meant = [self.tools[name] for name in (call.name, *rivals) if name in self.tools]
            self.state.secret |= any(map(may_hide_anywhere, meant))
            self.heard_secret |= any(map(has_secret, meant))

    def _writes(self, call: Call) -> bool:
        tool = self.tools[call.name]
        return tool.effect == "write" and tool.transport.runs

    # Replies.

    def _ask(self, calls: list[Call]) -> Reply:
        call = next(call for call in veiled(calls, self.tools) if call.missing)
        return self._reply("needs_input", wording.question(call, self.tools[call.name], self.phrases), calls)

    def _show(self, calls: list[Call]) -> Reply:
        summary = self._summary(calls)
        if any(map(self._writes, calls)) and not self.state.rehearsal:
            low = [self.phrases.doubts["low"]] if any(Doubt("low") in call.doubts for call in calls) else []
            return self._reply("needs_confirmation", "\n".join([summary, *low, self.phrases.confirm]), calls)
        return self._reply("unsure", f"{summary}\n{self.phrases.check}", calls)

    def _summary(self, calls: Sequence[Call]) -> str:
        return wording.summary(veiled(calls, self.tools), self.tools, self.phrases)

    def _retell(self, confirmation: str) -> Reply:
        """What became of a confirmation that has run. Nothing is sent, and nothing changes."""
        results = [retold(one, self.phrases) for one in self.receipts[confirmation]]
        if self.state.calls and self.state.confirmed == confirmation:  # the system's refusal left them waiting
            reply = self._repeat(self.phrases.repeated)
        else:
            reply = Reply(_status(results), "\n".join(_lines(results)), self.language, trace=self.trace | {"plan": []})
            reply = reply.after(self.phrases.repeated)
        return replace(reply, results=results, repeated=True)

    def _repeat(self, remark: str) -> Reply:
        if not self.state.calls:
            return self._reply("no_tool", remark)
        return (self._show(self.state.calls) if self.state.pending else self._ask(self.state.calls)).after(remark)

    def _refuse(self) -> Reply:
        nearest = [one["name"] for part in self.trace["parts"] for one in part["candidates"]]
        return self._reply("no_tool", wording.abilities(self.toolbox, nearest, self.phrases))

    def _without_identity(self, calls: Sequence[Call]) -> Reply | None:
        refusals = [
            Result(call.name, "failed", self.phrases.no_identity.format(tool=call.name, needs=", ".join(needs)))
            for call in calls
            if (needs := lacking(self.tools[call.name], self.caller))
        ]
        if not refusals:
            return None
        self.state = State(command=self.state.command, language=self.language, secret=self.state.secret)
        return replace(self._reply("failed", "\n".join(one.message for one in refusals)), results=refusals)

    def _reply(self, status: Status, message: str, calls: Sequence[Call] = ()) -> Reply:
        listed = [shown(call, self.tools[call.name], self.phrases) for call in veiled(calls, self.tools)]
        trace = self.trace | {"plan": [planned(call, self.tools[call.name]) for call in calls]}
        trace = veiled_trace(trace) if self.heard_secret else trace
        return Reply(status, message, self.language, listed, pending=self.state.pending, trace=trace)

    # Reading.

    def _read(self, text: str, chosen: str | None = None) -> Interpretation:
        if chosen is not None and chosen not in self.tools:
            raise CommandError(f"There is no tool named {chosen!r}.")
        tool = None if chosen is None else self.tools[chosen]
        with self._step("read"):
            found = self.agent.interpreter.interpret(self._command(text), self.toolbox, tool)
        self._prepare(found.calls)
        self.trace |= found.trace
        return found

    def _amend(self, call: Call, reply: Command) -> Call | None:
        with self._step("amend"):
            return amend(call, self.tools[call.name], reply, self.agent.interpreter)

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.trace["steps"].append({"step": name, "ms": round(1000 * (time.perf_counter() - began), 1)})

    def _known(self, call: Call) -> bool:
        names = {one.name for one in self.tools[call.name].requirements} if call.name in self.tools else None
        return names is not None and names >= {*call.values, *call.missing}

    def _command(self, text: str) -> Command:
        now, zones = clock(self.message.now, self.agent.timezone, self.message.locale or self.agent.locale)
        return Command.of(text, self.language, now, zones)

    def _language(self, *, waiting: bool) -> str:
        if self.message.locale:
            return self.message.locale[:2].lower()
        text = self.message.command or ""
        says_little = len(text.split()) <= SHORT and not re.search("[가-힣]", text)
        if self.state.language and (waiting or says_little):
            return self.state.language
        described = " ".join(tool.description for tool in self.toolbox[:20])
        return (
            detect_language(text) or self.state.language or detect_language(described) or self.agent.locale[:2].lower()
        )
