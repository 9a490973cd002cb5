"""A tool's own words, and whether a command's word is one of them, inflected."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from despachante.agents.replies.meanings import QUESTIONS, forms, split, state_of
from despachante.tools.tool import Tool, words
from despachante.values import fold, written_in


def all_forms(text: str, language: str) -> frozenset[str]:
    return frozenset(form for word in split(text) for form in forms(word, language))


def contains(text: str, said: str, language: str) -> bool:
    known = all_forms(text, language)
    return all(forms(word, language) & known for word in split(said))


def is_same(said: str, value: str, language: str) -> bool:
    """Whether the words are that whole value. Only a plural may be inflected: Paula is not Paulo."""
    ours, theirs = split(said), split(value)
    if not ours or len(ours) != len(theirs):
        return False
    plural = re.compile(QUESTIONS[language].plural)

    def inflected(a: str, b: str) -> bool:
        return bool((plural.search(a) or plural.search(b)) and forms(a, language) & forms(b, language))

    if all(a == b or inflected(a, b) for a, b in zip(ours, theirs, strict=True)):
        return True
    return bool(state := state_of(said, language)) and state == state_of(value, language)


@dataclass(frozen=True)
class Vocabulary:
    """A tool's words, each in all its forms."""

    language: str
    subject: frozenset[str]  # what its rows are
    described: frozenset[str]  # hold for all of them
    keywords: frozenset[str]  # may be another noun for them, or a kind of them

    @classmethod
    def of(cls, tool: Tool, language: str) -> "Vocabulary":
        entity = tool.returns and tool.returns.entity
        nouns = [*(entity.words if entity else ()), *map(_head, (tool.description, tool.title))]
        asked = (f"{one.question} {one.label} {words(one.name)}" for one in tool.requirements)
        kinds = (word for one in tool.entities.values() for word in one.words)
        own = " ".join([tool.description, tool.title, words(tool.name), *asked, *kinds])
        further = " ".join([*tool.keywords, *(() if tool.returns else tool.examples)])
        return cls(language, *(all_forms(text, language) for text in (" ".join(nouns), own, further)))

    def is_subject(self, word: str) -> bool:
        ways = forms(word, self.language)
        return bool(ways & self.subject) or any(re.fullmatch(QUESTIONS[self.language].things, one) for one in ways)

    def is_described(self, word: str) -> bool:
        return bool(forms(word, self.language) & self.described)

    def is_keyword(self, word: str) -> bool:
        return bool(forms(word, self.language) & self.keywords)


def tools_about(word: str, tools: Iterable[Tool], language: str) -> list[Tool]:
    """The reads whose rows the word names. Most of a large catalog is passed over at a glance."""
    ways = forms(word, language)
    stem = min(ways, key=len)

    def may_be(tool: Tool) -> bool:
        nouns = tool.returns.entity.words if tool.returns and tool.returns.entity else ()
        return tool.effect == "read" and stem in fold(" ".join([tool.description, tool.title, *nouns]))

    return [one for one in tools if may_be(one) and ways & Vocabulary.of(one, language).subject]


def _head(description: str) -> str:
    """The noun that "Lists the open tickets of a project" is about."""
    own = QUESTIONS[written_in(description)]
    found = regex.search(own.head, fold(description))
    return found[1] if found else ""
