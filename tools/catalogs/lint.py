"""What loads, but will serve commands badly."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from despachante.tools.formats.wording import worded
from despachante.tools.schemas.schema import annotated_item
from despachante.tools.schemas.units import read_unit
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import fold

_VAGUE = re.compile(worded("vague"))
_LONGEST_QUESTION = 200


def flaws(tool: Tool) -> Iterator[str]:
    if not tool.description.strip():
        yield "it has no description, so the router has only its name"
    asked = Counter(fold(one.question) for one in tool.requirements)
    for one in tool.requirements:
        if (stated := annotated_item(one.schema).get("x-unit")) and read_unit(stated) is None:
            yield f"requirement {one.name!r} has an `x-unit` that is not known ({stated!r}); it is ignored"
        if one.type == "object":
            if one.required:
                what, cure = (
                    ("a list of objects", "use a Python tool") if one.many else ("an object", "give it `fields`")
                )
                yield f"requirement {one.name!r} is {what}, which a command can say only as JSON; {cure}"
        elif _says_nothing(one):
            yield f"requirement {one.name!r} has no usable question ({one.question!r}); say what to look for"
        elif len(one.question) > _LONGEST_QUESTION:
            yield f"requirement {one.name!r} has no usable question ({len(one.question)} characters); shorten it"
        elif asked[fold(one.question)] > 1:
            yield f"requirement {one.name!r} shares its question ({one.question!r}) with another; tell them apart"


def unset_variables(tools: Iterable[Tool]) -> list[str]:
    """Those without which some calls are refused."""
    return list(dict.fromkeys(name for tool in tools for name in tool.transport.unset))


def _says_nothing(requirement: Requirement) -> bool:
    """A bare name will do when it is a word, like `city`, or when its type or options say what to look for."""
    said = re.findall(r"[^\W\d_]+", words(requirement.question))
    if requirement.options or requirement.type not in ("text", "integer", "number", "boolean"):
        return False
    if words(requirement.question) == words(requirement.name):
        said = [word for word in said if len(word) > 3 or not word.isascii()]
    return all(map(_VAGUE.fullmatch, said))
