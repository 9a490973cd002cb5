"""Masks CPFs in text that is kept."""

import re

from stdnum.br import cpf

from despachante.tools.redaction import MASK

_SHAPE = re.compile(
    r"(?P<label>cpf\W{0,4}(?:[^\W\d]{1,6}\W{1,3}){0,2})\d(?:[-./ ]?\d){7,12}"
    r"|(?<!\d)(?:(?P<dotted>\d{3}\.\d{3}\.\d{3}[-./]\d\d)|\d{3}[-. ]?\d{3}[-. ]?\d{3}[-./ ]?\d\d)(?!\d)",
    re.IGNORECASE,
)


def mask_cpfs(text: str) -> str:
    """A mistyped CPF is masked too, where it is named or dotted as one. Other numbers of 11 digits stay."""

    def masked(found: re.Match[str]) -> str:
        if found["label"]:
            return found["label"] + MASK
        return MASK if found["dotted"] or cpf.is_valid(re.sub(r"\D", "", found[0])) else found[0]

    return _SHAPE.sub(masked, text)
