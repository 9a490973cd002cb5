"""What the requests of one command share. A value that may not be meant for both is a doubt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from despachante.agents.calls import Call, Doubt
from despachante.agents.filling.building import build_call, settle
from despachante.agents.interpreting.choose import Route
from despachante.agents.interpreting.fill import Resolution
from despachante.languages import HINTS
from despachante.tools.tool import Requirement, Tool
from despachante.values import MISTAKABLE, fold

SHARED_BACK = 3.0  # log-odds that an optional value needs to serve an earlier request too


Giver = tuple[Requirement, Call]


def borrowers(parts: Sequence[Route]) -> dict[str, Tool]:
    """The tools that lack a value which the command as a whole may hold."""
    return {tool.name: tool for tool, *_ in _lacks(parts)}


def share(parts: Sequence[Route], wholes: Mapping[str, Resolution]) -> list[Call]:
    """The calls of several requests. `wholes` is the whole command, read for each of the `borrowers`."""
    tools = {part.resolution.tool.name: part.resolution.tool for part in parts}
    calls = [call for part in parts for call in part.resolution.calls]
    place = {id(call): at for at, call in enumerate(calls)}
    for tool, call, requirement, givers in list(_lacks(parts)):
        # Two ids that only share a name are no reason to guess: "cancel order 81 and block the customer".
        if not givers or not all(_names_another_thing(own, requirement) for own, _ in givers):
            earlier = [giver for giver in givers if place[id(giver[1])] < place[id(call)]]
            _borrow(call, requirement, givers, earlier, wholes[tool.name])
    return _merged([settle(call, tools[call.name]) for call in calls], tools)


def _lacks(parts: Sequence[Route]) -> Iterator[tuple[Tool, Call, Requirement, list[Giver]]]:
    """Each value that a call could take from elsewhere, with the calls that state one like it."""
    read = [(part.resolution, call) for part in parts for call in part.resolution.calls]
    stated = [(one, call) for own, call in read for one in own.tool.requirements if one.name in call.evidence]
    for resolution, call in read:
        # Taken only because something was required, as the "her" of "and her payslip".
        forced = [slot.requirement for slot in resolution.slots if slot.taken and slot.mass(slot.taken[0]) < 0]
        for one in resolution.tool.requirements:
            if one.name not in call.problems and (one.name not in call.values or one in forced):
                givers = [(own, giver) for own, giver in stated if _alike(own, one) and giver is not call]
                if givers or (one.required and one not in forced):
                    yield resolution.tool, call, one, givers


def _borrow(call: Call, requirement: Requirement, givers: list[Giver], earlier: list[Giver], whole: Resolution) -> None:
    name = requirement.name
    [slot] = (slot for slot in whole.slots if slot.requirement is requirement)
    sure = any(slot.mass(one) > (0 if earlier else SHARED_BACK) for one in slot.taken)
    if givers and (requirement.required or sure):
        own, giver = earlier[-1] if earlier else givers[0]
        call.values[name], call.evidence[name] = giver.values[own.name], giver.evidence[own.name]
        only_the_later = not earlier and not requirement.required  # it may belong to that request alone
        if whole.tool.effect == "write" or only_the_later or (own is not requirement and own.type in MISTAKABLE):
            call.doubts.append(Doubt("shared", call.evidence[name].text))
    elif requirement.required and len(slot.taken) == 1 and slot.mass(slot.taken[0]) > 0:
        borrowed = build_call(whole.tool, {name: slot.taken}, whole.command)
        call.values = borrowed.values | call.values
        call.evidence |= borrowed.evidence
        call.doubts += [Doubt("shared", evidence.text) for evidence in borrowed.evidence.values()]


def _merged(calls: Sequence[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """A request that only repeats or completes the one before is the same call."""
    kept: list[Call] = []
    for call in calls:
        last = kept[-1] if kept else None
        if last and last.name == call.name and all(last.values.get(k, v) == v for k, v in call.values.items()):
            last.values, last.evidence = call.values | last.values, call.evidence | last.evidence
            last.problems, last.doubts = call.problems | last.problems, last.doubts + call.doubts
            last.said = last.said and call.said and (last.said[0], call.said[1])
            settle(last, tools[last.name])
        else:
            kept.append(call)
    return kept


def _names_another_thing(one: Requirement, other: Requirement) -> bool:
    generic = re.fullmatch(HINTS.generic_name, fold(one.name))
    return bool(generic) and one.question != other.question


def _alike(one: Requirement, other: Requirement) -> bool:
    """Whether the two ask for the same thing, spelled the same way."""

    def rules(requirement: Requirement) -> dict[str, Any]:
        return {key: rule for key, rule in requirement.schema.items() if key not in ("description", "title", "default")}

    return (one.name == other.name or one.question == other.question) and (one.type, rules(one)) == (
        other.type,
        rules(other),
    )
