"""The router and the reader know nothing of a company's names. Once those are set aside, a tool whose own words
account for all the rest of a command is preferred to a refusal, and to a tool that leaves some unexplained."""

import re
from collections.abc import Sequence

from despachante.agents.calls import Call, Interpretation
from despachante.agents.command import Command
from despachante.agents.conversation import Memory
from despachante.agents.linking.matching import RELATED, likeness
from despachante.agents.linking.memory import subject
from despachante.agents.linking.reading import index
from despachante.agents.linking.references import parse
from despachante.agents.linking.words import POINTING, content, split
from despachante.languages import CUES, PHRASEBOOKS
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox

MOST_WEIGHED, MOST_TRIED = 6, 2  # of the router's tools
LONGEST = 300  # characters; a longer command has words that no tool explains


def worth_trying(found: Interpretation, command: Command, tools: Toolbox, memory: Memory) -> list[Tool]:
    parts, language = found.trace.get("parts", ()), command.language
    if not parts or len(command.text) > LONGEST or (found.calls and max(len(parts), len(found.calls)) > 1):
        return []
    nearest = [tools.named[one["name"]] for one in parts[0]["candidates"][:MOST_WEIGHED]]
    nearest = [tool for tool in nearest if any(one.entity for one in tool.requirements)]
    words = other_than_values(command, found.calls)
    # A mention alone, "the second" or "12", asks to see the record.
    getters = [tools.named[name] for names in index(tools).getters.values() for name in names]
    getters.sort(key=lambda tool: memory.topic not in tool.entities)
    if not found.calls:
        ranked = sorted(nearest, key=lambda tool: len(_unexplained(words, tool, language)))[:MOST_TRIED]
        return ranked + [tool for tool in getters[:1] if tool not in ranked]
    call, tool = found.calls[0], tools.named[found.calls[0].name]
    if listers := _listers_for_a_group(call, tools, language):
        return listers
    if not tool.entities:
        return []
    main, unexplained = subject(tool), _unexplained(words, tool, language)
    only_the_record = main and not words and call.evidence.keys() == {main.name} and tool not in getters
    if only_the_record or (not main and unexplained and all(_is_a_place(word, language) for word in unexplained)):
        return [one for one in getters if not main or (own := subject(one)) is None or own.entity == main.entity][:1]
    aimless = main and main.entity and call.mentions.get(main.name) == "" and memory.topic != main.entity.name
    others = [one for one in nearest if one is not tool and words and not _unexplained(words, one, language)]
    return [one for one in others if unexplained or (aimless and subject(one) != main)][:MOST_TRIED]


def explains(call: Call, tool: Tool, command: Command) -> bool:
    """Whether the call takes something from the command, and every other word is one of the tool's own."""
    language, words = command.language, other_than_values(command, [call])
    if not call.evidence or _unexplained(words, tool, language):
        return False
    # A change needs a word that asks for it. "Was it closed?" and "don't close it" have the word, and don't.
    denied = re.search(rf"(?<!\w)(?:{CUES[language].reversing}|{PHRASEBOOKS[language].no})(?!\w)", " ".join(words))
    return tool.effect == "read" or (bool(words) and not denied and "?" not in command.text)


def _listers_for_a_group(call: Call, tools: Toolbox, language: str) -> list[Tool]:
    """ "Show Caio's tickets" is one list, and not a read of each ticket."""
    tool = tools.named[call.name]
    main = subject(tool)
    if not (main and main.entity and tool.effect == "read" and tool.returns and tool.returns.entity == main.entity):
        return []
    reference = parse(str(call.mentions.get(main.name, "")), main.entity, language)
    is_a_group = reference.several and not reference.numbers and (reference.words or reference.own)
    return [tools.named[name] for name in index(tools).listers.get(main.entity.name, ())] if is_a_group else []


def other_than_values(command: Command, calls: Sequence[Call]) -> list[str]:
    """The words that give no value."""
    book, taken = PHRASEBOOKS[command.language], [one for call in calls for one in call.evidence.values()]
    glue = re.compile(f"{book.fillers}|{book.courtesy}|{POINTING[command.language].glue}")
    words = (one for one in content(command.text, command.language) if not glue.fullmatch(one.text))
    return [one.text for one in words if not any(own.start <= command.origins[one.start] < own.end for own in taken)]


def _unexplained(words: Sequence[str], tool: Tool, language: str) -> list[str]:
    columns = [one.label for one in tool.returns.columns] if tool.returns and tool.effect == "read" else []
    nouns = [word for entity in tool.entities.values() for word in entity.words]
    options = [name for one in tool.requirements for option in one.options for name in option.synonyms]
    text = " ".join([tool.title, tool.own_words, *tool.examples, *columns, *nouns, *options])
    own = {one.text for one in split(text, language)}
    return [
        word for word in words if word not in own and not any(likeness(word, one, language) >= RELATED for one in own)
    ]


def _is_a_place(word: str, language: str) -> bool:
    return word.isdecimal() or word in POINTING[language].ordinals
