"""A command that asks for the other end of what its tool ranks. The models take "least sold" for "most sold"."""

import re

from despachante.agents.filling.sheets import label
from despachante.agents.interpreting.fill import Resolution
from despachante.languages import HINTS
from despachante.tools.tool import words
from despachante.values import fold

SCALES = [
    [re.compile(rf"(?<!\w){end}(?: \w+|\w*)") for end in scale]
    for scale in ((HINTS.highest, HINTS.lowest), (HINTS.newest, HINTS.oldest))
]


def opposites(resolution: Resolution) -> list[str]:
    """The command's words for an end that the tool never speaks of, where it is described by the other."""
    command, tool = resolution.command, resolution.tool
    described = fold(f"{words(tool.name)} {tool.description}")
    found = []
    for own, other in (ends for scale in SCALES for ends in (scale, scale[::-1])):
        if own.search(described) and not own.search(command.folded) and (said := other.search(command.folded)):
            options = (label(option) for one in tool.requirements for option in one.options)
            known = fold(" ".join([described, tool.own_words, *options, *tool.examples]))
            taken = (one for slot in resolution.slots for one in slot.taken)
            if not other.search(known) and not any(one.start <= said.start() < one.end for one in taken):
                found.append(command.text[slice(*said.span())])
    return found
