"""The router goes by a command's subject, and tools that share one differ only in their verb."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from despachante.agents.calls import Evidence
from despachante.agents.command import Command
from despachante.agents.linking.matching import RELATED, SAME, likeness
from despachante.agents.linking.words import POINTING, compiled, split
from despachante.agents.replies.meanings import state_of
from despachante.languages import CUES, in_any
from despachante.languages.grammar.text import NEVER
from despachante.tools.entities import Entity
from despachante.tools.tool import Tool, words
from despachante.values import fold

MOST_CUTS, LONGEST_VERB = 3, 4  # places that are tried, and words
LONGEST_SIDE = 300  # characters; a verb is not lent across more
_DELETING = re.compile(rf"(?<!\w){in_any(POINTING, lambda one: one.deleting)}(?!\w)")


def has_verb(tool: Tool, word: str, language: str) -> bool:
    """Whether its description or an example opens with a form of the word. "Closed" asks for no closing."""
    opening = (one.text for text in (tool.description, *tool.examples) for one in split(text, language)[:1])
    opening = (one for one in opening if not _leads_to_a_value(one, language))
    return not state_of(word, language) and any(likeness(word, one, language) in (SAME, RELATED) for one in opening)


def opens_with_a_verb(command: Command, tools: Iterable[Tool]) -> bool:
    """ "List the paid orders" is an order, where "the paid orders" may be an answer."""
    first = split(command.text, command.language)[:1]
    verbs = (one.text for tool in tools for one in split(tool.description, command.language)[:1])
    return any(likeness(word.text, one, command.language) in (SAME, RELATED) for one in verbs for word in first)


def sharing_a_verb(command: Command, frame: Command) -> Iterator[list[Command]]:
    """The two sides of each cut that leaves one without a verb, both with it. `frame` lacks the free text."""
    language, cues = command.language, CUES[command.language]
    said = split(command.text, language)
    for cut in islice(re.finditer(cues.clause, frame.folded), MOST_CUTS):
        later = [one for one in said if one.start >= cut.end() and not re.fullmatch(cues.then, one.text)]
        if not later:
            continue
        left, right = command.part(0, cut.start()), command.part(later[0].start, len(command.text))
        if len((left if cues.verb_last else right).text) > LONGEST_SIDE:
            continue
        if cues.verb_last:
            yield [_with_verb(left, after=f" {command.text[said[-1].start :]}"), right]
        elif _leads_to_a_value(later[0].text, language):
            verb = list(takewhile(lambda one: not _leads_to_a_value(one.text, language), said))
            lent = f"{command.text[: verb[-1].end]} " if 0 < len(verb) <= LONGEST_VERB else ""
            yield [left, _with_verb(right, before=lent)]


def _leads_to_a_value(word: str, language: str) -> bool:
    pointing = POINTING[language]
    return word[0].isdigit() or bool(compiled(f"{pointing.article}|{pointing.into}", language).fullmatch(word))


def _with_verb(side: Command, before: str = "", after: str = "") -> Command:
    """The verb takes no room in the command as sent."""
    origins = (*side.origins[:1] * len(before), *side.origins, *side.origins[-1:] * len(after))
    return replace(side, text=before + side.text + after, origins=origins)


def asks_to_delete(command: Command) -> bool:
    return bool(_DELETING.search(command.folded))


def to_delete(entity: Entity, command: Command, mention: Evidence | None = None, by_noun: bool = False) -> bool:
    """Whether such a record is what the command deletes. With `by_noun`, only the entity's own noun shows that."""
    language = command.language
    pointing = POINTING[language]
    # In "delete this comment" and "delete 2 labels", what is deleted is the word that follows.
    bare = rf"(?:{{ordinal}}|#?\d+|{pointing.pronoun})(?! (?!(?:{pointing.idle}|{pointing.deleting})\b)\w)"
    said = re.escape(fold(mention.text)) if mention and mention.text else NEVER
    forms = ["{noun}", bare, said, rf"\w+ (?=#?\d){said}"]  # the last has a noun that the catalog lacks
    record = f"(?:{'|'.join(forms[:1] if by_noun else forms)})(?:{pointing.particle})?"
    between = f"(?: (?:{pointing.idle}|{pointing.glue}))*"
    before = rf" (?!(?:{pointing.of}|{pointing.into})\b)(?:{pointing.idle})"  # "remove from the ticket" leaves it there
    verb = f"(?:{pointing.deleting})"
    order = f"{record}{between} {verb}" if CUES[language].verb_last else f"{verb}(?:{before})* {record}"
    return bool(compiled(order, language, entity).search(" ".join(command.folded.split())))


def deletes(tool: Tool, entity: Entity) -> bool:
    """One that takes a label off a ticket deletes no ticket."""
    records = [one.entity for one in tool.requirements if one.entity and one.required]
    own = fold(" ".join([words(tool.name), tool.title, tool.description, *tool.keywords, *tool.examples]))
    removes = getattr(tool.transport.real, "method", "") == "DELETE" or _DELETING.search(own)
    return tool.effect == "write" and bool(removes) and records[-1:] == [entity]
