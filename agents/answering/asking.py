"""Reads a command that may be a question about rows: "how many…?", "the oldest", a filter that the API lacks."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace

from despachante.agents.answering.questions.taking import Knows, release, take
from despachante.agents.answering.questions.tokens import FIGURES, OPERATIONS, QUESTION_WORDS, Sentence, Token, parse
from despachante.agents.answering.vocabulary import QUESTIONS, Vocabulary, contains, meaning_of, state_of
from despachante.agents.calls import Call, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.views import Query
from despachante.tools.tool import Requirement, Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.masking import has_secret
from despachante.tools.transports.paging import is_size
from despachante.values import fold

Read = Callable[[Command, Sequence[Tool]], Interpretation]
Span = tuple[int, int]
LONGEST = 400  # characters; a longer command is a letter, not a question about rows


def read_question(command: Command, tools: Sequence[Tool], read: Read, knows: Knows) -> Interpretation:
    """Each read gets a query, and loses the doubts about words that its answer will use or refuse."""
    found, named = read(command, tools), Toolbox.of(tools).named
    if len(command.text) > LONGEST:
        return found
    if plainer := _plainer(command, found, Toolbox.of(tools)):
        again = read(*plainer)
        found = again if _is_better(again, found, named) else found
    for call in found.calls:
        tool = named[call.name]
        if tool.effect == "read" and tool.transport.runs and not has_secret(tool):
            _ask(call, tool, command, found.calls, knows)
    return found


def gives_one(tool: Tool) -> bool:
    """Whether it reads the one record that it is told."""
    entity = tool.returns and tool.returns.entity
    return any(entity and one.required and one.entity and one.entity.name == entity.name for one in tool.requirements)


def span_of(evidence: Evidence, command: Command) -> Span:
    return bisect_left(command.origins, evidence.start), bisect_left(command.origins, evidence.end)


def _plainer(command: Command, found: Interpretation, tools: Toolbox) -> tuple[Command, Sequence[Tool]] | None:
    """The question as an order to list or show, which is what tools describe, and the tools that may serve it."""
    if found.status == "ready" or len(found.calls) > 1 or not any(one.returns for one in tools):
        return None
    sentence, language = parse(command.text, command.language, command.now), command.language
    cues = sentence.of_kind(*OPERATIONS, *QUESTION_WORDS)
    reads_already = bool(found.calls) and tools.named[found.calls[0].name].effect == "read"
    is_a_question = bool(cues) and not sentence.of_kind("verb") and (sentence.postposed or sentence.tokens[0] in cues)
    if not is_a_question and not reads_already:  # "Delete the oldest" must not become "list them"
        return None
    reads = [one for one in tools if one.effect == "read"]
    fields = [one for one in sentence.of_kind("word") if _names_a_field(one, reads, language)]
    beside = [one for one in fields if any(sentence.beside(one, step) in cues for step in (1, -1))]
    ranks = [one for one in sentence.of_kind("number") if sentence.of_kind("extreme") or one.bound]
    cut = [*cues, *beside, *ranks, *sentence.of_kind("overdue")]
    if not cut:
        return None
    own, single = QUESTIONS[language], bool(beside) and not sentence.of_kind(*OPERATIONS)
    template = own.singly if single else own.plainly
    owners = [one for one in reads if any(_names_a_field(token, [one], language) for token in beside)]
    nouns = {
        one.returns.entity.words[0] for one in owners if one.returns and one.returns.entity and one.returns.entity.words
    }
    vocabularies = [Vocabulary.of(one, language) for one in reads if one.returns]
    named = any(one.is_subject(token.plain) for one in vocabularies for token in sentence.tokens if token not in cut)
    kept = [one for one in sentence.tokens if one not in cut and one.kind != "verb"]
    if len(nouns) == 1 and not named:
        template = template.format(f"{nouns.pop()} {{}}")
    return (_reworded(command, kept, cut, template), reads) if kept else None


def _names_a_field(token: Token, tools: Sequence[Tool], language: str) -> bool:
    meaning = "" if state_of(token.plain, language) else meaning_of(token.plain, language)
    returned = [one for one in tools if one.returns]
    if any(Vocabulary.of(one, language).is_subject(token.plain) for one in returned):
        return False
    labels = [column.label for one in returned if one.returns for column in one.returns.columns]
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


def _is_better(again: Interpretation, first: Interpretation, tools: dict[str, Tool]) -> bool:
    def trouble(found: Interpretation) -> tuple[bool, bool, int]:
        writes = any(tools[call.name].effect == "write" for call in found.calls)
        doubts = sum(doubt.reason != "unused" for call in found.calls for doubt in call.doubts)
        return not found.calls or writes, any(call.missing for call in found.calls), doubts

    return (
        bool(again.calls) and all(tools[call.name].returns for call in again.calls) and trouble(again) < trouble(first)
    )


def _ask(call: Call, tool: Tool, command: Command, calls: Sequence[Call], knows: Knows) -> None:
    lists = bool(tool.returns) and not gives_one(tool)

    def read(taken: Sequence[Span] = ()) -> Sentence:
        return parse(command.text, command.language, command.now, taken, tool.glossary)

    whole = read()
    cues = [one for one in whole.of_kind(*OPERATIONS) if not _is_the_tools_own(one, whole, call, tool, command)]
    for requirement in tool.requirements:
        if requirement.name in call.evidence and _is_misread(requirement, call, tool, whole, cues, command):
            release(call, tool, requirement.name)
    taken = _given(call, calls, command, cues) + [
        (one.start, one.end) for one in whole.of_kind(*OPERATIONS) if one not in cues
    ]
    if lists:
        further = take(call, tool, read(taken), command, knows)
        taken += [(one.start, one.end) for one in further]
        used = {whole.typed(one) for one in further}
        call.doubts = [one for one in call.doubts if one.reason != "unused" or one.text not in used]
    sentence = read(taken)
    stated = [one for one in sentence.tokens if one.kind != "taken"]
    if not lists:  # nothing says that the reply has rows, so only what can mean nothing else is left to them
        theirs = [one for one in stated if one.kind in ("date", "number") and not (one.bound or cues)]
        taken += [(one.start, one.end) for one in theirs]
        stated = [one for one in stated if one.kind in ("date", "number", *OPERATIONS) and one not in theirs]
    owed = [one for one in call.doubts if one.reason == "unused" and _is_among(one.text, stated, taken, command, lists)]
    owed += [one for one in call.doubts if one.reason == "part" and lists and _goes_on(one.text, command)]
    call.doubts = [one for one in call.doubts if one not in owed]
    call.query = Query(command.text, tuple(taken), tuple(one.text for one in owed))


def _is_the_tools_own(cue: Token, sentence: Sentence, call: Call, tool: Tool, command: Command) -> bool:
    """ "Best-selling products", or a system that orders and limits the rows itself."""
    if tool.returns and cue.kind in FIGURES:
        return False
    following = sentence.beside(cue, 1)
    phrase = (
        f"{cue.plain} {following.plain}" if following and cue.kind == "extreme" and " " not in cue.plain else cue.plain
    )
    own = " ".join([tool.description, tool.title, *(() if tool.returns else (*tool.keywords, *tool.examples))])
    if contains(own, phrase, sentence.language):
        return True
    spans = [span_of(one, command) for one in call.evidence.values()]
    limited = any(is_size(one) and one.name in call.evidence for one in tool.requirements)
    latest = cue.extreme is not None and (cue.extreme.operation, cue.extreme.meaning) == ("most", "created")
    return not tool.returns and (any(a < cue.end and cue.start < b for a, b in spans) or (limited and latest))


def _is_misread(
    requirement: Requirement, call: Call, tool: Tool, sentence: Sentence, cues: Sequence[Token], command: Command
) -> bool:
    """The 3 of "the 3 oldest" is no page size, and "how many" or "unassigned" is no name to search for."""
    if is_size(requirement):
        return bool(cues)
    if not tool.returns or not (requirement.type == "text" or requirement.entity):
        return False
    start, end = span_of(call.evidence[requirement.name], command)
    inside = [one for one in sentence.tokens if one.start < end and start < one.end]
    vocabulary = Vocabulary.of(tool, sentence.language)

    def asks(one: Token) -> bool:
        field = one.marks & {"negation", "by"} and meaning_of(one.plain, sentence.language)
        return (
            one in cues
            or one.kind in (*QUESTION_WORDS, "overdue")
            or bool(field and not state_of(one.plain, sentence.language))
        )

    words_only = all(asks(one) or vocabulary.is_subject(one.plain) for one in inside)
    is_a_record = requirement.required and requirement.entity  # "the oldest" may well name one
    return bool(inside) and words_only and not is_a_record and not any("about" in one.marks for one in inside)


def _given(call: Call, calls: Sequence[Call], command: Command, cues: Sequence[Token]) -> list[Span]:
    """The spans that other steps account for: the values, and any other request in the command."""
    spans = [span_of(one, command) for other in calls for one in other.evidence.values()]
    spans = [(a, b) for a, b in spans if not any(one.start <= a and b <= one.end for one in cues)]  # `sort=oldest`
    problems = [one.text for one in call.problems.values()]
    problems += [one.text for one in call.doubts if one.reason == "part" and not _goes_on(one.text, command)]
    spans += [(at, at + len(text)) for text in problems if (at := command.text.find(text)) >= 0]
    if call.said and any(other.said != call.said for other in calls):
        start, end = span_of(Evidence("", *call.said), command)
        spans += [(0, start), (end, len(command.text))]
    return spans


def _goes_on(text: str, command: Command) -> bool:
    """Whether a part that no tool serves only goes on with the question: "…, and what is their total?"."""
    sentence = parse(text, command.language, command.now)
    return bool(sentence.tokens) and all(
        one.kind in (*OPERATIONS, *QUESTION_WORDS, "overdue") for one in sentence.tokens
    )


def _is_among(text: str, stated: Sequence[Token], taken: Sequence[Span], command: Command, lists: bool) -> bool:
    start = command.folded.find(fold(text))
    end = start + len(text)
    touches_a_value = any(a < end and start < b for a, b in taken)
    return start >= 0 and not touches_a_value and (lists or any(one.start < end and start < one.end for one in stated))
