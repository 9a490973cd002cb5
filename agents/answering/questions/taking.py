"""Gives a read's requirements the words that the reader left, so that the system filters where it can."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import regex

from despachante.agents.answering.questions.filtering import LONGEST_NAME
from despachante.agents.answering.questions.tokens import Sentence, Token
from despachante.agents.answering.rows.cells import items
from despachante.agents.answering.vocabulary import Vocabulary, is_same
from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.filling.building import settle
from despachante.agents.replies.meanings import QUESTIONS, meaning_of
from despachante.languages import in_any
from despachante.tools.tool import Option, Requirement, Tool, words
from despachante.values import fold

Knows = Callable[[Call, Requirement, str], bool]  # whether the words name a record for that requirement
_EVERYTHING = regex.compile(in_any(QUESTIONS, lambda one: one.everything))


def take(
    call: Call, tool: Tool, sentence: Sentence, command: Command, knows: Knows, kept: Collection[str]
) -> list[Token]:
    """Changes the call, and gives the tokens that it took. The requirements in `kept` stay as they are."""
    vocabulary, taken, filled = Vocabulary.of(tool, sentence.language), list[Token](), set[str]()
    for token in sentence.of_kind("word"):
        if token in taken or "about" in token.marks or vocabulary.is_subject(token.plain):
            continue
        open_to = [
            one for one in tool.requirements if not one.from_caller and not one.unspoken and one.name not in filled
        ]
        open_to = [one for one in open_to if one.name not in kept]
        for run in _runs(token, sentence):
            found = _option(run, sentence, open_to) or _record(run, sentence, open_to, call, tool, knows)
            if found:
                requirement, value, exact = found
                release(call, tool, requirement.name)
                call.values[requirement.name] = [value] if requirement.many else value
                call.evidence[requirement.name] = command.evidence(run[0].start, run[-1].end)
                if requirement.entity:
                    call.mentions[requirement.name] = call.values[requirement.name]
                filled.add(requirement.name)
                taken += run if exact else []
                break
    settle(call, tool)
    return taken


def release(call: Call, tool: Tool, name: str) -> None:
    said = call.evidence.get(name)
    call.doubts = [one for one in call.doubts if not (said and one.text == said.text)]
    for known in (
        call.values,
        call.evidence,
        call.problems,
        call.alternatives,
        call.records,
        call.mentions,
        call.choices,
    ):
        known.pop(name, None)
    settle(call, tool)


def names_option(said: str, option: Option, language: str) -> bool:
    """A code as short as "SE" is also a common word."""
    return (len(said) > 2 or not said.isascii()) and any(is_same(said, name, language) for name in _names(option))


def dates_an_opening(token: Token, sentence: Sentence) -> bool:
    """Tickets that were "opened yesterday" may be closed by now."""
    dated = any((one := sentence.beside(token, step)) and one.kind == "date" for step in (1, -1))
    return dated and meaning_of(token.plain, sentence.language) == "created"


def option_for_all(requirement: Requirement) -> Option | None:
    return next(
        (one for one in requirement.options if any(_EVERYTHING.fullmatch(fold(name)) for name in _names(one))), None
    )


def _runs(token: Token, sentence: Sentence) -> Iterator[list[Token]]:
    run = [token]
    while (one := sentence.beside(run[-1], 1)) and one.kind == "word" and not one.marks and len(run) < LONGEST_NAME:
        run.append(one)
    return (run[:length] for length in range(len(run), 0, -1))


def _option(
    run: list[Token], sentence: Sentence, open_to: Sequence[Requirement]
) -> tuple[Requirement, Any, bool] | None:
    """The requirement, its value, and whether that is all that the words mean."""
    said, language = " ".join(one.plain for one in run), sentence.language
    found = [(one, option) for one in open_to for option in one.options if names_option(said, option, language)]
    if len(found) != 1:
        return None
    requirement, option = found[0]
    everything = option_for_all(requirement)
    others = [one for one in requirement.options if one not in (option, everything)]
    if "negation" in run[0].marks and len(others) == 1:
        return requirement, others[0].value, True
    # "Not open" and "opened yesterday" are left to the rows, which must then be all of them.
    if "negation" in run[0].marks or dates_an_opening(run[-1], sentence):
        return (requirement, everything.value, False) if everything else None
    return requirement, option.value, True


def _record(
    run: list[Token], sentence: Sentence, open_to: Sequence[Requirement], call: Call, tool: Tool, knows: Knows
) -> tuple[Requirement, Any, bool] | None:
    language, vocabulary = sentence.language, Vocabulary.of(tool, sentence.language)
    own = any(
        (meaning_of(one.plain, language) and "of" not in one.marks)
        or vocabulary.is_described(one.plain)
        or vocabulary.is_subject(one.plain)
        for one in run
    )
    before = sentence.beside(run[0], -1)
    role = meaning_of(before.plain, language) if before and before.kind == "word" and not sentence.postposed else ""
    if (
        own
        or "negation" in run[0].marks
        or (role and before and "negation" in before.marks and "of" not in run[0].marks)
    ):
        return None
    # One of two values would leave the rows none of the other.
    if any(one and "either" in one.marks for one in (run[0], sentence.beside(run[-1], 1))):
        return None

    def meaning(one: Requirement) -> str:
        names = (one.label, words(one.name), words(one.filter.split(".")[0]))
        return next(filter(None, (meaning_of(name, language) for name in names)), "")

    rows_are = tool.returns and tool.returns.entity and tool.returns.entity.name
    said = _bare(sentence.typed(*run), language)
    found = [one for one in open_to if one.entity and one.entity.name != rows_are]
    found = [one for one in found if role != "author" or meaning(one) == role]
    found = [one for one in found if knows(call, one, said)]
    if len(found) > 1:
        found = [one for one in found if meaning(one) == (role or "assignee")]
    return (found[0], said, True) if len(found) == 1 else None


def _bare(said: str, language: str) -> str:
    """A name less the particle that a follow-up attaches to it."""
    return regex.sub(QUESTIONS[language].attached, "", said)


def _names(option: Option) -> list[str]:
    return [str(one) for one in items([option.value, *option.synonyms])]
