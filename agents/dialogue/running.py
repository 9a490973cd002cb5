"""Takes calls from a reading to the system: what is missing, then the yes, then the sending."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.acting.auditing import private_words
from despachante.agents.acting.identity import lacking
from despachante.agents.acting.receipts import lost, with_receipt
from despachante.agents.calls import Call
from despachante.agents.conversation import Reply, Result, State
from despachante.agents.dialogue.replying import lines, not_looked_up, report, say, show, waiting
from despachante.agents.dialogue.sending import send
from despachante.agents.dialogue.turn import Turn
from despachante.agents.dialogue.understanding import link
from despachante.agents.linking.directory import LookUpFailed
from despachante.agents.replies.showing import digest


def advance(turn: Turn, calls: list[Call]) -> Reply:
    """Asks for what is missing, then for a yes if one is needed; else runs."""
    state, dry_run = turn.state, turn.message.dry_run
    state.suggestions = []
    if refusal := _without_identity(turn, calls):
        return refusal
    turn.listen_for_secrets(calls)
    said = turn.text or state.command
    typed = turn.command(said) if said else None
    words = (word for call in calls for word in private_words(call, turn.tools[call.name], typed))
    state.private = list(dict.fromkeys([*state.private, *words]))
    try:
        turn.audited = state
        calls = link(turn, calls)
    except LookUpFailed as failure:
        turn.state = State(language=turn.language, last=state.last, wrote=state.wrote)
        return not_looked_up(turn, failure)
    turn.prepare(calls)
    shown_before, state.calls, state.pending = state.pending, calls, None
    if any(call.missing for call in calls):
        return waiting(turn, calls)
    if shown_before or turn.message.hold or any(call.doubts or (turn.writes(call) and not dry_run) for call in calls):
        state.pending, state.shown, state.rehearsal = secrets.token_urlsafe(12), digest(calls, turn.tools), dry_run
        return waiting(turn, calls)
    return _run(turn, calls, dry_run=dry_run)


def confirm(turn: Turn) -> Reply:
    calls, confirmation = turn.state.calls, turn.state.pending
    in_words = turn.message.confirm is None
    if turn.message.hold or (turn.message.relayed and in_words and any(map(turn.writes, calls))):
        return waiting(turn, calls)
    if turn.message.scripted and any(call.doubts for call in calls):
        turn.state = State(language=turn.language)
        return say(turn, "unsure", turn.phrases.unseen_doubt, calls)
    if not (reply := _without_identity(turn, calls)):
        turn.prepare(calls)
        if digest(calls, turn.tools) == turn.state.shown:
            reply = _run(turn, calls, dry_run=turn.message.dry_run or turn.state.rehearsal)
        else:  # the catalog or the caller's claims have changed since
            reply = advance(turn, calls).after(turn.phrases.stale)
    if reply.results and confirmation:
        turn.receipts = with_receipt(turn.receipts, confirmation, reply.results)
        turn.state.confirmed = confirmation
    return reply


def recover(turn: Turn) -> None:
    """The turn that was cut short may have sent what was shown, so nothing stays waiting."""
    state, turn.state = turn.state, State(language=turn.language)
    if state.pending and not state.rehearsal:
        results = [lost(call, turn.tools[call.name]) for call in state.calls]
        turn.receipts = with_receipt(turn.receipts, state.pending, results)
        turn.state.last, turn.state.confirmed = state.calls, state.pending
        turn.state.wrote = state.wrote or any(map(turn.writes, state.calls))


def _run(turn: Turn, calls: list[Call], *, dry_run: bool) -> Reply:
    state = turn.state
    state.calls, state.pending, state.last, state.confirmed = [], None, calls, None
    state.rehearsal = dry_run
    if dry_run:
        settled = [replace(call, doubts=[]) for call in calls]
        return show(turn, "ready", calls, turn.phrases.labels["dry_run"], listed=settled)
    with turn.step("execute"):
        steps = send(turn, calls)
    results = [one.result for one in steps]
    state.wrote |= any(one.outcome in ("done", "unknown") and turn.tools[one.name].effect == "write" for one in results)
    if mended := [one.again for one in steps if one.again]:  # these wait for a value or a yes; the others are over
        return replace(advance(turn, mended).after(*lines(results) if len(results) > 1 else ()), results=results)
    return report(turn, results, calls)


def _without_identity(turn: Turn, calls: Sequence[Call]) -> Reply | None:
    refusals = [
        Result(tool.name, "failed", turn.phrases.no_identity.format(tool=tool.title, needs=needs), title=tool.title)
        for tool in (turn.tools[call.name] for call in calls)
        if (needs := ", ".join(lacking(tool, turn.caller)))
    ]
    if not refusals:
        return None
    turn.state = State(command=turn.state.command, language=turn.language, secret=turn.state.secret)
    return replace(say(turn, "failed", "\n".join(one.message for one in refusals)), results=refusals)
