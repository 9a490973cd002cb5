"""Sends a call, repairs it when the system refuses a value, and says how it went."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from despachante.agents.acting.auditing import further, record
from despachante.agents.acting.identity import on_behalf
from despachante.agents.acting.repair import mend, respellings
from despachante.agents.answering.answer import Answerer
from despachante.agents.answering.answered import Answered
from despachante.agents.answering.rows.cells import Locale
from despachante.agents.answering.rows.columns import Row
from despachante.agents.answering.rows.pages import MOST_ROWS, Pages
from despachante.agents.calls import Call, Doubt, Problem
from despachante.agents.conversation import Caller, Result, State
from despachante.agents.filling.building import settle
from despachante.agents.replies.showing import request_line
from despachante.languages import FIRST
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.store.audit import Audit, Record
from despachante.store.database import StoreError
from despachante.tools.errors import Invalid
from despachante.tools.results import Limits, ToolResult
from despachante.tools.schemas.arguments import nest
from despachante.tools.tool import Tool
from despachante.tools.transports.blame import Blame, blame
from despachante.tools.transports.masking import by_name, masked
from despachante.tools.transports.paging import at_page, first_page
from despachante.tools.transports.run import preview, run

MOST_SPELLINGS = 3  # further sends of one read in one turn

logger = logging.getLogger(__name__)


def vet(call: Call, tool: Tool) -> None:
    """Turns a value that the request can't carry, such as a slash in a path, into one to ask for again."""
    call.doubts = [doubt for doubt in call.doubts if doubt.reason != "rule"]
    try:
        if not call.missing:
            preview(tool, nest(tool, call.values))
    except Invalid as refusal:
        own = [one for one in tool.requirements if not one.from_caller]
        outermost = (one for one in own if refusal.requirement in ((one.path or (one.name,))[0], one.sent_name or None))
        blamed = [one for one in own if one.name == refusal.field] or list(outermost)
        for one in blamed:
            call.problems[one.name] = Problem(refusal.reason, str(call.values.pop(one.name, "")), refusal.limit)
        if not blamed:
            call.doubts.append(Doubt("rule"))
        settle(call, tool)


@dataclass
class Rows:
    rows: list[Row]
    complete: bool  # the system has no others
    failure: Result | None = None  # the call failed, or one of its filters was refused


@dataclass
class Executor:
    limits: Limits
    audit: Audit | None
    caller: Caller
    state: State
    phrases: Phrasebook
    now: datetime = field(default_factory=lambda: datetime.now().astimezone())  # in the user's time zone
    language: str = FIRST
    attempts: list[dict[str, Any]] = field(default_factory=list)  # for the trace
    shown: list[Row] = field(default_factory=list)  # the rows in the last result's message, in its order

    def execute(self, call: Call, tool: Tool) -> tuple[Result, Call | None]:
        """The result and, where the user can save a refused call, that call as it should go back to them.

        The call is left with the query that was answered, for a follow-up to build on.
        """
        tool, self.shown = replace(tool, sentence=tool.sentences.get(self.language, tool.sentence)), []
        try:
            sent, reply, fault = self._first(call, tool)
            if not reply.problem and tool.transport.runs:
                return self._answer(call, sent, tool, reply), None
        except (StoreError, Invalid) as error:
            return self._unsent(call, tool, error), None
        mended = mend(call, tool, fault, self.phrases) if fault else None
        if mended:
            self.attempts[-1]["repair"] = "ask" if mended.missing else "propose"
        return self._result(call, sent, tool, reply), mended

    def rows(self, call: Call, tool: Tool, most: int = MOST_ROWS) -> Rows:
        """The rows of a read, from every page, that its filters keep. A single record is one row."""
        try:
            sent, reply, _ = self._first(call, tool)
            if reply.problem:
                return Rows([], False, self._result(call, sent, tool, reply))
            pages = self._pages(sent, tool, reply)
            found = Answerer(sent, tool, pages, Locale(self.language, self.now)).select(most)
        except (StoreError, Invalid) as error:
            return Rows([], False, self._unsent(call, tool, error))
        if pages.failure:
            return Rows([], False, self._result(call, sent, tool, pages.failure))
        if isinstance(found, Answered):
            return Rows([], False, self._result(call, sent, tool, reply, found))
        return Rows(found[:most], pages.complete and len(found) <= most)

    def _first(self, call: Call, tool: Tool) -> tuple[Call, ToolResult, Blame | None]:
        """The call as it was last sent, and the reply: of a list, its first page."""
        sent, tool = replace(call, values=dict(call.values)), at_page(tool, first_page(tool))
        reply, fault = self._send(sent, tool)
        tried: list[tuple[str, Any]] = []
        # Only a read is sent again unasked, and only with the same values, written another way.
        while fault and tool.effect == "read" and len(tried) < MOST_SPELLINGS:
            name = fault.requirement.name
            if not (untried := [one for one in respellings(fault, call) if (name, one) not in tried]):
                break
            tried.append((name, untried[0]))
            sent.values[name], self.attempts[-1]["repair"] = untried[0], "spelling"
            reply, fault = self._send(sent, tool)
        return sent, reply, fault

    def _answer(self, call: Call, sent: Call, tool: Tool, reply: ToolResult) -> Result:
        pages = self._pages(sent, tool, reply)
        answerer = Answerer(sent, tool, pages, Locale(self.language, self.now))
        answered = answerer.answer(self._outcome(sent, tool, reply), reply.sentence)
        if pages.failure:  # a part of the rows gives no answer
            return self._result(call, sent, tool, pages.failure)
        call.query, self.shown = answered.query, answered.rows
        return self._result(call, sent, tool, replace(reply, data=pages.data), answered)

    def _pages(self, call: Call, tool: Tool, first: ToolResult) -> Pages:
        return Pages(tool, nest(tool, call.values), first, lambda paged: self._send(call, paged)[0])

    def _send(self, call: Call, tool: Tool) -> tuple[ToolResult, Blame | None]:
        arguments = nest(tool, call.values)
        preview(tool, arguments)  # what can't be sent gets no record
        entry = record(call, tool, self.caller, self.state)
        # One id in the audit and in the system's own records, for whoever has to settle an unknown outcome.
        own, further_read = on_behalf(tool, self.caller), partial(self._further_read, entry)
        reply = self._audited(entry, lambda: run(own, arguments, self.limits, entry.id, further_read))
        shown = masked(tool, arguments)  # as the reply quotes them
        fault = blame(tool, reply, {name: value for name, value in by_name(tool, shown).items() if name in call.values})
        sending: dict[str, Any] = {"tool": tool.name, "request": request_line(call, tool), "arguments": shown}
        sending |= {"blamed": None, "reason": None, "repair": None}
        for one in reply.attempts:
            times = {"ms": round(1000 * one.seconds), "waited_ms": round(1000 * one.waited_seconds)}
            self.attempts.append(sending | {"http_status": one.status, "problem": one.problem} | times)
        if fault:
            self.attempts[-1] |= {"blamed": fault.requirement.name, "reason": fault.reason}
        return reply, fault

    def _audited(self, entry: Record, send: Callable[[], ToolResult]) -> ToolResult:
        """Raises `StoreError`, with nothing sent, if the record can't be stored."""
        if not self.audit:
            return send()
        self.audit.begin(entry)
        reply = send()
        try:
            self.audit.complete(entry.id, reply.outcome, reply.problem, reply.status)
        except StoreError as error:  # the user must still learn what happened
            logger.error("Audit record %s stays unknown; its outcome was %s. %s", entry.id, reply.outcome, error)
        return reply

    def _further_read(self, entry: Record, request: str, send: Callable[[], ToolResult]) -> ToolResult:
        try:
            return self._audited(further(entry, request, self.state), send)
        except StoreError as error:  # the write that led to it is done all the same
            logger.error("The read after %s was not sent, as the audit can't be stored. %s", entry.tool, error)
            return ToolResult(sent=False)

    def _outcome(self, call: Call, tool: Tool, reply: ToolResult) -> str:
        phrases = self.phrases
        if reply.problem:
            unknown = tool.effect == "write" and reply.outcome == "unknown"
            template = phrases.failures["unknown" if unknown else reply.problem]
            return template.format(tool=tool.title, detail=reply.detail).strip()
        if not tool.transport.runs:
            return phrases.no_endpoint.format(tool=tool.title, request=request_line(call, tool))
        if reply.status == 202:
            return " ".join(filter(None, [phrases.accepted.format(tool=tool.title), reply.sentence]))
        return reply.sentence or phrases.done.format(tool=tool.title)

    def _result(
        self, said: Call, sent: Call, tool: Tool, reply: ToolResult, answered: Answered | None = None
    ) -> Result:
        changes = [
            self.phrases.respelled.format(old=said.values[name], new=value)
            for name, value in sent.values.items()
            if value != said.values[name] and not reply.problem
        ]
        heading = answered.answer.heading if answered else self._outcome(sent, tool, reply)
        message = " ".join(filter(None, [self.phrases.simulated if reply.simulated else "", heading, *changes]))
        if answered:
            answered.answer.heading = message
        refused = answered is not None and answered.answer.kind == "refused"
        return Result(
            tool.name,
            "failed" if reply.problem or refused else "done",
            answered.message if answered else message,
            request_line(sent, tool),
            reply.status,
            reply.data,
            outcome=reply.outcome,
            arguments=nest(tool, sent.values),
            simulated=reply.simulated,
            sentence=reply.sentence if reply.sentence and reply.sentence in heading else None,
            title=tool.title,
            answer=answered.answer if answered else None,
        )

    def _unsent(self, call: Call, tool: Tool, error: StoreError | Invalid) -> Result:
        if isinstance(error, StoreError):
            logger.error("%s was not sent, as the audit can't be stored. %s", tool.name, error)
        message = self.phrases.failures["invalid" if isinstance(error, Invalid) else "no_audit"].format(tool=tool.title)
        arguments = nest(tool, call.values)
        return Result(tool.name, "failed", message, arguments=arguments, simulated=tool.simulated, title=tool.title)
