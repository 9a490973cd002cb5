"""Sends a plan's calls in order, each with what the earlier ones gave."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import groupby

from despachante.agents.calls import Call, Record
from despachante.agents.conversation import Result
from despachante.agents.dialogue.turn import Turn
from despachante.agents.linking import memory
from despachante.agents.linking.linker import take
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import missing, nest
from despachante.tools.tool import Tool


@dataclass
class Step:
    call: Call
    result: Result
    shown: list[Record] = field(default_factory=list)  # the records in its answer
    again: Call | None = None  # the call as it goes back to the user


def send(turn: Turn, calls: Sequence[Call]) -> list[Step]:
    executor, steps = turn.executor(turn.state, turn.trace["attempts"]), list[Step]()
    for call in calls:
        tool = turn.tools[call.name]
        if cause := _held_back(call, tool, steps):
            titled = _titled(call, tool)
            message = turn.phrases.failures[cause].format(tool=titled.title)
            result = Result(tool.name, "failed", message, arguments=nest(tool, call.values), title=titled.title)
            waits = any(steps[at].again for at in call.from_call.values())
            steps.append(Step(call, result, again=deepcopy(call) if waits else None))
            continue
        titled = _titled(call, tool)
        result, mended = executor.execute(call, titled if turn.writes(call) else tool)
        is_a_row = call.records and sum(one.name == call.name for one in calls) > 1
        if is_a_row and turn.writes(call) and result.status == "done":  # a line each, and not fifty records
            result = replace(result, message=result.message.partition("\n")[0], answer=None)
        entity = tool.returns and tool.returns.entity
        rows = [turn.directory.record(entity, row) for row in executor.shown] if entity else []
        # With a row left out, "the second" would be another than the one shown.
        shown = [one for one in rows if one] if all(rows) else []
        steps.append(Step(call, replace(result, title=titled.title), shown, mended))
        if turn.writes(call):
            turn.agent.recent.clear()
    _remember(turn, steps)
    return steps


def _held_back(call: Call, tool: Tool, earlier: Sequence[Step]) -> str | None:
    """Why the call can't go, if it can't. Else it gets the records that it was waiting for."""
    rows = (one for one in earlier if one.call.name == call.name and one.call.records and call.records)
    if tool.effect == "write" and any(one.result.outcome == "unknown" for one in rows):
        return "skipped"
    for requirement in (one for one in tool.requirements if one.name in call.from_call):
        feeder = earlier[call.from_call[requirement.name]]
        if feeder.result.status != "done":
            return "skipped"
        if len(feeder.shown) != 1:
            return "not_fed"
        record = replace(feeder.shown[0], said=feeder.shown[0].label)
        try:
            take(call, tool, requirement, [record])
        except Invalid:
            return "not_fed"
        call.mentions[requirement.name] = [record.said] if requirement.many else record.said
    fed, call.from_call = bool(call.from_call), {}
    return "not_fed" if fed and missing(tool, call.values) else None


def _titled(call: Call, tool: Tool) -> Tool:
    """Each row of a plan reports under its record's name."""
    main = memory.subject(tool)
    labels = [one.label for one in call.records.get(main.name, ())] if main and not memory.creates(tool) else []
    return replace(tool, title=f"{tool.title}: {'; '.join(labels)}") if labels else tool


def _remember(turn: Turn, steps: Sequence[Step]) -> None:
    done = (one for one in steps if one.result.status == "done")
    for name, group in groupby(done, key=lambda one: one.call.name):
        request = list(group)
        more = any(one.result.answer and one.result.answer.more for one in request)
        turn.memory = memory.after(turn.memory, [(one.call, turn.tools[name], one.shown) for one in request], more)
