"""Keeping secrets out of what is shown."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "***"


def redact(value: Any, secrets: Iterable[str]) -> Any:
    """Text or JSON with each secret masked, in plain or URL-encoded form."""
    forms = {form for secret in secrets if secret for form in (secret, quote(secret, safe=""), quote_plus(secret))}
    return _redact(value, sorted(forms, key=len, reverse=True))


def _redact(value: Any, forms: list[str]) -> Any:
    if isinstance(value, dict):
        return {_redact(key, forms): _redact(item, forms) for key, item in value.items()}
    if isinstance(value, list):
        return [_redact(item, forms) for item in value]
    if isinstance(value, str):
        for form in forms:
            value = value.replace(form, MASK)
    return value
