"""A message that builds on the last read: "only the urgent ones", "and the closed ones?", "how many?", "more"."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Literal

import regex

from despachante.agents.answering.asking import LONGEST
from despachante.agents.answering.questions.checking import span_of
from despachante.agents.answering.questions.taking import Knows, option_for_all, release, take
from despachante.agents.answering.questions.tokens import OPERATIONS, QUESTION_WORDS, Sentence, Token, parse
from despachante.agents.answering.vocabulary import Vocabulary, contains, tools_about
from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.replies.meanings import QUESTIONS, meaning_of, split, state_of
from despachante.agents.views import Query
from despachante.languages import PHRASEBOOKS
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.paging import is_size

Amend = Callable[[Call, Command], Call | None]
Joins = Literal["narrows", "replaces", "widens"]


def next_rows(call: Call) -> Call:
    query = call.query or Query()
    if query.operation not in ("most", "least"):
        query = replace(query, operation="list", field="", by="")
    return replace(call, query=replace(query, top=None, skip=query.next or 0))


def follow_up(call: Call, tools: Sequence[Tool], message: Command, amend: Amend, knows: Knows) -> list[Call] | None:
    """The calls that answer the message, or None when it is about something else."""
    toolbox, query = Toolbox.of(tools), call.query
    tool, own = toolbox.named[call.name], QUESTIONS[message.language]
    if not query or not query.shape or tool.effect != "read" or len(message.text) > LONGEST:
        return None
    sentence = parse(message.text, message.language, message.now, (), tool.glossary)
    if sentence.of_kind("verb") and not _is_more(message, tool) and not regex.match(own.narrows, message.folded):
        return None
    if _is_about_others(sentence, tool, toolbox):
        return None
    if query.shape == "record":
        asks = any(_is_a_field(one, tool, sentence) for one in sentence.tokens) and _only_asks(sentence, tool)
        return [replace(call, query=Query(message.text))] if asks else None
    if _is_more(message, tool):
        return [next_rows(call)]
    if regex.fullmatch(own.everything, _core(message, tool)):
        return [_unfiltered(deepcopy(call), query, tool)]
    cue = next(
        (one for one in ("widens", "narrows", "replaces") if regex.search(getattr(own, one), message.folded)), None
    )
    book = PHRASEBOOKS[message.language]
    follows = regex.match(rf"\W*(?:{book.follows})\b", message.folded) or regex.search(
        book.follows_last, message.folded
    )
    vocabulary = Vocabulary.of(tool, message.language)
    if not (cue or follows) and any(vocabulary.is_subject(one.plain) for one in sentence.tokens):
        return None  # a whole command
    if not sentence.tokens or _points_at_a_row(sentence):
        return None
    joins: Joins = "widens" if cue == "widens" else "narrows" if cue == "narrows" else "replaces"
    changed = deepcopy(call)
    # A system may take two labels as "both" or as "either", so a second one is left to the rows.
    kept = [one.name for one in tool.requirements if joins == "narrows" and one.many and one.name in call.values]
    taken = take(changed, tool, sentence, message, knows, kept) if cue or follows or len(sentence.tokens) < 3 else []
    if not cue and not _only_asks(sentence, tool, taken):
        return None
    spans = [(one.start, one.end) for one in taken]
    if cue and not _only_asks(sentence, tool, taken):
        changed, more = _amended(changed, tool, sentence, taken, message, amend)
        spans += more
    return _with_query(
        call, changed, tool, sentence, replace(query, said=message.text, taken=tuple(spans), joins=joins)
    )


def _core(message: Command, tool: Tool) -> str:
    """Less courtesies and the rows' noun: "more tickets, please"."""
    vocabulary = Vocabulary.of(tool, message.language)
    text = regex.sub(PHRASEBOOKS[message.language].courtesy, "", message.folded)
    return " ".join(word for word in split(text) if not vocabulary.is_subject(word))


def _is_more(message: Command, tool: Tool) -> bool:
    return bool(regex.fullmatch(QUESTIONS[message.language].more, _core(message, tool)))


def _is_about_others(sentence: Sentence, tool: Tool, tools: Toolbox) -> bool:
    """ "And the orders?" after a list of tickets."""
    own = Vocabulary.of(tool, sentence.language)
    nouns = [one for one in sentence.of_kind("word") if not one.marks - {"of"} and not own.is_subject(one.plain)]
    nouns = [one for one in nouns if not state_of(one.plain, sentence.language)]
    nouns = [
        one
        for one in nouns
        if not ("of" in one.marks and own.is_described(one.plain)) and not _is_compared(one, sentence)
    ]
    return any(tools_about(one.plain, tools, sentence.language) for one in nouns)


def _is_compared(token: Token, sentence: Sentence) -> bool:
    return any((one := sentence.beside(token, step)) and (one.kind == "extreme" or one.bound) for step in (1, -1))


def _points_at_a_row(sentence: Sentence) -> bool:
    """ "The last one", "the second" and "12" are rows that were shown, and are for linking to find."""
    only = sentence.tokens[0] if len(sentence.tokens) == 1 else None
    last = only and regex.fullmatch(QUESTIONS[sentence.language].last, only.plain)
    return bool(last or (only and only.kind == "number" and not only.bound and not 1990 <= only.low <= 2100))


def _is_a_field(token: Token, tool: Tool, sentence: Sentence) -> bool:
    labels = [one.label for one in tool.returns.columns] if tool.returns else []
    named = meaning_of(token.plain, sentence.language) or any(
        contains(one, token.plain, sentence.language) for one in labels
    )
    return token.kind in ("word", "total") and bool(named)


def _only_asks(sentence: Sentence, tool: Tool, taken: Sequence[Token] = ()) -> bool:
    """Whether every word is an operation, a field or a value that was taken: "what is the total?"."""
    vocabulary, ranked = Vocabulary.of(tool, sentence.language), bool(sentence.of_kind("extreme"))

    def asks(one: Token) -> bool:
        if one in taken or one.kind in (*OPERATIONS, *QUESTION_WORDS, "overdue") or (ranked and one.kind == "number"):
            return True
        known = vocabulary.is_subject(one.plain) or (bool(taken) and vocabulary.is_described(one.plain))
        return one.kind == "word" and (
            known or _is_a_field(one, tool, sentence) or bool(state_of(one.plain, sentence.language))
        )

    return all(map(asks, sentence.tokens))


def _amended(
    call: Call, tool: Tool, sentence: Sentence, taken: Sequence[Token], message: Command, amend: Amend
) -> tuple[Call, list[tuple[int, int]]]:
    """The call with the values that the reader finds. A bare word is no search text: it is left to the rows."""
    plain = [one for one in tool.requirements if not one.entity and not one.options]
    read = amend(call, message) if plain else None
    spans = []
    for one in plain if read else ():
        if not read or one.name not in read.evidence or read.values.get(one.name) == call.values.get(one.name):
            continue
        start, end = span_of(read.evidence[one.name], message)
        inside = sentence.within(start, end)
        introduced = bool(inside) and (
            "about" in inside[0].marks or ("of" in inside[0].marks and one.name in call.values)
        )
        if any(token in taken or "negation" in token.marks for token in inside) or (
            one.type == "text" and not introduced
        ):
            continue
        call.values[one.name], call.evidence[one.name] = read.values[one.name], read.evidence[one.name]
        call.doubts += [doubt for doubt in read.doubts if doubt.text == read.evidence[one.name].text]
        spans.append((start, end))
    return call, spans


def _with_query(before: Call, call: Call, tool: Tool, sentence: Sentence, query: Query) -> list[Call]:
    changed = [one for one in tool.requirements if call.values.get(one.name) != before.values.get(one.name)]
    added = [one.name for one in changed if one.name not in before.values and not one.required]
    query = replace(query, narrowed=tuple(dict.fromkeys([*query.narrowed, *added])))
    if sentence.of_kind(*OPERATIONS):
        for one in filter(is_size, tool.requirements):
            release(call, tool, one.name)
    elif sentence.of_kind(*QUESTION_WORDS) and not query.top:  # "which are they?", after a count
        query = replace(query, operation="list", field="", by="")
    elif query.top == 1 and query.joins != "replaces" and not sentence.of_kind(*QUESTION_WORDS):
        query = replace(query, operation="list", field="", top=None)
    calls = [call]
    for one in changed:
        if query.joins == "widens" and (everything := option_for_all(one)) and len(one.options) <= 3:
            call.values[one.name] = [everything.value] if one.many else everything.value
        elif query.joins == "widens":  # the system takes one at a time
            calls = [deepcopy(before), call]
    return [replace(one, query=query) for one in calls]


def _unfiltered(call: Call, query: Query, tool: Tool) -> Call:
    """Less what follow-ups and row filters added or, if they added nothing, in every state."""
    for name in query.narrowed:
        release(call, tool, name)
    for one in tool.requirements if not (query.narrowed or query.conditions or query.top or query.next == 0) else ():
        if everything := option_for_all(one):
            call.values[one.name] = [everything.value] if one.many else everything.value
    return replace(call, query=Query())
