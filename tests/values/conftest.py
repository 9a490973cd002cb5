from collections.abc import Callable
from datetime import datetime

import pytest

from values import Context, Match, find

WEDNESDAY = datetime.fromisoformat("2026-03-18T10:00:00-03:00")


def _brief(match: Match) -> str:
    value = match.problem or f"{match.value}..{match.last}".removesuffix("..None")
    return value + (f" {match.unit}" if match.unit else "") + "?" * match.doubtful + "*" * match.composite


@pytest.fixture
def read_values() -> Callable[..., str]:
    """All that is found, as the tables write it: "first..last", "2 week", "?" if doubtful, "*" if composite."""

    def read(language: str, kind: str, text: str, prefer: str = "nearest") -> str:
        return "; ".join(_brief(match) for match in find(kind, text, Context(language, WEDNESDAY, prefer)))

    return read
