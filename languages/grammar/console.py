"""What the console reads and says, beside the agent's messages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConsoleWords:
    locale: str  # as `--locale` offers it
    farewells: tuple[str, ...]  # each ends a conversation, whatever its language
    tool_count: tuple[str, str]  # for one, and for any other number
