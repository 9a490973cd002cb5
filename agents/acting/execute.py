"""Sends a call, repairs it when the system refuses a value, and says how it went."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any

from despachante.agents.acting.auditing import record
from despachante.agents.acting.identity import on_behalf
from despachante.agents.acting.repair import mend, respellings
from despachante.agents.calls import Call, Doubt, Problem
from despachante.agents.conversation import Caller, Result, State
from despachante.agents.filling.building import settle
from despachante.agents.replies.showing import request_line
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.store.audit import Audit
from despachante.store.database import StoreError
from despachante.tools.errors import Invalid
from despachante.tools.results import Limits, ToolResult
from despachante.tools.schemas.arguments import nest
from despachante.tools.tool import Tool
from despachante.tools.transports.blame import Blame, blame
from despachante.tools.transports.masking import by_name, masked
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
class Executor:
    limits: Limits
    audit: Audit | None
    caller: Caller
    state: State
    phrases: Phrasebook
    attempts: list[dict[str, Any]] = field(default_factory=list)  # for the trace

    def execute(self, call: Call, tool: Tool) -> tuple[Result, Call | None]:
        """The result and, where the user can save a refused call, that call as it should go back to them."""
        sent = replace(call, values=dict(call.values))
        try:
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
        except StoreError as error:
            logger.error("%s was not sent, as the audit can't be stored. %s", tool.name, error)
            return self._unsent(call, tool, "no_audit"), None
        except Invalid:
            return self._unsent(call, tool, "invalid"), None
        mended = mend(call, tool, fault, self.phrases) if fault else None
        if mended:
            self.attempts[-1]["repair"] = "ask" if mended.missing else "propose"
        return self._result(call, sent, tool, reply), mended

    def _send(self, call: Call, tool: Tool) -> tuple[ToolResult, Blame | None]:
        arguments = nest(tool, call.values)
        preview(tool, arguments)  # what can't be sent gets no record
        entry = record(call, tool, self.caller, self.state)
        if self.audit:
            self.audit.begin(entry)
        # One id in the audit and in the system's own records, for whoever has to settle an unknown outcome.
        reply = run(on_behalf(tool, self.caller), arguments, self.limits, idempotency_key=entry.id)
        try:
            if self.audit:
                self.audit.complete(entry.id, reply.outcome, reply.problem, reply.status)
        except StoreError as error:  # the user must still learn what happened
            logger.error("Audit record %s stays unknown; its outcome was %s. %s", entry.id, reply.outcome, error)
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

    def _result(self, said: Call, sent: Call, tool: Tool, reply: ToolResult) -> Result:
        phrases, request = self.phrases, request_line(sent, tool)
        if reply.problem:
            unknown = tool.effect == "write" and reply.outcome == "unknown"
            template = phrases.failures["unknown" if unknown else reply.problem]
            status = f" (HTTP {reply.status})" if reply.status else ""
            message = template.format(tool=tool.name, status=status, detail=reply.detail).strip()
        elif not tool.transport.runs:
            message = phrases.no_endpoint.format(tool=tool.name, request=request)
        elif reply.status == 202:
            message = " ".join(filter(None, [phrases.accepted.format(tool=tool.name), reply.sentence]))
        else:
            message = reply.sentence or phrases.done.format(tool=tool.name)
        changes = [
            phrases.respelled.format(old=said.values[name], new=value)
            for name, value in sent.values.items()
            if value != said.values[name] and not reply.problem
        ]
        return Result(
            tool.name,
            "failed" if reply.problem else "done",
            " ".join([*([phrases.simulated] if reply.simulated else []), message, *changes]),
            request,
            reply.status,
            reply.data,
            outcome=reply.outcome,
            arguments=nest(tool, sent.values),
            simulated=reply.simulated,
            sentence=reply.sentence,
        )

    def _unsent(self, call: Call, tool: Tool, cause: str) -> Result:
        message = self.phrases.failures[cause].format(tool=tool.name)
        return Result(tool.name, "failed", message, arguments=nest(tool, call.values), simulated=tool.simulated)
