"""The word before a value says whose it is: "RG 1234567" is the RG, and "na mesa 14" is no number of guests."""

import re
from collections import Counter
from collections.abc import Sequence

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.corrections import is_taken_back
from despachante.agents.filling.weighing import AN_IDENTIFIER, stems
from despachante.agents.modifiers.items import QUANTITY
from despachante.languages import CUES, HINTS
from despachante.tools.tool import Requirement, words
from despachante.values import NUMBERS, fold

PLAUSIBLE = -3.0  # log-odds that a value needs to be taken from another requirement
GENERIC = re.compile(f"{HINTS.identifier}|{HINTS.generic_name}|{HINTS.function_word}")
CODE = re.compile(r"(?=[\w./-]*\d)[0-9A-Za-z](?:[0-9A-Za-z./-]*[0-9A-Za-z])?(?![0-9A-Za-z]|[,:]\d)")


def drop_numberings(slots: Sequence[Slot], command: Command) -> None:
    before, after = CUES[command.language].numbering
    for slot in (s for s in slots if s.requirement.type == "integer" and QUANTITY.search(s.requirement.wording)):
        kept = []
        for one in slot.candidates:
            named = re.compile(rf"(?:{before})$").search(command.folded, max(one.start - 40, 0), one.start)
            noun = command.text[slice(*named.span("noun"))] if named else ""
            other = noun == noun.lower() and not stems(noun) & stems(slot.requirement.wording)
            kept += [] if named and other and re.match(after, command.folded[one.end :]) else [one]
        slot.candidates = kept


def follow_labels(slots: Sequence[Slot], command: Command) -> None:
    """For a number or a code that stands right after its requirement's whole name."""
    own = {slot: _labels(slot.requirement) for slot in slots}
    times = Counter(label for labels in own.values() for label in labels)
    kinds = {"text", *NUMBERS}
    for slot in (s for s in slots if s.requirement.type in kinds and not s.requirement.many):
        for label in (label for label in own[slot] if times[label] == 1 and label in command.folded):
            stated = _after(rf"{re.escape(label)} ?= ?", slot, command)
            is_id = AN_IDENTIFIER.search(slot.requirement.wording)
            if not stated and not slot.taken and len(label) > 1 and (is_id or slot.requirement.type == "text"):
                stated = _after(rf"{re.escape(label)}(?: ?[:#] ?| n[o°.]+ ?| )", slot, command)
                used = [pick for other in slots if other.requirement.type not in CHOICES for pick in other.taken]
                unused = [one for one in stated if is_id and not any(map(one.overlaps, used))]
                stated = [one for one in stated[:1] if one.score > PLAUSIBLE or one in unused]
            for other in (other for other in slots if stated and other.requirement.type not in CHOICES):
                other.taken = [one for one in other.taken if not any(map(one.overlaps, stated))]
            slot.taken = stated or slot.taken


def _labels(requirement: Requirement) -> set[str]:
    """ "Número do RG" is said "RG"."""
    names = (fold(one).split() for one in (words(requirement.name.rpartition(".")[2]), requirement.label))
    return {" ".join(word for word in name if not GENERIC.fullmatch(word)) for name in names} - {""}


def _after(label: str, slot: Slot, command: Command) -> list[Candidate]:
    found = []
    for at in (one.end() for one in re.finditer(rf"(?<!\w){label}", command.folded)):
        here = [one for one in slot.candidates if one.start == at]
        if any(map(is_taken_back, here)):
            continue
        if slot.requirement.type != "text":
            found += [one for one in here if one.match][:1]
        elif code := CODE.match(command.text, at):
            said = Candidate(code[0], *code.span(), 0)
            found.append(checked(slot.requirement, Candidate(code[0], *code.span(), slot.mass(said)), command.text))
    return [one for one in found if not one.problem]
