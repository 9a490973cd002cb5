"""What the user has changed on a card. It is kept only here: the widgets show it, and every sending reads it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from despachante.frontend.state.client import Json

Place = tuple[int, str]  # the call's position, and the requirement's name


@dataclass(frozen=True)
class Unread:
    """Text that is no value of its field."""

    text: str


@dataclass
class Draft:
    # An entry stays even when it is back to what the card had, as the service may have been sent the other value.
    entries: dict[Place, Any] = field(default_factory=dict)
    revision: int = 0

    def put(self, place: Place, value: Any) -> None:
        self.entries[place] = value
        self.revision += 1

    @property
    def readable(self) -> bool:
        return not any(map(_is_unread, self.entries.values()))

    def edits(self, but: Place | None = None) -> tuple[Json, ...]:
        """What can be read, as bodies for /v1/commands."""
        changes: dict[int, Json] = defaultdict(dict)
        for (at, name), value in self.entries.items():
            if (at, name) != but and not _is_unread(value):
                kept = [item for item in value if item != {}] if isinstance(value, list) else value
                changes[at][name] = None if kept == [] else kept
        return tuple({"call": at, "arguments": arguments} for at, arguments in changes.items())

    def carried(self, before: list[Json], after: list[Json]) -> "Draft":
        """For the next card of the same calls: what could not be sent, unless a message has since given that value."""
        if [call["name"] for call in before] != [call["name"] for call in after]:
            return Draft()
        unsent = ((at, name, value) for (at, name), value in self.entries.items() if _is_unread(value))
        return Draft(
            {(at, name): v for at, name, v in unsent if before[at]["values"].get(name) == after[at]["values"].get(name)}
        )


def _is_unread(value: Any) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, Unread) or any(map(_is_unread, inner))
