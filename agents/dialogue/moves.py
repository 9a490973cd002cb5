"""What a message can do to the calls in hand."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt, Interpretation
from despachante.agents.command import CommandError
from despachante.agents.conversation import Reply, State
from despachante.agents.dialogue.amend import SHORT, asked_for, edited
from despachante.agents.dialogue.chatting import chat, is_for_a_tool
from despachante.agents.dialogue.fragments import plain_values, plain_word, without_cue
from despachante.agents.dialogue.replying import describe, repeat, say
from despachante.agents.dialogue.running import advance
from despachante.agents.dialogue.turn import Turn
from despachante.agents.dialogue.turning import carried_over, starts_afresh, takes_back
from despachante.tools.tool import Requirement
from despachante.values import fold

MOST_REPLIES = 20  # kept for the audit


def begin(turn: Turn) -> Reply:
    """A new command, or the earlier one read for the tool that was chosen."""
    text = turn.text or turn.state.command or ""
    return _start(turn, text, turn.read(text, turn.message.tool))


def read_again(turn: Turn, tool: str) -> Reply:
    """The earlier command, for a tool that was offered in place of a refusal or of another tool."""
    text = turn.state.command or ""
    return _start(turn, text, turn.read(text, tool))


def greet(turn: Turn) -> Reply:
    found = turn.read(turn.text)
    return _start(turn, turn.text, found) if is_for_a_tool(found) else chat(turn)


def answer(turn: Turn) -> Reply:
    """A message while calls are waiting: a value, a correction, a rival tool's name, or a new command."""
    state, text, calls, at = turn.state, turn.text, turn.state.calls, _in_hand(turn.state.calls)
    call, tool = calls[at], turn.tools[calls[at].name]
    asked, reply = asked_for(call, tool), turn.command(text)
    rivals = (turn.tools[one.text] for one in calls[0].doubts if one.reason == "tool" and one.text in turn.tools)
    if rival := next((one for one in rivals if fold(text).strip(" .!") in (fold(one.name), fold(one.title))), None):
        return read_again(turn, rival.name)
    plain = plain_word(text) is not None or plain_values(call, tool, without_cue(reply)[0]) is not None
    # Which of several shown calls a correction means is anybody's guess.
    amended = turn.amend(call, reply) if asked or len(calls) == 1 else None
    if not plain and (amended is None or len(text.split()) > SHORT - 2):
        language, turn.language = turn.language, turn.choose_language(waiting=False)
        fresh = turn.read(text)
        if starts_afresh(fresh, call, tool, reply, state.command):
            return _start(turn, text, fresh).after(turn.phrases.dropped)
        turn.language = language
        if amended:
            amended.doubts += carried_over(fresh, amended)
    if amended is None:
        return repeat(turn, turn.phrases.not_understood)
    calls[at] = amended
    for n, sibling in enumerate(calls):  # one answer serves all the calls that were waiting for it
        same = asked and sibling.name == call.name and asked.name in amended.values
        if asked and same and asked.name in sibling.missing and asked.name not in sibling.problems:
            calls[n] = edited(sibling, tool, {asked.name: amended.values[asked.name]})
    state.replies = [*state.replies, text][-MOST_REPLIES:]
    state.private += [text] if asked and asked.sensitive else []
    return advance(turn, calls)


def decline(turn: Turn) -> Reply:
    """A no answers a question that takes yes or no, and cancels any other."""
    asked = _asked(turn)
    return answer(turn) if asked and asked.type == "boolean" else cancel(turn)


def give_up(turn: Turn) -> Reply:
    """Asked for a state, "para" is Pará."""
    asked = _asked(turn)
    is_state = turn.text and asked and asked.type == "uf" and turn.command(turn.text).find("uf")
    return answer(turn) if is_state else cancel(turn)


def skip(turn: Turn) -> Reply:
    asked = _asked(turn)
    return edit(turn, {asked.name: None}) if asked and not asked.required else answer(turn)


def follow(turn: Turn) -> Reply:
    """A message after calls have run: a variation on them, or a new command."""
    state, text = turn.state, turn.text
    if len({call.name for call in state.last}) != 1:
        return begin(turn)
    turn.trace["corrects"] = takes_back(text)
    calls, reply = _again(turn), turn.command(text)
    tool, (core, cued) = turn.tools[calls[0].name], without_cue(reply)
    plain = (cued or len(text.split()) <= 2) and plain_values(calls[0], tool, core) is not None
    rehearsed = state.rehearsal and tool.effect == "write"  # a dry run's card is still there to be corrected
    fresh = Interpretation([]) if plain else turn.read(text)
    if not plain and (not (cued or rehearsed) or starts_afresh(fresh, calls[0], tool, core, state.command)):
        return _start(turn, text, fresh)
    amended = [one for call in calls if (one := turn.amend(call, reply))]
    guessed = any(doubt.reason != "again" for one in amended for doubt in one.doubts)
    if not amended or (guessed and any(call.name != tool.name for call in fresh.calls)):
        return _start(turn, text, fresh)
    if takes_back(text) or not (cued or text.rstrip().endswith("?")):  # a bare value may be a correction too
        _warn_of_the_first(turn, amended)
    if rehearsed:
        amended[0].doubts += carried_over(fresh, amended[0])
        state.replies = [*state.replies, text][-MOST_REPLIES:]
    else:
        state.command, state.replies, state.confirmed = text, [], None
    return advance(turn, list({repr(sorted(one.values.items())): one for one in amended}.values()))


def edit(turn: Turn, arguments: dict[str, Any] | None = None) -> Reply:
    state, calls = turn.state, turn.state.calls or _again(turn)
    at = _in_hand(calls) if turn.message.call is None else turn.message.call
    if at not in range(len(calls)):
        raise CommandError(f"`call` is {at}, and must be from 0 to {len(calls) - 1}.")
    calls[at] = edited(calls[at], turn.tools[calls[at].name], arguments or turn.message.arguments or {})
    state.confirmed = state.confirmed if state.calls else None
    return advance(turn, calls if state.calls else [calls[at]])


def cancel(turn: Turn) -> Reply:
    sent = turn.state.wrote or any(call.refused for call in turn.state.calls)
    turn.state = State(language=turn.language)
    return say(turn, "no_tool", turn.phrases.rest_cancelled if sent else turn.phrases.cancelled)


def _start(turn: Turn, text: str, found: Interpretation) -> Reply:
    before, turn.trace["command"] = turn.state, text
    if takes_back(text):
        _warn_of_the_first(turn, found.calls)
    # What was taken for a new command may have been the answer to "which password?".
    secret = before.secret and (bool(before.calls) or text == before.command)
    turn.state = State(command=text, language=turn.language, secret=secret)
    if found.calls:
        return advance(turn, found.calls)
    turn.state.last, turn.state.wrote = before.last, before.wrote
    turn.state.rehearsal, turn.state.suggestions = before.rehearsal, found.suggestions
    return describe(turn, found)


def _in_hand(calls: Sequence[Call]) -> int:
    return next((n for n, call in enumerate(calls) if call.missing), 0)


def _asked(turn: Turn) -> Requirement | None:
    call = turn.state.calls[_in_hand(turn.state.calls)]
    return asked_for(call, turn.tools[call.name])


def _again(turn: Turn) -> list[Call]:
    """The last calls, to build on. A change to a write that took place is a second write, and is shown as one."""
    calls = [replace(call, doubts=[], alternatives={}, refused={}) for call in deepcopy(turn.state.last)]
    for call in calls:
        call.doubts += [Doubt("again")] if turn.state.wrote and turn.writes(call) else []
    return calls


def _warn_of_the_first(turn: Turn, corrected: Sequence[Call]) -> None:
    """A correction undoes nothing. Any of the caller's own tools may write, for all that is known here."""
    for call in corrected:
        if turn.state.wrote and turn.tools[call.name].effect == "write" and Doubt("again") not in call.doubts:
            call.doubts.append(Doubt("again"))
