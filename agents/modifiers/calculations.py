"""A calculation in a command is computed, unless it is the tool's own job."""

import re
from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, span_candidates
from despachante.languages import CUES, LANGUAGES, in_any
from despachante.models.inputs.reading import Span
from despachante.tools.tool import Tool, words
from despachante.values import NUMBERS, convert, fold

RELATIVE = in_any(CUES, lambda cues: cues.relative)


def compute_composites(tool: Tool, slots: Sequence[Slot], command: Command) -> None:
    numeric = [slot for slot in slots if slot.requirement.type in NUMBERS]
    described = fold(f"{words(tool.name)} {tool.description}")
    for slot in numeric:
        slot.taken = [_operand(slot, one, described, command) for one in slot.taken]
    if any(slot.requirement.required and not slot.taken for slot in numeric):
        return  # the other operand may be what is missing
    for slot in (s for s in numeric if not s.requirement.many and s.requirement.unit not in ("percent", "fraction")):
        others = [one for other in slots if other is not slot for one in other.taken]
        for whole in (one for one in slot.candidates if one.match and one.match.composite and not one.problem):
            parts = [one for one in slot.taken if one.overlaps(whole) and one is not whole]
            if parts and not any(map(whole.overlaps, others)):
                # A requirement that took only the 10 of "10% of 200" may be after the percentage.
                rate = all(one.match and one.match.unit == "percent" for one in parts)
                rest = [one for one in slot.taken if not one.overlaps(whole)]
                slot.taken = sorted([*rest, replace(whole, doubtful=whole.doubtful or rate)], key=lambda c: c.start)


def add_up_measures(slots: Sequence[Slot], command: Command) -> None:
    """ "2 kg and 300 g" is one weight. Both parts are in the requirement's unit by now."""
    for slot in (s for s in slots if s.requirement.unit and not s.requirement.many and len(s.taken) == 2):
        big, small = slot.taken
        gap = command.folded[big.end : small.start]
        units = [one.match.unit for one in slot.taken if one.match and one.match.unit and not one.problem]
        joined = re.fullmatch(rf" ?[^\W\d]+ (?:(?:{CUES[command.language].also}) )?", gap)
        if joined and len(units) == 2 and (convert(1, units[0], units[1]) or 0) > 1 and not isinstance(big.value, str):
            whole = replace(big, value=round(big.value + small.value, 12), end=small.end)
            slot.taken = [checked(slot.requirement, whole, command.text)]


def doubt_relative_amounts(tool: Tool, slots: Sequence[Slot], command: Command) -> None:
    """ "Raise the price by 2" is no price of 2, unless the tool itself raises."""
    cues = CUES[command.language]
    asked = (f"{words(one.name)} {one.question}" for one in tool.requirements)
    if not re.search(cues.relative, command.folded) or re.search(
        RELATIVE, fold(" ".join([words(tool.name), tool.description, *asked]))
    ):
        return
    for slot in (slot for slot in slots if slot.requirement.type in NUMBERS and len(slot.taken) == 1):
        [one], requirement = slot.taken, slot.requirement
        if requirement.unit or requirement.type != "integer" or (one.match and one.match.unit):  # not an id
            before, after = command.folded[max(one.start - 32, 0) : one.start], command.folded[one.end :]
            if not re.search(rf"(?:{cues.absolute[0]}) (?:r?\$ ?)?$", before) and not re.match(cues.absolute[1], after):
                slot.taken = [replace(one, doubtful=True)]


def _operand(slot: Slot, taken: Candidate, described: str, command: Command) -> Candidate:
    """A tool that doubles wants the 40 of "double 40"."""
    said = command.folded[taken.start : taken.end]
    for word in LANGUAGES[command.language].numbers.multiples:
        whole_word = rf"(?<!\w){re.escape(word)}"
        if (found := re.search(whole_word, said)) and re.search(whole_word, described):
            start, end = taken.start + found.start(), taken.start + found.end()
            bare = replace(command, text=command.text[:start] + " " * (end - start) + command.text[end:])
            operands = span_candidates(slot.requirement, [Span(taken.start, taken.end, taken.score)], bare)
            if operands and operands[0].overlaps(taken):
                return replace(operands[0], start=taken.start, end=taken.end)
    return taken
