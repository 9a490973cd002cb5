"""Checks the reader's values against a question's other words, as each word that a value covers is no filter."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from despachante.agents.answering.questions.taking import dates_an_opening, names_option, option_for_all, release
from despachante.agents.answering.questions.tokens import QUESTION_WORDS, Sentence, Token
from despachante.agents.answering.rows.cells import items
from despachante.agents.answering.vocabulary import Vocabulary
from despachante.agents.calls import Call, Doubt, Evidence
from despachante.agents.command import Command
from despachante.agents.filling.sheets import mentions
from despachante.agents.replies.meanings import meaning_of, split, state_of
from despachante.languages import CUES
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.paging import is_size

Span = tuple[int, int]


def span_of(evidence: Evidence, command: Command) -> Span:
    return bisect_left(command.origins, evidence.start), bisect_left(command.origins, evidence.end)


def is_misread(
    requirement: Requirement, call: Call, tool: Tool, sentence: Sentence, cues: Sequence[Token], command: Command
) -> bool:
    """The 3 of "the 3 oldest" is no page size, and "how many" or "unassigned" is no name to search for."""
    if is_size(requirement):
        return bool(cues)
    if not tool.returns or not (requirement.type == "text" or requirement.entity):
        return False
    inside = _in_value(requirement, call, sentence, command)
    excludes = re.search(CUES[sentence.language].asks_exclusions, requirement.wording)
    if inside and "negation" in inside[0].marks and not (requirement.required or excludes):
        return True  # sent as it is, "not Caio's" would ask for Caio's
    vocabulary = Vocabulary.of(tool, sentence.language)

    def asks(one: Token) -> bool:
        field = one.marks & {"negation", "by"} and meaning_of(one.plain, sentence.language)
        return (
            one in cues
            or one.kind in (*QUESTION_WORDS, "overdue")
            or bool(field and not state_of(one.plain, sentence.language))
        )

    words_only = all(asks(one) or vocabulary.is_subject(one.plain) for one in inside)
    # "The oldest" may well name one, and "of the last" a row that was shown.
    is_a_record = requirement.entity and (requirement.required or any("of" in one.marks for one in inside[:1]))
    return bool(inside) and words_only and not is_a_record and not any("about" in one.marks for one in inside)


def own_words(requirement: Requirement, call: Call, tool: Tool, sentence: Sentence, command: Command) -> list[Span]:
    """The reader's evidence may take in a filter beside the value, or stand for a choice that it only guessed."""
    start, end = span_of(call.evidence[requirement.name], command)
    if requirement.options:
        return _words_of_a_choice(requirement, call, tool, sentence, command)
    stray = [one for one in sentence.within(start, end) if one not in _in_value(requirement, call, sentence, command)]
    edges = [start, *(edge for one in stray for edge in (one.start, one.end)), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _in_value(requirement: Requirement, call: Call, sentence: Sentence, command: Command) -> list[Token]:
    """The evidence's tokens that are in a text. Of a list or of a reworded command, it also spans what lies between."""
    inside = sentence.within(*span_of(call.evidence[requirement.name], command))
    values = items(call.values.get(requirement.name))
    if not (requirement.type == "text" or requirement.entity) or not all(isinstance(one, str) for one in values):
        return inside
    known = set(split(" ".join(values)))
    return [one for one in inside if not known.isdisjoint(split(sentence.typed(one)))] or inside


def _words_of_a_choice(
    requirement: Requirement, call: Call, tool: Tool, sentence: Sentence, command: Command
) -> list[Span]:
    """A choice that the words contradict, or that none of them gives, is taken back. A guess is a doubt."""
    language, evidence = sentence.language, call.evidence[requirement.name]
    chosen = [one for one in requirement.options if one.value in items(call.values.get(requirement.name))]
    naming = [
        (one, option in chosen)
        for one in sentence.of_kind("word")
        for option in requirement.options
        if names_option(one.plain, option, language)
    ]
    spelled = [span for one in chosen for span in mentions(one, command)]
    agreeing = [(one.start, one.end) for one, is_chosen in naming if is_chosen != ("negation" in one.marks)]
    denied = any(is_chosen and "negation" in one.marks for one, is_chosen in naming)
    denied |= any(dates_an_opening(one, sentence) for one, _ in naming)
    if (spelled or agreeing) and not denied:
        return spelled + agreeing
    vocabulary = Vocabulary.of(tool, language)
    spans = [span_of(one, command) for one in call.evidence.values() if one is not evidence]
    words = [
        one
        for one in sentence.within(*span_of(evidence, command))
        if one.kind == "word" and not any(one in sentence.within(*span) for span in spans)
    ]
    words = [one for one in words if not (vocabulary.is_subject(one.plain) or meaning_of(one.plain, language))]
    if naming or not words or option_for_all(requirement) in chosen or any(one.marks - {"of"} for one in words):
        release(call, tool, requirement.name)
        return []
    call.doubts = list(dict.fromkeys([*call.doubts, Doubt("value", evidence.text)]))
    return [(one.start, one.end) for one in words]
