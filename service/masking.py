"""Keeps personal data and credentials out of logs."""

import logging
import re

from agents.cpfs import mask_cpfs
from store.keys import PREFIX
from tools.redaction import MASK

# A query goes whole: it may hold a command, and no log line knows which of its words are sensitive.
_QUERY = re.compile(r"(?<=\S\?)[^\s=]*=\S*")
_CREDENTIAL = re.compile(rf"{PREFIX}\w+|\beyJ[\w-]+\.[\w.-]+")


def mask(text: str) -> str:
    """The text without query strings, API keys, JWTs and CPFs."""
    return mask_cpfs(_CREDENTIAL.sub(MASK, _QUERY.sub(MASK, text)))


def mask_access_log() -> None:
    logging.getLogger("uvicorn.access").addFilter(_mask_arguments)


def _mask_arguments(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):  # one by one, as uvicorn's formatter takes them apart
        record.args = tuple(mask(one) if isinstance(one, str) else one for one in record.args)
    return True
