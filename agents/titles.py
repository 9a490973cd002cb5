"""What people are shown in place of a tool's or a requirement's name."""

import re

from despachante.tools.tool import Requirement, Tool, words

LONGEST = 60  # characters


def title(tool: Tool) -> str:
    """The catalog's title, else the description's first clause if that is short, else the name in words."""
    clause = re.split(r"[.:;]\s|\s\(|\n", tool.description.strip(), maxsplit=1)[0].rstrip(".")
    return getattr(tool, "title", "") or _capital(clause if 0 < len(clause) <= LONGEST else words(tool.name))


def label(requirement: Requirement) -> str:
    question = requirement.question.strip().rstrip(".:")
    if question == requirement.name or not 0 < len(question) <= LONGEST:
        question = words(requirement.name)
    return getattr(requirement, "label", "") or _capital(question)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
