"""One expression that serves two requirements: "last month" is a start and an end, or a month and a year."""

import re
from functools import lru_cache

from despachante.languages import HINTS
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import fold

END, START = re.compile(HINTS.end), re.compile(HINTS.start)


def is_end(requirement: Requirement) -> bool:
    return _is_end(requirement.name, requirement.question)


@lru_cache(1024)  # it is asked for each candidate
def _is_end(name: str, question: str) -> bool:
    name, question = fold(words(name)), fold(question)
    return bool(END.search(name) or (END.search(question) and not START.search(f"{name} {question}")))


def partner(tool: Tool, requirement: Requirement) -> Requirement | None:
    """The end that goes with a start date or time, or the year that goes with a month."""
    at = tool.requirements.index(requirement)
    later, earlier = tool.requirements[at + 1 :], tool.requirements[:at][::-1]
    if requirement.type == "month":
        return next((other for other in later + earlier if other.type == "year" and not other.many), None)
    if requirement.type in ("date", "time", "datetime") and not requirement.many and not is_end(requirement):
        beside = later[:1] + earlier[:1]
        return next((other for other in beside if other.type == requirement.type and is_end(other)), None)
    return None
