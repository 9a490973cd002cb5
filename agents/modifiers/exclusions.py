""" "All the rooms except the kitchen" means the other rooms. What is left out is never taken for the choice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from despachante.agents.calls import Problem
from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.sheets import label, mentions
from despachante.languages import CUES
from despachante.models.inputs.reading import Span
from despachante.values import fold

REACH = 80  # characters that an exclusion can cover


def apply_exclusions(slots: Sequence[Slot], command: Command) -> list[str]:
    """Gives the exclusions that no requirement could honour."""
    cues, unused = CUES[command.language], []
    asking = [slot for slot in slots if re.search(cues.asks_exclusions, slot.requirement.wording)]
    for cue, zone in _exclusions(command):
        taken = [(slot, one) for slot in slots for one in slot.taken]
        quoted = any(slot.requirement.type != "enum" and one.overlaps(cue) for slot, one in taken)
        if quoted or any(slot in asking and one.overlaps(zone) for slot, one in taken):
            continue
        honoured = [_exclude(slot, cue, zone, command) for slot in slots if slot.requirement.type != "boolean"]
        if not any(honoured) and not any(one.overlaps(zone) for _, one in taken):
            unused.append(command.text[min(cue.start, zone.start) : max(cue.end, zone.end)])
    for slot in (slot for slot in slots if slot.requirement.type == "enum" and slot not in asking):
        slot.taken = [replace(one, doubtful=True) if _denied(slot, one, command) else one for one in slot.taken]
    if contrast := re.search(cues.contrast, command.folded):
        for slot in (slot for slot in slots if slot not in asking and slot.requirement.type != "boolean"):
            if slot.taken and all(one.features and one.start >= contrast.end() for one in slot.taken):
                slot.taken = [replace(one, doubtful=True) for one in slot.taken]
    return unused


def _exclusions(command: Command) -> Iterator[tuple[Span, Span]]:
    """Each cue, and the words that it leaves out."""
    cues, text = CUES[command.language], command.folded
    item = rf"(?:(?!(?:{cues.also})\b)[\w'/:-]++ ?){{1,4}}"
    # A comma goes on with the list only if the list is closed by "and".
    listed = rf" ({item}(?:(?:, {item})*\b(?:{cues.also}) {item})*)"
    for cue in regex.finditer(cues.excluding[0], text):
        if zone := regex.match(listed, text, pos=cue.end(), endpos=cue.end() + REACH):
            yield Span(*cue.span(), 0), Span(zone.start(1), zone.start(1) + len(zone[1].rstrip()), 0)
    for cue in regex.finditer(cues.excluding[1], text):
        chain = rf"(?:\w+ ?(?:{cues.also}|,) (?:\w{{1,2}} )?)*\w+ ?$"
        if zone := regex.search(chain, text, pos=max(cue.start() - REACH, 0), endpos=cue.start()):
            yield Span(*cue.span(), 0), Span(*zone.span(), 0)


def _exclude(slot: Slot, cue: Span, zone: Span, command: Command) -> bool:
    requirement, start, end = slot.requirement, min(cue.start, zone.start), max(cue.end, zone.end)
    inside = [one for one in slot.taken if one.overlaps(zone)]
    options = requirement.options if requirement.type == "enum" else ()
    named = [o.value for o in options if any(zone.start <= a < zone.end for a, _ in mentions(o, command))]
    if not inside and not named:
        return False
    out = named or [one.value for one in inside]
    kept = [one for one in slot.taken if one not in inside and one.value not in out]
    rest = [option.value for option in options if option.value not in out]
    if kept and (not options or any(one.features.get("named") for one in kept)):
        # "This week, except Friday" can't be said with the week alone.
        slot.taken = [replace(one, doubtful=one.doubtful or not options) for one in kept]
    elif rest and (requirement.many or len(rest) == 1):
        items = 1 + len(re.findall(rf",|(?:{CUES[command.language].also}) ", _spaced(command, zone)))
        sure = len(named) == items
        slot.taken = [checked(requirement, Candidate(v, start, end, 0, doubtful=not sure), command.text) for v in rest]
    else:
        slot.taken = [Candidate(None, start, end, 0, problem=Problem("excluded", command.text[start:end]))]
    slot.certainty = 1.0  # the reader's doubts were about another reading
    return True


def _spaced(command: Command, zone: Span) -> str:
    """The zone less its words, but for those that join a list."""
    also = CUES[command.language].also
    return regex.sub(rf"\b(?!(?:{also}) )[a-z]+", "", command.folded[zone.start : zone.end])


def _denied(slot: Slot, one: Candidate, command: Command) -> bool:
    """ "Not cancelled" names an option too."""
    leading, trailing = CUES[command.language].denying
    before, after = command.folded[max(one.start - 24, 0) : one.start], command.folded[one.end : one.end + 12]
    own = fold(" ".join(label(o) for o in slot.requirement.options if o.value == one.value))
    denial = re.search(rf"(?:{leading})[ -]$", before) or re.match(trailing, after)
    return bool(denial and one.features.get("named") and not re.search(rf"(?:{leading})\b|{trailing}", own))
