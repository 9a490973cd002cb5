"""How a tool is put to the router and to the reader."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from despachante.agents.command import Command
from despachante.languages import HINTS
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.search.router import Entry
from despachante.tools.tool import Option, Requirement, Tool, words
from despachante.values import fold

MOST_OPTIONS = 12


@dataclass(frozen=True)
class Offer:
    """An option put to the reader, and where the command names it in so many words."""

    option: Option
    mentions: tuple[tuple[int, int], ...] = ()


def entry(tool: Tool) -> Entry:
    summary = f"{words(tool.name)}: {tool.description}"
    names = ", ".join(words(one.name) for one in tool.requirements)
    asked = [f"{words(one.name)} {one.question}" for one in tool.requirements]
    options = [label(option) for one in tool.requirements for option in one.options]
    # An imported operation's summary often says less than its path and its reply do.
    views = (f"{summary} ({names})" if names else summary, ", ".join(tool.keywords), tool.search_text)
    text = " ".join([summary, summary, *asked, *options, *tool.keywords, *tool.examples, tool.search_text])
    return Entry(tuple(filter(None, views)), text, tool.examples, tool.counter_examples)


def sheet(tool: Tool, offers: Sequence[Sequence[Offer]] | None = None, command: Command | None = None) -> Sheet:
    """With no `offers` (one list for each requirement), the sheet asks no questions."""
    keywords = [*tool.keywords, *(terms_for(tool.own_words, tool.glossary, command) if command else ())]
    description = f"{tool.description} ({', '.join(keywords)})" if keywords else tool.description
    questions = (
        Question(
            words(one.name), one.question, one.type, one.many, tuple(label(o.option) for o in own), _given(tool, one)
        )
        for one, own in zip(tool.requirements, offers or (), strict=False)
    )
    return Sheet(words(tool.name), description, tuple(questions), tool.examples)


def _given(tool: Tool, requirement: Requirement) -> tuple[str, ...]:
    """The words that answer it in the tool's examples."""
    marks = ((text, mark) for text, own in zip(tool.examples, tool.marks, strict=False) for mark in own)
    given = (text[m.start : m.end] for text, m in marks if m.requirement == requirement.name and not m.option)
    return tuple(dict.fromkeys(given))


def explained(command: Command, glossary: Mapping[str, str]) -> str:
    """The command with the meaning of each of the company's words after it."""
    ends = {end: glossary[term] for term in glossary for _, end in mentions(Option(term), command)}
    return "".join(
        command.text[start:end] + (f" ({ends[end]})" if end in ends else "")
        for start, end in pairwise(sorted({0, *ends, len(command.text)}))
    )


def terms_for(text: str, glossary: Mapping[str, str], command: Command) -> list[str]:
    """The company's words in the command that mean something which the text speaks of."""
    meant = (term for term in glossary if _stems(glossary[term]) <= _stems(text))
    return [term for term in meant if mentions(Option(term), command)]


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w+", fold(text)) if not re.fullmatch(HINTS.function_word, word)}


def label(option: Option) -> str:
    return ", ".join([words(str(option.value)), *option.synonyms])


def meaning(option: Option) -> str:
    """An option as the embedder takes it, which knows "transport" better than "TRANSPORT"."""
    return label(option).lower()


def embedded(tool: Tool) -> list[str]:
    """Every text of the tool that is ever embedded."""
    return [*entry(tool).embedded, *(meaning(option) for one in tool.requirements for option in one.options)]


def offers_for(requirement: Requirement, command: Command, glossary: Mapping[str, str] | None = None) -> list[Offer]:
    if requirement.type == "boolean":
        return [Offer(Option(True)), Offer(Option(False))]
    options = list(requirement.options) if requirement.type == "enum" else []
    if glossary:
        options = [Option(one.value, (*one.synonyms, *terms_for(label(one), glossary, command))) for one in options]
    return [Offer(option, mentions(option, command)) for option in options]


def mentions(option: Option, command: Command) -> tuple[tuple[int, int], ...]:
    name = str(option.value)
    found = (
        {(one.start, one.end) for one in command.find("integer") if str(one.value) == name} if name.isdigit() else set()
    )
    for form in option.synonyms if name.isdigit() else (name, words(name), *option.synonyms):
        # A code as short as "SE" or "a" is also a common word, so its case must agree.
        exact = len(form) < 3 and form.isascii()
        if parts := re.findall(r"[^\W_]+[+#]*", (name if form == words(name) else form) if exact else fold(form)):
            body = r"[\W_]?".join(map(re.escape, parts)) + ("" if exact else "s?")
            pattern = rf"(?<![^\W_]){body}(?![a-zA-Z0-9À-ÿ+#])"
            found |= {match.span() for match in re.finditer(pattern, command.text if exact else command.folded)}
    return tuple(sorted(found))
