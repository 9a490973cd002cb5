"""From the reader's answers for one tool to that tool's calls."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from despachante.agents.calibration import Calibration
from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.filling.alternatives import alternatives
from despachante.agents.filling.assignment import CHOICES, Slot, assign
from despachante.agents.filling.building import build_call
from despachante.agents.filling.candidates import span_candidates
from despachante.agents.filling.choices import choice_candidates
from despachante.agents.filling.corrections import corrected
from despachante.agents.filling.further import take_further
from despachante.agents.filling.passages import clear_gaps, keep_quotes_whole, place_passages, quotes
from despachante.agents.filling.periods import partner
from despachante.agents.filling.weighing import weigh_slots
from despachante.agents.interpreting.models import Answers, Models
from despachante.agents.modifiers.bounds import respect_bounds
from despachante.agents.modifiers.calculations import add_up_measures, compute_composites, doubt_relative_amounts
from despachante.agents.modifiers.edges import mend_edges
from despachante.agents.modifiers.ends import complete_by_duration, complete_periods, share_years
from despachante.agents.modifiers.exclusions import apply_exclusions
from despachante.agents.modifiers.items import folded_up, unfolded
from despachante.agents.modifiers.labels import drop_numberings, follow_labels
from despachante.agents.modifiers.parallels import (
    deal_numbers,
    drop_asides,
    drop_needless_all,
    grouped,
    take_all_options,
    take_echoes,
)
from despachante.agents.modifiers.ranges import bind_ranges, drop_old_values, fill_ranges, take_other_ends
from despachante.agents.modifiers.strays import offer_named_options, offer_strays
from despachante.models.inputs.reading import Reading
from despachante.models.work import give_way
from despachante.tools.tool import Tool

SOLE_VALUE = 20.0  # log-odds towards an answer


@dataclass
class Resolution:
    tool: Tool
    command: Command
    reading: Reading
    slots: list[Slot]
    calls: list[Call]
    ignored: list[str]  # exclusions and free text that no requirement could honour


def resolve(models: Models, command: Command, tool: Tool, leanings: Mapping[str, float] | None = None) -> Resolution:
    """`leanings` replaces the usual lean towards an answer, for the requirements that it names."""
    answers = models.read(command, unfolded(tool, command))
    slots, ignored = _filled(answers, models.calibration, leanings or {})
    slots = folded_up(tool, slots, command)
    calls: list[Call] = []
    for call in (build_call(tool, taken, command) for taken in fill_ranges(tool, grouped(slots, command), command)):
        if all((call.values, call.problems) != (other.values, other.problems) for other in calls):
            calls.append(call)
    if len(calls) == 1:
        calls[0].alternatives = alternatives(slots, command)
    quoted = {at for one in quotes(command.text) for at in range(one.start, one.end + 1)}
    breaks = {at: logit for at, logit in answers.reading.breaks.items() if at not in quoted}
    return Resolution(tool, command, replace(answers.reading, breaks=breaks), slots, calls, ignored)


def _filled(answers: Answers, calibration: Calibration, leanings: Mapping[str, float]) -> tuple[list[Slot], list[str]]:
    command, tool, slots = answers.command, answers.tool, []
    asked = zip(tool.requirements, answers.offers, answers.reading.answers, answers.nearness, strict=True)
    for requirement, offers, answer, nearness in asked:
        if requirement.type in CHOICES:
            candidates = choice_candidates(requirement, offers, answer, nearness, command, calibration)
        else:
            candidates = span_candidates(requirement, answer.spans, command)
        slots.append(Slot(requirement, corrected(candidates, command.text)))
        give_way()
    weigh_slots(tool, slots, command, calibration)
    for slot in slots:
        slot.leaning = leanings.get(slot.requirement.name, slot.leaning)
    drop_numberings(slots, command)
    cleared = clear_gaps(slots, command)
    assign(slots, [(one, end) for one in tool.requirements if one.type != "month" and (end := partner(tool, one))])
    take_further(slots, command.text, calibration)

    follow_labels(slots, command)
    deal_numbers(slots, command)
    mend_edges(slots, command)
    keep_quotes_whole(slots, command)
    take_echoes(slots, command)
    drop_asides(slots, command)
    take_all_options(slots, command)
    drop_needless_all(slots, command)
    unplaced = place_passages(cleared, tool, command)

    compute_composites(tool, slots, command)
    add_up_measures(slots, command)
    drop_old_values(slots, command)
    doubt_relative_amounts(tool, slots, command)
    bind_ranges(slots, command)
    respect_bounds(slots, command)
    complete_periods(tool, slots, command)
    complete_by_duration(tool, slots, command)
    share_years(slots, command)
    offer_strays(slots)
    offer_named_options(slots)
    take_other_ends(slots, command)
    return slots, unplaced + apply_exclusions(slots, command)


def sole_value(resolution: Resolution) -> dict[str, float]:
    """The leanings for a command that is nothing but the one value asked for."""
    slots, length = resolution.slots, len(resolution.command.text)
    sole = len(slots) == 1 and any(one.match and one.end - one.start > 0.6 * length for one in slots[0].candidates)
    return {slots[0].requirement.name: SOLE_VALUE} if sole else {}
