"""The replies that a turn can end in. None changes the state."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.acting.receipts import retold
from despachante.agents.calls import Call, Doubt, Interpretation, Record
from despachante.agents.conversation import Choice, Reply, Result, Status
from despachante.agents.dialogue.turn import Turn
from despachante.agents.linking.directory import LookUpFailed
from despachante.agents.replies import wording
from despachante.agents.replies.showing import planned, shown, veiled, veiled_trace
from despachante.tools.tool import Tool


def say(turn: Turn, status: Status, message: str, calls: Sequence[Call] = ()) -> Reply:
    listed = [shown(call, turn.tools, turn.phrases) for call in veiled(calls, turn.tools)]
    trace = turn.trace | {"plan": [planned(call, turn.tools[call.name]) for call in calls]}
    trace = veiled_trace(trace) if turn.heard_secret else trace
    return Reply(status, message, turn.language, listed, pending=turn.state.pending, trace=trace)


def describe(turn: Turn, found: Interpretation) -> Reply:
    if offered := [] if found.calls else [turn.tools[name] for name in found.suggestions]:
        return suggest(turn, offered)
    if not found.calls:
        nearest = [one["name"] for part in turn.trace["parts"] for one in part["candidates"]]
        return say(turn, "no_tool", wording.abilities(turn.toolbox, nearest, turn.phrases))
    if found.status == "needs_input":
        return waiting(turn, found.calls)
    closing = [turn.phrases.check] if found.status == "unsure" else []
    return show(turn, found.status, found.calls, *closing)


def suggest(turn: Turn, tools: Sequence[Tool]) -> Reply:
    """A soft refusal."""
    choices = [Choice(tool.title, "" if tool.description == tool.title else tool.description) for tool in tools]
    message = turn.phrases.did_you_mean.format(tool=tools[0].title)
    if len(tools) > 1:
        message = "\n".join([turn.phrases.did_you_mean_one_of, *wording.numbered(choices)])
    return replace(say(turn, "no_tool", message), choices=choices, suggestions=[tool.name for tool in tools])


def waiting(turn: Turn, calls: list[Call]) -> Reply:
    """Asks for the first missing value or, with none missing, for a yes."""
    phrases = turn.phrases
    if call := next((call for call in veiled(calls, turn.tools) if call.missing), None):
        tool, records = turn.tools[call.name], call.choices.get(call.missing[0], [])
        choices = _choices(records[: wording.LISTED])
        others = [phrases.more_tools.format(count=len(records) - len(choices))] if len(records) > len(choices) else []
        message = "\n".join([wording.question(call, tool, phrases), *wording.numbered(choices), *others])
        return replace(say(turn, "needs_input", message, calls), choices=choices)
    if any(map(turn.writes, calls)) and not turn.state.rehearsal:
        low = [phrases.doubts["low"]] if any(Doubt("low") in call.doubts for call in calls) else []
        return show(turn, "needs_confirmation", calls, *low, phrases.confirm)
    return show(turn, "unsure", calls, phrases.check)


def _choices(records: Sequence[Record]) -> list[Choice]:
    """Where nothing else tells two apart, their values do."""
    looks = [(one.label, one.detail) for one in records]
    return [
        Choice(one.label, one.detail if looks.count(look) == 1 else f"{one.detail} · {one.value}".lstrip(" ·"))
        for one, look in zip(records, looks, strict=True)
    ]


def not_looked_up(turn: Turn, failure: LookUpFailed) -> Reply:
    reply = report(turn, [failure.result])
    return reply.after(turn.phrases.look_up_failed.format(text=failure.mention))


def show(turn: Turn, status: Status, calls: Sequence[Call], *closing: str, listed: Sequence[Call] = ()) -> Reply:
    """The calls' card and doubts, or those of `listed` in their place."""
    listed = veiled(listed or calls, turn.tools)
    card = wording.summary([replace(call, doubts=[]) for call in listed], turn.tools, turn.phrases)
    message = "\n".join([wording.summary(listed, turn.tools, turn.phrases), *closing])
    return replace(say(turn, status, message, calls), card=card)


def repeat(turn: Turn, remark: str) -> Reply:
    """The remark, and then whatever was being asked."""
    return waiting(turn, turn.state.calls).after(remark) if turn.state.calls else say(turn, "no_tool", remark)


def report(turn: Turn, results: list[Result], calls: Sequence[Call] = ()) -> Reply:
    status: Status = "done" if all(result.status == "done" for result in results) else "failed"
    answers = [one.answer for one in results if one.answer]
    status = "no_tool" if answers and all(one.kind == "refused" for one in answers) else status
    more = any(one.more for one in answers)
    return replace(say(turn, status, "\n".join(lines(results)), calls), results=results, more=more)


def lines(results: Sequence[Result]) -> list[str]:
    return [f"{n}. {one.message}" if len(results) > 1 else one.message for n, one in enumerate(results, 1)]


def retell(turn: Turn) -> Reply:
    """What became of a confirmation that has run, or of the last one. Nothing is sent."""
    if not (confirmation := turn.message.confirm or turn.state.confirmed):
        return repeat(turn, turn.phrases.nothing_pending)
    results = [retold(one, turn.phrases) for one in turn.receipts[confirmation]]
    refused = turn.state.calls and turn.state.confirmed == confirmation  # and so they are still waiting
    reply = waiting(turn, turn.state.calls) if refused else replace(report(turn, results), pending=None)
    return replace(reply.after(turn.phrases.repeated), results=results, repeated=True)
