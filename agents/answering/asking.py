"""Reads a command that may be a question about rows: "how many…?", "the oldest", a filter that the API lacks."""

from collections.abc import Callable, Sequence

from despachante.agents.answering.questions.certainty import is_spelled_out
from despachante.agents.answering.questions.checking import Span, is_misread, own_words, span_of
from despachante.agents.answering.questions.rewording import gives_one, is_better, plainer
from despachante.agents.answering.questions.taking import Knows, release, take
from despachante.agents.answering.questions.tokens import FIGURES, OPERATIONS, QUESTION_WORDS, Sentence, Token, parse
from despachante.agents.answering.vocabulary import Vocabulary, contains
from despachante.agents.calls import Call, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.views import Query
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.masking import has_secret
from despachante.tools.transports.paging import is_size
from despachante.values import fold

Read = Callable[[Command, Sequence[Tool]], Interpretation]
LONGEST = 400  # characters; a longer command is a letter, not a question about rows


def read_question(
    command: Command, tools: Sequence[Tool], read: Read, knows: Knows, rewords: bool = True
) -> Interpretation:
    """Each read gets a query, and loses the doubts about words that its answer will use or refuse."""
    found, named = read(command, tools), Toolbox.of(tools).named
    if len(command.text) > LONGEST:
        return found
    if rewords and (reworded := plainer(command, found, Toolbox.of(tools))):
        again = read(*reworded)
        found = again if is_better(again, found, named) else found
    for call in found.calls:
        tool = named[call.name]
        if tool.effect == "read" and tool.transport.runs and not has_secret(tool):
            sentence = _ask(call, tool, command, found.calls, knows)
            if len(found.calls) == 1 and is_spelled_out(call, named, sentence, knows):
                call.doubts = [one for one in call.doubts if one.reason != "low"]
    return found


def _ask(call: Call, tool: Tool, command: Command, calls: Sequence[Call], knows: Knows) -> Sentence:
    lists = bool(tool.returns) and not gives_one(tool)

    def read(taken: Sequence[Span] = ()) -> Sentence:
        return parse(command.text, command.language, command.now, taken, tool.glossary)

    whole = read()
    cues = [one for one in whole.of_kind(*OPERATIONS) if not _is_the_tools_own(one, whole, call, tool, command)]
    for requirement in tool.requirements:
        if requirement.name in call.evidence and is_misread(requirement, call, tool, whole, cues, command):
            release(call, tool, requirement.name)
    places = {name: [span_of(said, command)] for name, said in call.evidence.items()}
    for requirement in (one for one in tool.requirements if lists and one.name in places):
        places[requirement.name] = own_words(requirement, call, tool, whole, command)
    taken = [
        (a, b) for spans in places.values() for a, b in spans if not any(c.start <= a and b <= c.end for c in cues)
    ]
    taken += _of_others(call, calls, command)
    taken += [(one.start, one.end) for one in whole.of_kind(*OPERATIONS) if one not in cues]
    if lists:
        further = take(call, tool, read(taken), command, knows, kept=[*call.evidence, *call.problems])
        taken += [(one.start, one.end) for one in further]
        used = {whole.typed(one) for one in further}
        call.doubts = [one for one in call.doubts if one.reason != "unused" or one.text not in used]
    sentence = read(taken)
    stated = [one for one in sentence.tokens if one.kind != "taken"]
    if not lists:  # nothing says that the reply has rows, so only what can mean nothing else is left to them
        hours = [one for m in command.find("time") if not m.doubtful for one in sentence.within(m.start, m.end)]
        values = (one for one in stated if one.kind in ("date", "number") and not cues)
        theirs = [one for one in values if not one.bound or one in hours]  # "by 3 pm" is no bound on rows
        taken += [(one.start, one.end) for one in theirs]
        stated = [one for one in stated if one.kind in ("date", "number", *OPERATIONS) and one not in theirs]
    owed = [one for one in call.doubts if one.reason == "unused" and _is_among(one.text, stated, taken, command, lists)]
    owed += [one for one in call.doubts if one.reason == "part" and lists and _goes_on(one.text, command)]
    call.doubts = [one for one in call.doubts if one not in owed]
    call.query = Query(command.text, tuple(taken), tuple(one.text for one in owed))
    return sentence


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
    vocabulary = Vocabulary.of(tool, sentence.language)
    if not tool.returns and call.evidence and not any(vocabulary.is_subject(one.plain) for one in sentence.tokens):
        return True  # "How many people live in Natal?", put to a search engine, is not about its results
    spans = [span_of(one, command) for one in call.evidence.values()]
    limited = any(is_size(one) and one.name in call.evidence for one in tool.requirements)
    latest = cue.extreme is not None and (cue.extreme.operation, cue.extreme.meaning) == ("most", "created")
    return not tool.returns and (any(a < cue.end and cue.start < b for a, b in spans) or (limited and latest))


def _of_others(call: Call, calls: Sequence[Call], command: Command) -> list[Span]:
    """The spans that other steps account for: what was refused, and any other request in the command."""
    spans = [
        span_of(one, command)
        for other in calls
        if other is not call
        for name, one in other.evidence.items()
        if one != call.evidence.get(name)
    ]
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
