"""From the values that were taken to a call, with its problems and doubts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from despachante.agents.calls import Call, Doubt, Problem
from despachante.agents.command import Command
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.periods import is_end, partner
from despachante.agents.filling.scales import unit_is_sent
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import missing, spell
from despachante.tools.tool import Requirement, Tool


def build_call(tool: Tool, taken: Mapping[str, Sequence[Candidate]], command: Command) -> Call:
    call = Call(tool.name, said=(command.origins[0], command.origins[-1]))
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
        shreds = problem and problem.reason == "incomplete" and all(one.problem for one in candidates)
        if problem and (problem.reason == "type" or shreds) and not requirement.required:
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
