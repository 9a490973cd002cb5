"""A programmer's names as words. It imports no library, as the machine that runs a training bundle has few."""

import re
from functools import lru_cache


@lru_cache(2048)
def words(identifier: str) -> str:
    """`getUser_byID` as `get user by id`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", identifier)
    return " ".join(re.split(r"[\s_.]+", spaced)).strip().lower()
