"""Keeping secrets and CPFs out of what is shown or kept."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, quote_plus

from stdnum.br import cpf

MASK = "***"
_CPF = re.compile(
    r"(?P<label>cpf\W{0,4}(?:[^\W\d]{1,6}\W{1,3}){0,2})\d(?:[-./ ]?\d){7,12}"
    r"|(?<!\d)(?:(?P<dotted>\d{3}\.\d{3}\.\d{3}[-./]\d\d)|\d{3}[-. ]?\d{3}[-. ]?\d{3}[-./ ]?\d\d)(?!\d)",
    re.IGNORECASE,
)


def map_json(change: Callable[[Any], Any], value: Any, *, keys: bool = False) -> Any:
    """A copy with each single value changed and, if asked, each key."""
    if isinstance(value, dict):
        return {change(key) if keys else key: map_json(change, item, keys=keys) for key, item in value.items()}
    return [map_json(change, item, keys=keys) for item in value] if isinstance(value, list) else change(value)


def redact(value: Any, secrets: Iterable[str]) -> Any:
    """Text or JSON with each secret masked, in plain or URL-encoded form."""
    forms = _forms(secrets)

    def redacted(item: Any) -> Any:
        for form in forms if isinstance(item, str) else ():
            item = item.replace(form, MASK)
        return item

    return map_json(redacted, value, keys=True)


def conceal(value: Any, secrets: Iterable[str], *, numbers: bool = False) -> Any:
    """A copy with each secret masked where it stands as a word, as one that a user chose may be part of any other."""
    forms = _forms(secrets)
    pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, forms))})(?![A-Za-z0-9])")

    def concealed(item: Any) -> Any:
        if isinstance(item, str) and forms:
            return pattern.sub(MASK, item)
        return MASK if numbers and type(item) is int and str(item) in forms else item

    return map_json(concealed, value)


def mask_cpfs(text: str) -> str:
    """A mistyped CPF is masked too, where it is named or dotted as one. Other numbers of 11 digits stay."""

    def masked(found: re.Match[str]) -> str:
        if found["label"]:
            return found["label"] + MASK
        return MASK if found["dotted"] or cpf.is_valid(re.sub(r"\D", "", found[0])) else found[0]

    return _CPF.sub(masked, text)


def _forms(secrets: Iterable[str]) -> list[str]:
    texts = [secret.encode(errors="replace").decode() for secret in secrets if secret]
    forms = {form for text in texts for form in (text, quote(text, safe=""), quote_plus(text))}
    return sorted(forms, key=len, reverse=True)
