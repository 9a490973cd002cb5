"""Keeps personal data and credentials out of logs."""

import re

from despachante.store.keys import PREFIX
from despachante.tools.redaction import MASK, mask_cpfs

# A query goes whole: it may hold a command, and no log line knows which of its words are sensitive.
_QUERY = re.compile(r"(?<=\S\?)[^\s=]*=\S*")
_CREDENTIAL = re.compile(rf"{PREFIX}\w+|\beyJ[\w-]+\.[\w.-]+")


def mask(text: str) -> str:
    """The text without query strings, API keys, JWTs and CPFs."""
    return mask_cpfs(_CREDENTIAL.sub(MASK, _QUERY.sub(MASK, text)))
