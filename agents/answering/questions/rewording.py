"""Tools describe orders, so a question that they don't serve well is read again as one."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.answering.questions.checking import span_of
from despachante.agents.answering.questions.tokens import OPERATIONS, QUESTION_WORDS, Token, parse
from despachante.agents.answering.vocabulary import contains, tools_about
from despachante.agents.calls import Interpretation
from despachante.agents.command import Command
from despachante.agents.replies.meanings import QUESTIONS, meaning_of, state_of
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.values import CLOCKED


def gives_one(tool: Tool) -> bool:
    """Whether it reads the one record that it is told."""
    entity = tool.returns and tool.returns.entity
    return any(entity and one.required and one.entity and one.entity.name == entity.name for one in tool.requirements)


def plainer(command: Command, found: Interpretation, tools: Toolbox) -> tuple[Command, Sequence[Tool]] | None:
    """The question as an order to list or show, which is what tools describe, and the tools that may serve it."""
    if found.status == "ready" or len(found.calls) > 1 or not tools.returning:
        return None
    sentence, language = parse(command.text, command.language, command.now), command.language
    cues = sentence.of_kind(*OPERATIONS, *QUESTION_WORDS)
    reads_already = bool(found.calls) and tools.named[found.calls[0].name].effect == "read"
    is_a_question = bool(cues) and not sentence.of_kind("verb") and (sentence.postposed or sentence.tokens[0] in cues)
    if not is_a_question and not reads_already:  # "Delete the oldest" must not become "list them"
        return None
    mentioned = [said for call in found.calls for name, said in call.evidence.items() if name in call.mentions]
    inside = [one for said in mentioned for one in sentence.within(*span_of(said, command))[:1]]
    if any(one in cues and "of" in one.marks for one in inside):  # "the tickets of the last" points at a person
        return None
    computes = bool(sentence.of_kind(*OPERATIONS))
    reads = [one for one in tools if one.effect == "read" and not (computes and gives_one(one))]
    fields = [one for one in sentence.of_kind("word") if _names_a_field(one, reads, language)]
    beside = [one for one in fields if any(sentence.beside(one, step) in cues for step in (1, -1))]
    ranks = [one for one in sentence.of_kind("number") if sentence.of_kind("extreme") or one.bound]
    cut = [*cues, *beside, *ranks, *sentence.of_kind("overdue")]
    if not cut:
        return None
    own, single = QUESTIONS[language], bool(beside) and not computes
    template = own.singly if single else own.plainly
    owners = [one for one in reads if one.returns and any(_names_a_field(token, [one], language) for token in beside)]
    nouns = {
        one.returns.entity.words[0] for one in owners if one.returns and one.returns.entity and one.returns.entity.words
    }
    kept = [one for one in sentence.tokens if one not in cut and one.kind != "verb"]
    named = [tool for one in kept for tool in tools_about(one.plain, reads, language) if tool.returns]
    if len(nouns) == 1 and not named:
        template = template.format(f"{nouns.pop()} {{}}")
    # "The largest order" is not for the list of best-selling products, however alike they sound.
    offered = [one for one in reads if one.returns] if named else reads
    if named and not any(one.type in CLOCKED for tool in named for one in tool.requirements):
        cut += sentence.of_kind("date")  # only the rows can take it
        kept = [one for one in kept if one not in cut]
    return (_reworded(command, kept, cut, template), offered) if kept else None


def _names_a_field(token: Token, tools: Sequence[Tool], language: str) -> bool:
    meaning = "" if state_of(token.plain, language) else meaning_of(token.plain, language)
    returned = [one for one in tools if one.returns]
    if tools_about(token.plain, returned, language):
        return False
    labels = {column.label for one in returned if one.returns for column in one.returns.columns}
    return any(
        contains(label, token.plain, language) or (meaning and meaning_of(label, language) == meaning)
        for label in labels
    )


def _reworded(command: Command, kept: Sequence[Token], cut: Sequence[Token], template: str) -> Command:
    """Its evidence still points into the command as sent."""
    gone = {at for one in cut for at in range(one.start, one.end + (command.text[one.end : one.end + 1] == " "))}
    places = [at for at in range(kept[0].start, kept[-1].end) if at not in gone]
    before, after = template.split("{}")
    first, last = command.origins[kept[0].start], command.origins[kept[-1].end]
    origins = (*[first] * len(before), *(command.origins[at] for at in places), *[last] * (len(after) + 1))
    return replace(command, text=before + "".join(command.text[at] for at in places) + after, origins=origins)


def is_better(again: Interpretation, first: Interpretation, tools: dict[str, Tool]) -> bool:
    def trouble(found: Interpretation) -> tuple[bool, bool, int, float]:
        writes = any(tools[call.name].effect == "write" for call in found.calls)
        doubts = sum(doubt.reason != "unused" for call in found.calls for doubt in call.doubts)
        sure = min((call.confidence for call in found.calls), default=0.0)
        return not found.calls or writes, any(call.missing for call in found.calls), doubts, -sure

    return (
        bool(again.calls) and all(tools[call.name].returns for call in again.calls) and trouble(again) < trouble(first)
    )
