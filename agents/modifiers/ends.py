"""The half of a period that wasn't said apart: "last month" is a start and an end, and "for an hour" gives an end."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import get_args

from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.periods import START, is_end, partner
from despachante.agents.modifiers.bounds import is_open_ended, is_strict
from despachante.languages import HINTS
from despachante.languages.grammar.match import Prefer
from despachante.tools.tool import Requirement, Tool
from despachante.values import Match, convert, fold

DUE = re.compile(HINTS.due)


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


def share_years(slots: Sequence[Slot], command: Command) -> None:
    """ "Ida em 3 de maio de 2023, volta em 9 de maio" comes back in 2023. So does the year pass from end to start."""
    dates = [(slot, one) for slot in slots if slot.requirement.type == "date" for one in slot.taken]
    for slot, one in ((slot, one) for slot, one in dates if slot.partner and one.match):
        closes = is_end(slot.requirement)
        others = [own for other, own in dates if other.requirement.name == slot.partner]
        others = [own for own in others if (own.start < one.start if closes else own.start > one.start)]
        dated = others[-1 if closes else 0].match if others else None
        if not (one.match and dated) or dated.problem or one.problem or dated.value[:4] not in dated.text:
            continue
        then = replace(command, now=datetime.fromisoformat(dated.value).replace(tzinfo=command.now.tzinfo), zones=())
        for again in then.find("date", "future" if closes else "past"):
            same_day = again.start == one.start and not again.problem and again.value[4:] == one.match.value[4:]
            if same_day and again.value != one.match.value:
                moved = replace(one, value=(closes and again.last) or again.value, match=again)
                slot.taken[slot.taken.index(one)] = checked(slot.requirement, moved, command.text)


def complete_periods(tool: Tool, slots: Sequence[Slot], command: Command) -> None:
    """Where the reader gave "last month" to one of a pair, the other gets it too."""
    by_name = {slot.requirement.name: slot for slot in slots}
    for first in (slot for slot in slots if slot.requirement.type != "time"):
        if other := partner(tool, first.requirement):
            second = by_name[other.name]
            for giver, taker in ((first, second), (second, first)):
                if not taker.taken and not _one_sided(giver, taker, command):
                    same = [c for pick in giver.taken for c in taker.candidates if c.match and c.overlaps(pick)]
                    taker.taken = [candidate for candidate in same if _completes(candidate, taker, command)]
                    taker.certainty = giver.certainty if taker.taken else taker.certainty
    for slot in (slot for slot in slots if slot.requirement.type == "datetime"):
        slot.taken = [_whole_day(one, tool, slot.requirement, command) for one in slot.taken]


def _whole_day(said: Candidate, tool: Tool, requirement: Requirement, command: Command) -> Candidate:
    """A day with no hour is all that a deadline needs, or the period of a read. A meeting still lacks its hour."""
    if not (match := said.match) or said.problem or command.find("time") or is_strict(said, command):
        return said
    ends = is_end(requirement)
    starts = not ends and bool(START.search(requirement.wording) or partner(tool, requirement))
    is_due = tool.effect == "write" and not starts and bool(DUE.search(requirement.wording))
    days = (one for prefer in get_args(Prefer) for one in command.find("date", prefer))
    day = next((one for one in days if (one.start, one.value) == (match.start, match.value[:10])), None)
    if not day or not (is_due or (tool.effect == "read" and (starts or ends))):
        return said
    value = match.value if starts else match.last or match.value.replace("T00:00:00", "T23:59:59")
    doubtful = day.doubtful or (is_due and day.last is not None)  # "next week" is no one day to be due on
    return checked(requirement, replace(said, value=value, doubtful=doubtful), command.text)


def _completes(candidate: Candidate, taker: Slot, command: Command) -> bool:
    assert candidate.match
    if taker.requirement.type in ("month", "year") or candidate.match.last is not None:
        return True
    # "Yesterday's sales" is a whole period; a day to come is more often only its start.
    past = str(candidate.match.value)[:10] <= command.now.date().isoformat()
    return past and taker.requirement.required and candidate.score > 0 and not _since(candidate, command)


def _since(candidate: Candidate, command: Command) -> bool:
    return bool(START.search(" ".join(fold(command.text[: candidate.start]).split()[-3:])))


def _one_sided(giver: Slot, taker: Slot, command: Command) -> bool:
    """ "Until March" says nothing of a start."""
    if giver.requirement.type in ("month", "year"):
        return False
    return any(is_open_ended(one, command) for one in giver.taken) and not (
        is_end(taker.requirement) and taker.requirement.required
    )
