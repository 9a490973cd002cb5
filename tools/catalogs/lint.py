"""What loads, but will serve commands badly."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from despachante.tools.formats.wording import worded
from despachante.tools.marks import MARK
from despachante.tools.schemas.schema import annotated_item
from despachante.tools.schemas.units import read_unit
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import fold

_VAGUE = re.compile(worded("vague"))
_LONGEST_QUESTION = 200


def flaws(tool: Tool) -> Iterator[str]:
    if not tool.description.strip():
        yield "it has no description, so the router has only its name"
    yield from _of_requirements([one for one in tool.requirements if not one.unspoken])
    for found in (found for example in tool.examples for found in MARK.finditer(example) if "/" not in found[2]):
        yield f"the mark {found[0]!r} names no requirement, so it is read as part of the example"
    options = {one.name: [str(option.value) for option in one.options] for one in tool.requirements if one.options}
    for mark in (mark for marks in tool.marks for mark in marks if mark.option and mark.requirement in options):
        if mark.option not in options[mark.requirement]:
            yield f"an example gives {mark.requirement!r} the option {mark.option!r}, which it doesn't have"
    for command in (one for one in tool.counter_examples if fold(one) in map(fold, tool.examples)):
        yield f"{command!r} is both an example and a counter-example"
    paged, filters = tool.returns and tool.returns.paging, any(one.filter for one in tool.requirements)
    if tool.effect == "write" and (paged or filters):
        yield "it is a write, so its reply is neither paged nor filtered; if it only reads, give it `effect: read`"


def entity_flaws(tools: Iterable[Tool]) -> Iterator[str]:
    taken = (one.entity for tool in tools for outer in tool.requirements for one in (outer, *outer.items))
    for entity in {one.name: one for one in taken if one}.values():
        if not (entity.list or entity.search):
            yield f"entity {entity.name} has no `list` or `search`, so people can't give a record by its name"
        elif not (entity.list or entity.get or entity.value in entity.names):
            yield f"entity {entity.name} has no `list` or `get`, so a confirmation can't name a record given by its id"


def _of_requirements(requirements: Sequence[Requirement]) -> Iterator[str]:
    asked = Counter(fold(one.question) for one in requirements)
    for one in requirements:
        if (stated := annotated_item(one.schema).get("x-unit")) and read_unit(stated) is None:
            yield f"requirement {one.name!r} has an `x-unit` that is not known ({stated!r}); it is ignored"
        if one.items:
            yield from _of_requirements([replace(item, name=f"{one.name}.{item.name}") for item in one.items])
        elif one.type == "object":
            if one.required:
                what = "a list of objects" if one.many else "an object"
                yield f"requirement {one.name!r} is {what}, which a command can say only as JSON; give it `fields`"
        elif _says_nothing(one):
            yield f"requirement {one.name!r} has no usable question ({one.question!r}); say what to look for"
        elif len(one.question) > _LONGEST_QUESTION:
            yield f"requirement {one.name!r} has no usable question ({len(one.question)} characters); shorten it"
        elif asked[fold(one.question)] > 1:
            yield f"requirement {one.name!r} shares its question ({one.question!r}) with another; tell them apart"


def unset_variables(tools: Iterable[Tool]) -> list[str]:
    """Those without which some calls are refused."""
    called = (
        one for tool in tools for one in (tool, *(read for entity in tool.entities.values() for read in entity.reads))
    )
    return list(dict.fromkeys(name for tool in called for name in tool.transport.unset))


def _says_nothing(requirement: Requirement) -> bool:
    """A bare name will do when it is a word, like `city`, or when its type or options say what to look for."""
    said = re.findall(r"[^\W\d_]+", words(requirement.question))
    if requirement.options or requirement.entity or requirement.type not in ("text", "integer", "number", "boolean"):
        return False
    if words(requirement.question) in (words(requirement.name), words(requirement.name.rpartition(".")[2])):
        said = [word for word in said if len(word) > 3 or not word.isascii()]
    return all(map(_VAGUE.fullmatch, said))
