"""From a turn's words to calls: they are read, their mentions are marked, and then those are linked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from despachante.agents.answering.asking import read_question
from despachante.agents.answering.following import follow_up
from despachante.agents.calls import Call, Interpretation
from despachante.agents.command import Command, CommandError
from despachante.agents.dialogue import amend as amending
from despachante.agents.dialogue.fragments import plain_values, without_cue
from despachante.agents.dialogue.rereading import Rereader
from despachante.agents.dialogue.turn import Turn
from despachante.agents.linking import linker
from despachante.agents.linking.directory import Listing, LookUpFailed, Unavailable
from despachante.agents.linking.finding import MOST_ROWS, Finder
from despachante.agents.linking.memory import is_person
from despachante.agents.linking.mentions import Marker, note_mentions
from despachante.agents.linking.names import Names
from despachante.agents.linking.reading import as_read, as_said, index
from despachante.agents.linking.references import parse
from despachante.agents.linking.routing import getter_for, other_than_values
from despachante.agents.linking.verbs import opens_with_a_verb
from despachante.agents.linking.words import POINTING, compiled, content
from despachante.agents.modifiers.revising import surely_revises
from despachante.tools.entities import Entity
from despachante.tools.tool import Requirement


def read(turn: Turn, text: str, chosen: str | None = None) -> Interpretation:
    """The calls have mentions, and no ids yet."""
    if chosen is not None and chosen not in turn.tools:
        raise CommandError(f"There is no tool named {chosen!r}.")
    command, tools = turn.command(text), turn.toolbox if chosen is None else [turn.tools[chosen]]
    reader = Rereader(turn, partial(knows, turn))
    interpret = reader.routed if chosen is None else reader.chosen
    with turn.step("read"):
        # Only a turn that acts has a reply, to which a question's further words could be applied.
        if turn.acts:
            of_a_row = getter_for(command, turn.toolbox, turn.memory)
            found = read_question(command, tools, interpret, partial(knows, turn), rewords=not of_a_row)
        else:
            found = interpret(command, tools)
    for call in found.calls:
        note_mentions(call, turn.tools[call.name])
    turn.listen_for_secrets(found.calls)
    turn.trace |= found.trace
    return found


def amend(turn: Turn, call: Call, reply: Command) -> Call | None:
    tool = turn.tools[call.name]
    mark = partial(_marker(turn).mark_reply, tool)
    with turn.step("amend"):
        amended = amending.amend(as_said(call, tool), as_read(tool, call.missing), reply, turn.agent.interpreter, mark)
    if amended:
        note_mentions(amended, tool)
    return amended


def is_plain(turn: Turn, call: Call, reply: Command, lists: bool = True) -> bool:
    """Whether the reply holds nothing but values for the call, or a change to one of its `lists`."""
    tool = turn.tools[call.name]
    said, view, core = as_said(call, tool), as_read(tool, call.missing), without_cue(reply)[0]
    return plain_values(said, view, core) is not None or (lists and surely_revises(said, view, reply))


def only_mentions(turn: Turn, call: Call, reply: Command) -> bool:
    """Whether the reply holds nothing but records that the call could take: "o da impressora", "pra Marina"."""
    said, core = Call(call.name), without_cue(reply)[0]
    _marker(turn).mark_reply(turn.tools[call.name], said, core, call.missing)
    is_an_order = opens_with_a_verb(core, turn.toolbox)
    return bool(said.evidence) and not (is_an_order or other_than_values(core, said.evidence.values()))


def narrow(turn: Turn, call: Call, message: Command) -> list[Call] | None:
    """The calls that answer a message about the rows of a read, or None if it is about something else."""
    tool = turn.tools[call.name]
    if getter_for(message, turn.toolbox, turn.memory):
        return None
    calls = follow_up(as_said(call, tool), turn.toolbox, message, partial(amend, turn), partial(knows, turn))
    for one in calls or ():
        note_mentions(one, tool)
    return calls


def link(turn: Turn, calls: Sequence[Call]) -> list[Call]:
    """Raises `LookUpFailed`."""
    if not any(call.mentions for call in calls):
        return list(calls)
    with turn.step("link"):
        return linker.link(calls, _finder(turn))


def knows(turn: Turn, call: Call, requirement: Requirement, words: str) -> bool:
    """Whether the words name a record that the requirement could take."""
    if not (entity := requirement.entity):
        return False
    reference = parse(words, entity, turn.language)
    if not reference.words:
        return reference.own and is_person(entity)
    try:
        return _finder(turn).knows(words, entity)
    except (Unavailable, LookUpFailed):
        return False


def _group(turn: Turn, text: str, entity: Entity) -> Listing | None:
    """Reads a description of records as a request to list them. None unless every word of it counts."""
    # "All the tickets" are those that a list shows, and no request for those in every state.
    plain = compiled(POINTING[turn.language].every, turn.language).sub(lambda one: " " * len(one[0]), text.lower())
    command = turn.command(
        "".join(own if kept != " " else " " for own, kept in zip(text, plain, strict=False)).strip() or text
    )
    finder = replace(_finder(turn), group=lambda *_: None)
    for tool in (turn.tools[name] for name in index(turn.toolbox).listers.get(entity.name, ())):
        found = read_question(command, [tool], Rereader(turn, partial(knows, turn)).chosen, partial(knows, turn))
        for call in found.calls:
            note_mentions(call, tool)
        calls = linker.link(found.calls, finder)
        turn.prepare(calls)
        if any(call.unlinked for call in calls):
            raise Unavailable
        if any(call.missing for call in calls):
            continue
        taken = [one for call in calls for one in call.evidence.values()]
        words = content(command.sent, turn.language, entity)
        left = [
            command.sent[one.start : one.end] for one in words if not any(e.start <= one.start < e.end for e in taken)
        ]
        listings = []
        for call in calls:
            call.query = call.query and replace(call.query, owed=(*call.query.owed, *left))
            try:
                listings.append(turn.directory.listed(call, tool, entity, MOST_ROWS))
            except LookUpFailed as failure:
                if failure.result.outcome != "done":  # else the rows came, and a word fitted none of their fields
                    raise
                return None
        records = {record.key: record for one in listings for record in one.records}
        return Listing(tuple(records.values()), all(one.complete for one in listings))
    return None


def _finder(turn: Turn) -> Finder:
    return Finder(turn.directory, turn.memory, turn.language, turn.agent.interpreter.nearness, partial(_group, turn))


def _marker(turn: Turn) -> Marker:
    return Marker(Names(turn.directory, turn.language), turn.memory)
