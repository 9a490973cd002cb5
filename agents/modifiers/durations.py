"""An end that is said as a length: "às 15h, por uma hora", "10 dias a partir de 1º de junho"."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.periods import partner
from despachante.tools.tool import Tool
from despachante.values import Match, convert


def complete_by_duration(tool: Tool, slots: Sequence[Slot], command: Command) -> None:
    """Fills a required end from its start and the one length that nothing else took."""
    taken = [one for slot in slots for one in slot.taken if not one.problem]
    for start in (slot for slot in slots if len(slot.taken) == 1 and slot.requirement.type != "month"):
        end = next((slot for slot in slots if slot.requirement is partner(tool, start.requirement)), None)
        if (
            not end
            or any(one.match for one in end.taken)
            or not end.requirement.required
            or not (first := start.taken[0].match)
        ):
            continue
        free = (match for match in command.find("number") if not any(one.overlaps(match) for one in taken))
        lengths = [(match, minutes) for match in free if match.unit and (minutes := _minutes(match))]
        if len(lengths) == 1 and not first.problem:
            [(match, minutes)] = lengths
            with suppress(OverflowError):
                if value := _end(start.requirement.type, first.value, timedelta(minutes=minutes)):
                    # Whether the first day counts is the company's rule, so the user gets to check a date.
                    found = Candidate(value, match.start, match.end, 0.0, doubtful=start.requirement.type == "date")
                    end.taken = [checked(end.requirement, found, command.text)]


def _minutes(match: Match) -> float | None:
    exact = match.unit in ("minute", "hour", "day", "week") and not match.problem and match.value > 0
    return convert(match.value, match.unit, "minute") if exact and match.unit else None


def _end(kind: str, start: str, length: timedelta) -> str | None:
    if kind == "date":
        return None if length.seconds else (date.fromisoformat(start) + timedelta(length.days - 1)).isoformat()
    if kind == "datetime":
        return (datetime.fromisoformat(start) + length).isoformat()
    end = datetime.fromisoformat(f"2000-01-01T{start}") + length
    return end.time().isoformat() if end.date() == date(2000, 1, 1) else None
