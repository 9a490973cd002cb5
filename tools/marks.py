"""An example whose values are marked as the corpus marks them: `cancele o pedido [81](id)`."""

import re
from collections.abc import Collection

from despachante.tools.tool import Mark

MARK = re.compile(r"\[([^\[\]]+)\]\(([^()]+)\)")


def unmarked(example: str, requirements: Collection[str]) -> tuple[str, tuple[Mark, ...]]:
    """The plain command, and its marks. Brackets that name no requirement are part of the command."""
    plain, at = "", 0
    marks: list[Mark] = []
    for found in MARK.finditer(example):
        answers = [label.strip().partition("=") for label in found[2].split(",")]
        if all(name in requirements for name, _, _ in answers):
            plain += example[at : found.start()]
            marks += [Mark(len(plain), len(plain) + len(found[1]), name, option or None) for name, _, option in answers]
            plain, at = plain + found[1], found.end()
    return plain + example[at:], tuple(marks)
