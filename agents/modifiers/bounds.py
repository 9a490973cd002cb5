""" "Before 5 pm" is an upper bound, and "more than 100" a lower one, whichever requirement the reader preferred."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.periods import START, is_end
from despachante.languages import CUES, HINTS
from despachante.tools.tool import Requirement, words
from despachante.values import CALENDAR, MOMENTS, NUMBERS, fold

Side = Literal["lower", "upper"]
PLAUSIBLE = -2.0  # log-odds
LEAST, MOST = re.compile(HINTS.least), re.compile(HINTS.most)


def respect_bounds(slots: Sequence[Slot], command: Command) -> None:
    bounded = [slot for slot in slots if any(slot.requirement.type in own for own in (MOMENTS, CALENDAR, NUMBERS))]
    said = [(slot, one) for slot in bounded if len(slot.taken) <= 2 for one in slot.taken if one.match]
    stated = [(slot, one, cue) for slot, one in said if (cue := _cue(one, command))]
    misplaced = [(slot, one, side) for slot, one, (side, _) in stated if side_of(slot.requirement) not in (None, side)]
    for slot, one, _ in misplaced:
        slot.taken.remove(one)
    for slot, one, side in misplaced:
        _move(slot, one, side, bounded)
    for slot in (slot for slot in bounded if not slot.taken and side_of(slot.requirement)):
        _take_stated(slot, slots, command)
    for slot in (slot for slot in bounded if len(slot.taken) == 1):
        [one], kind = slot.taken, slot.requirement.type
        if not (cue := _cue(one, command)):
            continue
        if side_of(slot.requirement) != cue[0]:
            # "Before Friday" is not Friday, and "since October" is not one month.
            if cue[1] or (kind in CALENDAR and kind not in MOMENTS and not _has_both_ends(slot)):
                slot.taken = [replace(one, doubtful=True)]
        elif cue[1] and kind == "integer" and not slot.requirement.unit:
            slot.taken = [replace(one, doubtful=True)]  # "more than 2 rooms" may be a minimum of 3
        elif cue[1] and kind in MOMENTS:
            slot.taken = [_beyond(slot.requirement, one, cue[0], command)]


def _has_both_ends(slot: Slot) -> bool:
    """Whether the command gives a second value of the kind, as the other end of a range."""
    return len({one.start for one in slot.candidates if one.match}) > 1


def side_of(requirement: Requirement) -> Side | None:
    for text in (fold(words(requirement.name)), fold(requirement.question)):
        if bool(LEAST.search(text)) != bool(MOST.search(text)):
            return "lower" if LEAST.search(text) else "upper"
    if requirement.type in NUMBERS:
        return None  # an initial balance is no bound
    if is_end(requirement):
        return "upper"
    return "lower" if START.search(requirement.wording) else None


def _cue(candidate: Candidate, command: Command) -> tuple[Side, bool] | None:
    """The side that the words around a value give it, and whether they leave the value itself out."""
    cues, after = CUES[command.language], command.folded[candidate.end : candidate.end + 24]
    before = command.folded[max(candidate.start - 48, 0) : candidate.start]
    sides: dict[Side, tuple[str, str]] = {"lower": cues.lower, "upper": cues.upper}
    # One word may say what a bare number is: "older than build 77".
    bare = isinstance(candidate.value, int) and not (candidate.match and candidate.match.unit)
    label = r"(?:[a-z]{4,} )?" if bare else ""
    for side, (leading, trailing) in sides.items():
        if cue := re.search(rf"(?:(?P<reversed>{cues.reversing}) )?(?:{leading}) {label}(?:r?\$ ?)?$", before):
            if cue["reversed"]:
                return "lower" if side == "upper" else "upper", False
        elif not (cue := re.match(rf" ?(?:{trailing})", after)):
            continue
        return side, bool(re.search(cues.strict, cue[0]))
    return None


def _move(slot: Slot, one: Candidate, side: Side, slots: Sequence[Slot]) -> None:
    """To the nearest free requirement of the right side; with none, it stays as a doubt."""
    kin = [other for other in slots if other.requirement.type == slot.requirement.type]
    if any(side_of(other.requirement) == side and any(map(one.overlaps, other.taken)) for other in kin):
        return  # the reader gave it to both
    kin = [other for other in kin if not other.taken]
    for other in sorted(kin, key=lambda other: abs(slots.index(other) - slots.index(slot))):
        same = [own for own in other.candidates if own.match and own.overlaps(one)]
        if same and side_of(other.requirement) == side:
            other.taken = same[:1]
            return
    slot.taken = slot.taken or [replace(one, doubtful=True)]


def _take_stated(slot: Slot, slots: Sequence[Slot], command: Command) -> None:
    """A reader that can't tell the minimum from the maximum may give the value to neither."""
    used = [one for other in slots for one in other.taken]
    for one in slot.candidates[:1]:
        cue = _cue(one, command) if one.match and one.score > PLAUSIBLE else None
        if cue and cue[0] == side_of(slot.requirement) and not any(map(one.overlaps, used)):
            slot.taken = [one]


def _beyond(requirement: Requirement, one: Candidate, side: Side, command: Command) -> Candidate:
    """ "After March" starts in April."""
    if not one.match or one.match.last is None or one.problem:
        return one
    if requirement.type != "date" or not "0002" < one.match.value < "9999":
        return replace(one, doubtful=True)
    edge, step = (one.match.last, 1) if side == "lower" else (one.match.value, -1)
    day = date.fromisoformat(edge) + timedelta(step)
    return checked(requirement, replace(one, value=day.isoformat(), match=None), command.text)


def is_open_ended(candidate: Candidate, command: Command) -> bool:
    """ "Until March" says nothing of a start, nor "since March" of an end."""
    deadline = re.search(rf"\b{HINTS.deadline} $", command.folded[: candidate.start])
    return bool(deadline or _cue(candidate, command))


def is_strict(candidate: Candidate, command: Command) -> bool:
    """ "Before Friday" leaves Friday out."""
    return bool((cue := _cue(candidate, command)) and cue[1])
