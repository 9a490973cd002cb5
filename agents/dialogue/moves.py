"""What a message can do to the calls in hand."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from despachante.agents.answering.following import next_rows
from despachante.agents.calls import Call, Doubt, Interpretation, Record
from despachante.agents.command import Command, CommandError
from despachante.agents.conversation import Reply, State
from despachante.agents.dialogue.amend import SHORT, asked_for, edited
from despachante.agents.dialogue.chatting import chat, is_for_a_tool
from despachante.agents.dialogue.fragments import plain_word, without_cue
from despachante.agents.dialogue.replying import describe, repeat, say, waiting
from despachante.agents.dialogue.running import advance
from despachante.agents.dialogue.turn import Turn
from despachante.agents.dialogue.turning import carried_over, goes_on, starts_afresh, takes_back
from despachante.agents.dialogue.understanding import amend, is_plain, narrow, only_mentions, read
from despachante.agents.filling.passages import is_prose
from despachante.agents.linking.linker import reworded
from despachante.agents.linking.matching import picked
from despachante.agents.linking.memory import subject
from despachante.tools.tool import Requirement
from despachante.values import fold

MOST_REPLIES = 20  # kept for the audit


def begin(turn: Turn) -> Reply:
    """A new command, or the earlier one read for the tool that was chosen."""
    text = turn.text or turn.state.command or ""
    return _start(turn, text, read(turn, text, turn.message.tool))


def read_again(turn: Turn, tool: str) -> Reply:
    """The earlier command, for a tool that was offered in place of a refusal or of another tool."""
    text = turn.state.command or ""
    return _start(turn, text, read(turn, text, tool))


def greet(turn: Turn) -> Reply:
    found = read(turn, turn.text)
    return _start(turn, turn.text, found) if is_for_a_tool(found) else chat(turn)


def answer(turn: Turn) -> Reply:
    """A message while calls are waiting: a value, a choice, a correction, a rival tool's name, or a new command."""
    state, text, calls, at = turn.state, turn.text, turn.state.calls, in_hand(turn.state.calls)
    call, tool = calls[at], turn.tools[calls[at].name]
    asked, reply = asked_for(call, tool), turn.command(text)
    rivals = (turn.tools[one.text] for one in calls[0].doubts if one.reason == "tool" and one.text in turn.tools)
    if rival := next((one for one in rivals if fold(text).strip(" .!") in (fold(one.name), fold(one.title))), None):
        return read_again(turn, rival.name)
    if asked and (choices := call.choices.get(asked.name)):
        agrees = len(choices) == 1 and plain_word(text) == "yes"
        if left := choices if agrees else picked(without_cue(reply)[0].text, choices, turn.language):
            return settle_choice(turn, left)
    # Which of several different calls a correction means is anybody's guess.
    one_request = len({(one.name, one.said) for one in calls}) == 1 and (len(calls) == 1 or bool(call.records))
    plain = plain_word(text) is not None or is_plain(turn, call, reply) or only_mentions(turn, call, reply)
    amended = _reworded(call, asked, reply) or (amend(turn, call, reply) if asked or one_request else None)
    # A comment or a title may say anything, and often sounds like an order. It is never run as one.
    if asked and amended and is_prose(asked) and asked.name in amended.evidence:
        return _take_text(turn, at, amended, asked, plain)
    if not plain and (amended is None or len(text.split()) > SHORT - 2):
        language, turn.language = turn.language, turn.choose_language(waiting=False)
        fresh = read(turn, text)
        if starts_afresh(fresh, call, turn.tools, reply, state.command):
            if not goes_on(fresh, calls, turn.tools):
                return _start(turn, text, fresh).after(turn.phrases.dropped)
            _note_reply(turn, None)
            return advance(turn, [*calls, *fresh.calls])
        turn.language = language
        if amended:
            amended.doubts += carried_over(fresh, amended)
    if amended is None:
        return repeat(turn, turn.phrases.not_understood)
    _note_reply(turn, asked)
    return advance(turn, _with_siblings(turn, at, amended, asked))


def _take_text(turn: Turn, at: int, amended: Call, asked: Requirement, plain: bool) -> Reply:
    """Where the text is a whole command too, it is a doubt. Said again, to the card, it is that command."""
    reply, said = turn.command(turn.text), amended.evidence[asked.name].text
    remarks = []
    bare = not plain and said == turn.text.strip()  # with no quotes or label to settle it
    if bare and starts_afresh(read(turn, turn.text), amended, turn.tools, reply, turn.state.command):
        amended.doubts.append(Doubt("value", said))
        remarks.append(turn.phrases.taken_as_text)
    _note_reply(turn, asked)
    return advance(turn, _with_siblings(turn, at, amended, asked)).after(*remarks)


def settle_choice(turn: Turn, left: Sequence[Record]) -> Reply:
    """One record is the answer, for every call that has the same question. Several are asked about again."""
    calls, asked = turn.state.calls, asked_now(turn)
    call = calls[in_hand(calls)]
    assert asked
    _note_reply(turn, asked)
    if len(left) > 1:
        call.choices[asked.name] = list(left)
        return waiting(turn, calls)
    said = call.problems[asked.name].text if asked.name in call.problems else ""
    chosen = replace(left[0], said=said or left[0].label)
    for other in (
        one for one in calls if one.name == call.name and one.mentions.get(asked.name) == call.mentions[asked.name]
    ):
        other.records[asked.name] = [chosen, *other.records.get(asked.name, ())]
    call.mentions[asked.name] = call.mentions[asked.name] or chosen.said
    return advance(turn, calls)


def decline(turn: Turn) -> Reply:
    """A no answers a question that takes yes or no, and cancels any other."""
    asked = asked_now(turn)
    return answer(turn) if asked and asked.type == "boolean" else cancel(turn)


def give_up(turn: Turn) -> Reply:
    """Asked for a state, "para" is Pará."""
    asked = asked_now(turn)
    is_state = turn.text and asked and asked.type == "uf" and turn.command(turn.text).find("uf")
    return answer(turn) if is_state else cancel(turn)


def skip(turn: Turn) -> Reply:
    asked = asked_now(turn)
    return edit(turn, {asked.name: None}) if asked and not asked.required else answer(turn)


def more(turn: Turn) -> Reply:
    if not (calls := [next_rows(call) for call in _again(turn) if call.query and call.query.next]):
        return repeat(turn, turn.phrases.nothing_pending)
    return advance(turn, calls)


def follow(turn: Turn) -> Reply:
    """A message after calls have run: a variation on them, or a new command."""
    state, text = turn.state, turn.text
    if len({call.name for call in state.last}) != 1:
        return begin(turn)
    turn.trace["corrects"] = takes_back(text)
    calls, reply = _again(turn), turn.command(text)
    tool, (core, cued) = turn.tools[calls[0].name], without_cue(reply)
    narrowed = [narrow(turn, call, reply) for call in calls]
    if all(narrowed):
        return _vary(turn, [call for own in narrowed for call in own or ()])
    rehearsed = state.rehearsal and tool.effect == "write"  # a dry run's card is still there to be corrected
    # After a write that was sent, "one more pie" is a new order.
    plain = (cued or rehearsed or len(text.split()) <= 2) and is_plain(turn, calls[0], reply, not state.wrote)
    plain = plain or (cued and only_mentions(turn, calls[0], reply))
    fresh = Interpretation([]) if plain else read(turn, text)
    if not plain and (not (cued or rehearsed) or starts_afresh(fresh, calls[0], turn.tools, core, state.command)):
        return _start(turn, text, fresh)
    amended = [one for call in calls if (one := amend(turn, call, reply))]
    guessed = any(doubt.reason != "again" for one in amended for doubt in one.doubts)
    if not amended or (guessed and any(call.name != tool.name for call in fresh.calls)):
        return _start(turn, text, fresh)
    if takes_back(text) or not (cued or text.rstrip().endswith("?")):  # a bare value may be a correction too
        _warn_of_the_first(turn, amended)
    if not rehearsed:
        return _vary(turn, amended)
    amended[0].doubts += carried_over(fresh, amended[0])
    _note_reply(turn, None)
    return advance(turn, _distinct(amended))


def edit(turn: Turn, arguments: dict[str, Any] | None = None) -> Reply:
    state, calls = turn.state, turn.state.calls or _again(turn)
    at = in_hand(calls) if turn.message.call is None else turn.message.call
    if at not in range(len(calls)):
        raise CommandError(f"`call` is {at}, and must be from 0 to {len(calls) - 1}.")
    calls[at] = edited(calls[at], turn.tools[calls[at].name], arguments or turn.message.arguments or {})
    state.confirmed = state.confirmed if state.calls else None
    return advance(turn, calls if state.calls or state.rehearsal else [calls[at]])


def cancel(turn: Turn) -> Reply:
    sent = turn.state.wrote or any(call.refused for call in turn.state.calls)
    turn.state = State(language=turn.language)
    return say(turn, "no_tool", turn.phrases.rest_cancelled if sent else turn.phrases.cancelled)


def in_hand(calls: Sequence[Call]) -> int:
    return next((n for n, call in enumerate(calls) if call.missing), 0)


def asked_now(turn: Turn) -> Requirement | None:
    call = turn.state.calls[in_hand(turn.state.calls)]
    return asked_for(call, turn.tools[call.name])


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


def _vary(turn: Turn, calls: Sequence[Call]) -> Reply:
    turn.state.command, turn.state.replies, turn.state.confirmed = turn.text, [], None
    return advance(turn, _distinct(calls))


def _distinct(calls: Sequence[Call]) -> list[Call]:
    return list({repr(sorted(one.values.items())): one for one in calls}.values())


def _note_reply(turn: Turn, asked: Requirement | None) -> None:
    state, said = turn.state, [turn.text] if turn.text else []
    state.replies = [*state.replies, *said][-MOST_REPLIES:]
    state.private += said if asked and asked.sensitive else []


def _reworded(call: Call, asked: Requirement | None, reply: Command) -> Call | None:
    """Other words for the one name in a list that wasn't found. The rest of the list stays."""
    mention = call.mentions.get(asked.name) if asked and asked.name in call.choices.keys() - call.changes else None
    if not (asked and isinstance(mention, list) and asked.name in call.problems) or plain_word(reply.text):
        return None
    call, said = deepcopy(call), without_cue(reply)[0].text.strip(" .!")
    call.mentions[asked.name] = reworded(mention, call.problems.pop(asked.name).text, said)
    return call


def _with_siblings(turn: Turn, at: int, amended: Call, asked: Requirement | None) -> list[Call]:
    """One answer serves all the calls that were waiting for it, and a correction all the rows of a bulk call."""
    calls = list(turn.state.calls)
    before, calls[at] = calls[at], amended
    tool, old, new = turn.tools[before.name], before.values | before.mentions, amended.values | amended.mentions
    changes = {name: value for name, value in new.items() if name in amended.evidence and value != old.get(name)}
    main = subject(tool)
    if main and main.name in changes and not asked:  # other records, in place of all those that were shown
        return [amended]
    for n, sibling in enumerate(calls):
        if n == at or sibling.name != before.name:
            continue
        if not asked:
            calls[n] = edited(sibling, tool, changes)
        elif asked.name in amended.values and asked.name in sibling.missing and asked.name not in sibling.problems:
            calls[n] = edited(sibling, tool, {asked.name: new[asked.name]})
        elif asked.name in before.choices and sibling.mentions.get(asked.name) == before.mentions[asked.name]:
            calls[n] = edited(sibling, tool, {asked.name: new.get(asked.name)})
    return calls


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
