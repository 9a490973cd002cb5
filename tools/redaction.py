"""Keeping secrets out of what is shown."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "***"


def redact(value: Any, secrets: Iterable[str]) -> Any:
    """Text or JSON with each secret masked, in plain or URL-encoded form."""
    return _redact(value, _forms(secrets))


def conceal(value: Any, secrets: Iterable[str], *, numbers: bool = False) -> Any:
    """A copy with each secret masked where it stands as a word, as one that a user chose may be part of any other."""
    forms = _forms(secrets)
    pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, forms))})(?![A-Za-z0-9])")

    def concealed(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: concealed(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [concealed(inner) for inner in item]
        if isinstance(item, str) and forms:
            return pattern.sub(MASK, item)
        return MASK if numbers and type(item) is int and str(item) in forms else item

    return concealed(value)


def _forms(secrets: Iterable[str]) -> list[str]:
    texts = [secret.encode(errors="replace").decode() for secret in secrets if secret]
    forms = {form for text in texts for form in (text, quote(text, safe=""), quote_plus(text))}
    return sorted(forms, key=len, reverse=True)


def _redact(value: Any, forms: list[str]) -> Any:
    if isinstance(value, dict):
        return {_redact(key, forms): _redact(item, forms) for key, item in value.items()}
    if isinstance(value, list):
        return [_redact(item, forms) for item in value]
    if isinstance(value, str):
        for form in forms:
            value = value.replace(form, MASK)
    return value
