"""The router and the reader know nothing of a company's names. Once those are set aside, a tool whose own words
account for all the rest of a command is preferred to a refusal, and to a tool that leaves some unexplained."""

import re
from collections.abc import Iterable, Sequence

from despachante.agents.calls import Call, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.conversation import Memory
from despachante.agents.linking.matching import RELATED, likeness
from despachante.agents.linking.memory import subject
from despachante.agents.linking.names import Names
from despachante.agents.linking.reading import index
from despachante.agents.linking.references import is_ranked, parse
from despachante.agents.linking.verbs import has_verb
from despachante.agents.linking.words import POINTING, compiled, content, split
from despachante.agents.replies.meanings import QUESTIONS
from despachante.languages import CUES, PHRASEBOOKS
from despachante.tools.entities import Entity
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox

MOST_TRIED = 2
LONGEST = 300  # characters; a longer command has words that no tool explains


def worth_trying(found: Interpretation, command: Command, names: Names, memory: Memory) -> list[Tool]:
    parts, tools, language = found.trace.get("parts", ()), names.directory.tools, command.language
    if not parts or len(command.text) > LONGEST or (found.calls and max(len(parts), len(found.calls)) > 1):
        return []
    nearest = [tools.named[one["name"]] for one in parts[0]["candidates"]]
    nearest = [tool for tool in nearest if any(one.entity for one in tool.requirements)]
    words = other_than_values(command, ())
    by_verb = [one for one in nearest if words and has_verb(one, words[0], language)]
    if by_verb and all(one.effect == "write" for one in by_verb):  # "close tickets 3 and 4" lists no closed tickets
        if not found.calls or tools.named[found.calls[0].name].effect == "read":
            return sorted(by_verb, key=lambda one: len(_unexplained(words, one, language)))[:MOST_TRIED]
        nearest = [one for one in nearest if one.effect == "write"]
    # A mention alone, "the second" or "12", asks to see the record.
    getters = [tools.named[name] for own in index(tools).getters.values() for name in own]
    getters.sort(key=lambda tool: memory.topic not in tool.entities)
    if not found.calls:
        # The first word is most often the verb, and the others may be free text.
        ranked = sorted(
            nearest, key=lambda tool: [len(_unexplained(own, tool, language)) for own in (words[:1], words)]
        )
        ranked = ranked[:MOST_TRIED]
        return ranked + [tool for tool in getters[:1] if tool not in ranked]
    call, tool = found.calls[0], tools.named[found.calls[0].name]
    if not tool.entities:
        return []
    main, words = subject(tool), other_than_values(command, _spoken(call, tool, names))
    unexplained = _unexplained(words, tool, language)
    only_the_record = main and not words and call.values.keys() <= {main.name} and tool not in getters
    if only_the_record or (not main and unexplained and all(_is_a_place(word, language) for word in unexplained)):
        return [one for one in getters if not main or (own := subject(one)) is None or own.entity == main.entity][:1]
    aimless = main and main.entity and call.mentions.get(main.name) == "" and memory.topic != main.entity.name
    others = [one for one in nearest if one is not tool and (unexplained or (aimless and subject(one) != main))]
    return [
        one for one in others if words and all(_takes(one, word, names) for word in _unexplained(words, one, language))
    ][:MOST_TRIED]


def getter_for(command: Command, tools: Toolbox, memory: Memory) -> Tool | None:
    """ "Is the last one paid?" is about that row, and asks for no list of the paid ones."""
    asks = compiled(POINTING[command.language].asks_of_a_row, command.language).search(command.folded)
    getters = index(tools).getters.get(memory.listed[0].entity, ()) if asks and memory.listed else ()
    return tools.named[getters[0]] if getters else None


def lister_for(call: Call, tools: Toolbox, language: str) -> Tool | None:
    """ "Show Caio's tickets" is one list, and not a read of each ticket."""
    main = subject(tools.named[call.name])
    if not (main and main.entity) or call.name not in index(tools).getters.get(main.entity.name, ()):
        return None
    said = parse(mention, main.entity, language) if isinstance(mention := call.mentions.get(main.name), str) else None
    is_a_group = said and said.several and not (said.numbers or said.positions) and (said.words or said.own)
    listers = index(tools).listers.get(main.entity.name, ()) if is_a_group else ()
    return tools.named[listers[0]] if listers else None


def explains(call: Call, tool: Tool, command: Command, names: Names) -> bool:
    """Whether the call takes something from the command, and every other word is one of the tool's own."""
    language, words = command.language, other_than_values(command, spoken := _spoken(call, tool, names))
    if not spoken or _unexplained(words, tool, language):
        return False
    # A change needs a word that asks for it. "Was it closed?" and "don't close it" have the word, and don't.
    denied = re.search(rf"(?<!\w)(?:{CUES[language].reversing}|{PHRASEBOOKS[language].no})(?!\w)", " ".join(words))
    return tool.effect == "read" or (bool(words) and not denied and "?" not in command.text)


def other_than_values(command: Command, taken: Iterable[Evidence]) -> list[str]:
    book, spans = PHRASEBOOKS[command.language], [(one.start, one.end) for one in taken]
    glue = re.compile(f"{book.fillers}|{book.courtesy}|{POINTING[command.language].glue}")
    words = (one for one in content(command.text, command.language) if not glue.fullmatch(one.text))
    return [one.text for one in words if not any(start <= command.origins[one.start] < end for start, end in spans)]


def _spoken(call: Call, tool: Tool, names: Names) -> list[Evidence]:
    """The words that gave values. The evidence for a choice is too loose, and so is a name that its list lacks."""
    doubtful = {one.name for one in tool.requirements if one.options or one.type == "boolean"}
    for one in tool.requirements:
        said = call.mentions.get(one.name)
        texts = [str(text) for text in (said if isinstance(said, list) else [said]) if text]
        if one.entity and any(_is_a_stranger(text, one.entity, names) for text in texts):
            doubtful.add(one.name)
    return [said for name, said in call.evidence.items() if name not in doubtful]


def _is_a_stranger(text: str, entity: Entity, names: Names) -> bool:
    said = parse(text, entity, names.language)
    describes = said.positions or said.several or is_ranked(text, names.language)
    return bool(said.words) and not describes and names.knows(text, entity) is False


def _takes(tool: Tool, word: str, names: Names) -> bool:
    return any(one.entity and names.knows(word, one.entity) for one in tool.requirements)


def _unexplained(words: Sequence[str], tool: Tool, language: str) -> list[str]:
    columns = [one.label for one in tool.returns.columns] if tool.returns and tool.effect == "read" else []
    nouns = [word for entity in tool.entities.values() for word in entity.words]
    options = [name for one in tool.requirements for option in one.options for name in option.synonyms]
    text = " ".join([tool.title, tool.own_words, *tool.examples, *columns, *nouns, *options])
    own = {one.text for one in split(text, language)}
    own |= {word for word in words if tool.effect == "read" and re.fullmatch(QUESTIONS[language].idle, word)}  # "show"
    return [
        word for word in words if word not in own and not any(likeness(word, one, language) >= RELATED for one in own)
    ]


def _is_a_place(word: str, language: str) -> bool:
    return word.isdecimal() or word in POINTING[language].ordinals
