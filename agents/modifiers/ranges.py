""" "From January to April", for a requirement that takes one month at a time, is four months and not two."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from despachante.agents.calls import Problem
from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.periods import is_end, partner
from despachante.agents.filling.weighing import AN_IDENTIFIER
from despachante.languages import CUES
from despachante.tools.tool import Requirement, Tool
from despachante.values import CALENDAR, NUMBERS

MOST_STEPS = 31
Taken = dict[str, list[Candidate]]


def bind_ranges(slots: Sequence[Slot], command: Command) -> None:
    """A range that opens with a period's start closes with that period's end, whichever end the reader preferred."""
    by_name = {slot.requirement.name: slot for slot in slots}
    for start in (slot for slot in slots if slot.partner and slot.taken and not is_end(slot.requirement)):
        end, first = by_name[start.partner or ""], start.taken[0]
        ends = (one for one in end.candidates if one.match and _gap(start.requirement, first, one, command) is not None)
        if not end.taken and (last := next(ends, None)):
            for other in (slot for slot in slots if slot.requirement.type == end.requirement.type):
                other.taken = [one for one in other.taken if not one.overlaps(last)]
            end.taken, end.certainty = [last], start.certainty


def take_other_ends(slots: Sequence[Slot], command: Command) -> None:
    """Where the reader gave a requirement one end of a range of dates or ids, and the other end to nothing."""
    for slot in (slot for slot in slots if _is_countable(slot.requirement) and len(slot.taken) == 1):
        used = [one for other in slots if other.requirement.type == slot.requirement.type for one in other.taken]
        for other in (one for one in slot.candidates if one.match and not any(map(one.overlaps, used))):
            first, last = sorted((slot.taken[0], other), key=lambda one: one.start)
            gap = _gap(slot.requirement, first, last, command)
            if gap is not None and not re.fullmatch(CUES[command.language].becomes, gap):
                slot.taken = [first, last]
                break


def _is_countable(requirement: Requirement) -> bool:
    is_id = requirement.type == "integer" and bool(AN_IDENTIFIER.search(requirement.wording))
    return is_id or requirement.type in CALENDAR


def drop_old_values(slots: Sequence[Slot], command: Command) -> None:
    """ "De 16/03 para 23/03" is one change, to the 23rd, and not two calls."""
    changes_to = CUES[command.language].changes_to
    for slot in (slot for slot in slots if slot.taken and slot.taken[0].match and not slot.requirement.many):
        old, others = slot.taken[0], [one for other in slots if other is not slot for one in other.taken]
        for new in (one for one in slot.candidates if one.match and not any(map(one.overlaps, others))):
            gap = command.folded[old.end : new.start].strip()
            # In "pay 200 to 4471", the second number is no new amount.
            is_change = new in slot.taken or slot.requirement.type not in NUMBERS
            if is_change and len(slot.taken) <= 2 and re.fullmatch(changes_to, gap):
                slot.taken = [new if new in slot.taken else replace(new, doubtful=True)]
    codes = [one for s in slots for one in s.taken if s.requirement.secret or re.search(r"\d", str(one.value))]
    for new in codes:
        for slot in (slot for slot in slots if slot.requirement.type == "text" and not slot.requirement.secret):
            slot.taken = [_less_old_code(slot.requirement, one, new, command) for one in slot.taken]


def _less_old_code(requirement: Requirement, said: Candidate, new: Candidate, command: Command) -> Candidate:
    """In "the password of joao from Old123 to New456", a name that ran on would show the old password."""
    cues, gap = CUES[command.language], command.folded[said.end : new.start].strip()
    old = re.search(rf" (?:{cues.changes_from}) \S*[^a-z\s'-]\S*$", command.folded[said.start : said.end])
    if not old or not re.fullmatch(f"{cues.changes_to}|{cues.becomes}", gap):
        return said
    end = said.start + old.start()
    return checked(
        requirement, replace(said, value=command.text[said.start : end], end=end, problem=None), command.text
    )


def fill_ranges(tool: Tool, calls: Sequence[Taken], command: Command) -> list[Taken]:
    """The calls, and the lists in them, with what lies between the ends of each range."""
    lists = [one for one in tool.requirements if one.many]
    calls = [c | {r.name: _fill_list(r, c[r.name], command) for r in lists if r.name in c} for c in calls]
    singles = sorted((one for one in tool.requirements if not one.many), key=lambda one: one.type != "month")
    filled = list(calls[:1])
    for first, last in pairwise(calls):
        ends = ((one, first[one.name][0], last[one.name][0]) for one in singles if one.name in first.keys() & last)
        ranged = next((one for one, a, b in ends if _gap(one, a, b, command) is not None), None)
        filled[-1:] = _fill_calls(tool, ranged, filled[-1], last, command) if ranged else [filled[-1], last]
    return filled


def _gap(requirement: Requirement, first: Candidate, last: Candidate, command: Command) -> str | None:
    """The words between two values, if they make a range of them."""
    cues, start, end, opening = CUES[command.language], first.end, last.start, first.start
    if first.problem or last.problem or not 0 <= end - start < 40:
        return None
    if requirement.type in ("month", "year"):  # each is part of a date: "November 2022 to February 2023"
        for whole in command.find("date"):
            if first.overlaps(whole) and not last.overlaps(whole):
                opening, start = whole.start, whole.end
            elif last.overlaps(whole) and not first.overlaps(whole):
                end = whole.start
    gap, before = command.folded[start:end].strip(), command.folded[max(opening - 32, 0) : opening]
    if label := re.search(r"([^\W\d]+) $", before):
        gap = gap.removesuffix(f" {label[1]}")  # "from table 4 to table 7"
    between = re.search(rf"(?:{cues.between}) $", before)
    is_range = re.fullmatch(cues.through, gap) or (between and re.fullmatch(rf"(?:{cues.also})(?: \w{{1,3}})?", gap))
    return gap if is_range else None


def _fill_list(requirement: Requirement, items: list[Candidate], command: Command) -> list[Candidate]:
    filled = items[:1]
    for first, last in pairwise(items):
        is_range = _gap(requirement, first, last, command) is not None and requirement.schema.get("maxItems") != 2
        countable = requirement.type in (*CALENDAR, "enum")  # two numbers may well be the list that is wanted
        if is_range and countable:
            filled[-1:] = _steps(requirement, first, last, command)
        else:
            filled.append(replace(last, doubtful=last.doubtful or is_range))
    return filled


def _fill_calls(tool: Tool, requirement: Requirement, first: Taken, last: Taken, command: Command) -> list[Taken]:
    name = requirement.name
    year = partner(tool, requirement) if requirement.type == "month" else None
    years = [call[year.name][0] for call in (first, last) if year and year.name in call]
    stated = [one.match.value for one in years if one.match and not one.problem]
    apart = stated[1] - stated[0] if len(stated) == 2 else 0
    steps = _steps(requirement, first[name][0], last[name][0], command, apart)
    calls = [first | {name: [step]} for step in steps[:-1]] + [last | {name: steps[-1:]}]
    if year and len(stated) == 2 and len(steps) > 1:
        current = stated[1]
        for at in range(len(steps) - 1, 0, -1):  # "November to February 2023" starts in 2022
            current -= _plain(steps[at]) == 1
            calls[at - 1][year.name] = [checked(year, replace(years[0], value=current), command.text)]
    return calls


def _steps(
    requirement: Requirement, first: Candidate, last: Candidate, command: Command, years: int = 0
) -> list[Candidate]:
    """Every value from the first to the last. Only the calendar's are sure: "2 to 3 people" is a guess at one."""
    values = _values(requirement, _plain(first), _plain(last), years)
    said = replace(first, end=last.end, doubtful=first.doubtful or last.doubtful or requirement.type not in CALENDAR)
    if len(values) < 2:
        return [replace(first, doubtful=True), replace(last, doubtful=True)]
    if len(values) > MOST_STEPS:
        return [replace(said, problem=Problem("range", command.text[first.start : last.end], MOST_STEPS))]
    steps = (replace(said, value=v, match=said.match and replace(said.match, value=v, last=None)) for v in values)
    return [checked(requirement, step, command.text) for step in steps]


def _values(requirement: Requirement, first: Any, last: Any, years: int) -> list[Any]:
    """At most one more than the limit; none where the values can't be counted."""
    if requirement.type == "date":
        days = (date.fromisoformat(last) - date.fromisoformat(first)).days
        return [(date.fromisoformat(first) + timedelta(n)).isoformat() for n in range(min(days, MOST_STEPS) + 1)]
    if requirement.type == "month":
        count = last - first + 12 * years if years else (last - first) % 12
        return [(first + n - 1) % 12 + 1 for n in range(min(count, MOST_STEPS) + 1)]
    if requirement.type == "enum":
        options = [option.value for option in requirement.options]
        return options[options.index(first) : options.index(last) + 1] if first in options and last in options else []
    if requirement.type in ("year", "integer", "text") and re.fullmatch(r"\d{1,18} \d{1,18}", f"{first} {last}"):
        numbers = range(int(first), int(last) + 1)[: MOST_STEPS + 1]
        return [str(n).zfill(len(first)) for n in numbers] if isinstance(first, str) else list(numbers)
    return []


def _plain(candidate: Candidate) -> Any:
    """The value before the schema's spelling."""
    return candidate.match.value if candidate.match else candidate.value
