"""Reads a command against one tool, and builds its calls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from despachante.agents.calibration import Calibration
from despachante.agents.calls import Call, Doubt, Problem
from despachante.agents.command import Command
from despachante.agents.filling.alternatives import alternatives
from despachante.agents.filling.assignment import CHOICES, Slot, assign
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, span_candidates
from despachante.agents.filling.choices import choice_candidates
from despachante.agents.filling.corrections import corrected
from despachante.agents.filling.further import take_further
from despachante.agents.filling.grouping import group
from despachante.agents.filling.periods import START, is_end, partner
from despachante.agents.filling.scales import unit_is_sent
from despachante.agents.filling.sheets import offers_for, sheet
from despachante.agents.filling.weighing import weigh_slots
from despachante.agents.modifiers.bounds import is_open_ended, respect_bounds
from despachante.agents.modifiers.composites import compute_composites
from despachante.agents.modifiers.durations import complete_by_duration
from despachante.agents.modifiers.exclusions import apply_exclusions
from despachante.agents.modifiers.ranges import fill_ranges, take_other_ends
from despachante.agents.modifiers.strays import offer_strays
from despachante.models.inputs.reading import Reader, Reading
from despachante.models.search.embedder import Embedder
from despachante.models.work import give_way
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import missing, spell
from despachante.tools.tool import Requirement, Tool
from despachante.values import fold


@dataclass
class Resolution:
    tool: Tool
    command: Command
    reading: Reading
    slots: list[Slot]
    calls: list[Call]
    ignored: list[str]  # exclusions that no requirement could honour


class Resolver:
    def __init__(self, reader: Reader, embedder: Embedder, calibration: Calibration) -> None:
        self._calibration = calibration
        self._reader = reader
        self._embedder = embedder

    def resolve(self, command: Command, tool: Tool, leanings: Mapping[str, float] | None = None) -> Resolution:
        """`leanings` replaces the usual lean towards an answer, for the requirements that it names."""
        offers = [offers_for(requirement, command, self._embedder) for requirement in tool.requirements]
        [reading] = self._reader.read(command.text, [sheet(tool, offers)])
        slots = []
        for requirement, offered, answer in zip(tool.requirements, offers, reading.answers, strict=True):
            if requirement.type in CHOICES:
                candidates = choice_candidates(requirement, offered, answer, command, self._embedder, self._calibration)
            else:
                candidates = span_candidates(requirement, answer.spans, command)
            slots.append(Slot(requirement, corrected(candidates, command.text)))
            give_way()
        weigh_slots(slots, command, self._calibration)
        for slot in slots:
            slot.leaning = (leanings or {}).get(slot.requirement.name, slot.leaning)
        assign(slots, [(one, end) for one in tool.requirements if one.type != "month" and (end := partner(tool, one))])
        take_further(slots, command.text, self._calibration)
        compute_composites(tool, slots, command)
        respect_bounds(slots, command)
        _complete_periods(tool, slots, command)
        complete_by_duration(tool, slots, command)
        offer_strays(slots)
        take_other_ends(slots, command)
        ignored = apply_exclusions(slots, command)
        calls: list[Call] = []
        for call in (build_call(tool, taken, command) for taken in fill_ranges(tool, group(slots), command)):
            if all((call.values, call.problems) != (other.values, other.problems) for other in calls):
                calls.append(call)
        if len(calls) == 1:
            calls[0].alternatives = alternatives(slots, command)
        return Resolution(tool, command, reading, slots, calls, ignored)


def build_call(tool: Tool, taken: Mapping[str, Sequence[Candidate]], command: Command) -> Call:
    call = Call(tool.name)
    for requirement in (one for one in tool.requirements if one.name in taken):
        name, candidates = requirement.name, taken[requirement.name]
        evidence = command.evidence(candidates[0].start, max(candidate.end for candidate in candidates))
        problem = next((candidate.problem for candidate in candidates if candidate.problem), None)
        if problem is None:
            try:
                values = [candidate.value for candidate in candidates]
                call.values[name] = spell(requirement, values) if requirement.many else values[0]
                call.evidence[name] = evidence
            except Invalid as refusal:
                problem = Problem(refusal.reason, evidence.text, refusal.limit)
        if problem and problem.reason == "type" and not requirement.required:
            call.doubts.append(Doubt("unused", problem.text))  # more likely a misreading than a mistake of the user's
        elif problem:
            call.problems[name] = problem
        elif any(one.doubtful or _period_for_a_day(tool, requirement, one) for one in candidates):
            call.doubts.append(Doubt("value", evidence.text))
        elif any(one.match and command.depends_on_zone(requirement.type, one.match) for one in candidates):
            call.doubts.append(Doubt("clock", evidence.text))
        elif any(one.open_scale and not unit_is_sent(tool, one, chain(*taken.values())) for one in candidates):
            call.doubts.append(Doubt("scale", evidence.text))
    return settle(call, tool)


def settle(call: Call, tool: Tool) -> Call:
    """Brings `missing` up to date with the values."""
    call.problems = {name: problem for name, problem in call.problems.items() if name not in call.values}
    for requirement in missing(tool, call.values):
        if requirement.schema.get("default") is not None and requirement.name not in call.problems:
            default = checked(
                replace(requirement, type="text", many=False), Candidate(requirement.schema["default"], 0, 0, 0), ""
            )
            if not default.problem:
                call.values[requirement.name] = default.value
    needed = {requirement.name for requirement in missing(tool, call.values)} | call.problems.keys()
    call.missing = [requirement.name for requirement in tool.requirements if requirement.name in needed]
    for start in tool.requirements:
        if start.type == "date" and (end := partner(tool, start)):
            first, last = (str(call.values.get(one.name)) for one in (start, end))
            if re.fullmatch(r"(\d{4}-\d\d-\d\d){2}", first + last) and first > last:
                call.doubts.append(Doubt("value", f"{first} – {last}"))
    return call


def _period_for_a_day(tool: Tool, requirement: Requirement, candidate: Candidate) -> bool:
    is_period = requirement.type == "date" and candidate.match is not None and candidate.match.last is not None
    return is_period and not is_end(requirement) and partner(tool, requirement) is None


def _complete_periods(tool: Tool, slots: Sequence[Slot], command: Command) -> None:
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
