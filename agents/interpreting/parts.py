"""A command that holds several requests: where to cut it, and what the parts share."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from despachante.agents.calls import Call, Doubt
from despachante.agents.command import Command
from despachante.agents.filling.weighing import MISTAKABLE
from despachante.agents.interpreting.resolve import Resolver, build_call, settle
from despachante.agents.interpreting.route import FAINT_BREAK, SERVED, Route
from despachante.tools.tool import Requirement, Tool
from despachante.values import fold

MOST_PARTS, SHORTEST_PART = 8, 12
BREAK = 0.0  # log-odds
CLEAR_FIT = 1.5  # that each side of a faint break needs
WHOLE_REQUEST = 0.9  # how surely a tool must serve a part that lacks its values
SHARED_BACK = 3.0  # log-odds that an optional value needs to serve an earlier request too


def cut(command: Command, route: Callable[[Command], Route]) -> list[Route]:
    """One route for each request in the command."""
    whole = route(command)
    cuts = [0, len(command.text)]
    for at in sorted(whole.breaks, key=lambda at: -whole.breaks[at])[: MOST_PARTS - 1]:
        if whole.breaks[at] > BREAK and all(abs(at - other) >= SHORTEST_PART for other in cuts):
            cuts.append(at)
    pieces = [whole] if len(cuts) == 2 else [route(command.part(start, end)) for start, end in pairwise(sorted(cuts))]
    parts = [part for piece in pieces for part in _cut_again(piece, route)]
    for part in parts if len(parts) > 1 else ():
        if part.served < WHOLE_REQUEST and (part.resolution.calls[0].missing or not part.resolution.calls[0].evidence):
            part.served = min(part.served, 1 - part.served)  # more likely talk around the request
    served = [part for part in parts if part.served >= SERVED]
    # "Then do the same for March" means little alone, and much to a reader of the whole.
    if whole.served >= SERVED and all(part.resolution.tool is whole.resolution.tool for part in served):
        calls = [call for part in served for call in part.resolution.calls]
        if len(whole.resolution.calls) >= len(calls) and (len(served) < len(parts) or any(c.missing for c in calls)):
            return [whole]
    return parts


def _cut_again(piece: Route, route: Callable[[Command], Route]) -> list[Route]:
    """A faint break counts where a second tool fits too, and each side turns out to be a whole request for one."""
    command = piece.resolution.command
    inside = [at for at in piece.breaks if SHORTEST_PART <= at <= len(command.text) - SHORTEST_PART]
    at = max(inside, key=piece.breaks.__getitem__, default=None)
    fitting = sum(one.signs.get("glance", 0.0) > 0 for one in piece.contenders)
    if at is None or piece.breaks[at] < FAINT_BREAK or fitting < 2:
        return [piece]
    sides = [route(command.part(0, at)), route(command.part(at, len(command.text)))]
    readings = [side.resolution for side in sides]
    clear = all(
        (one.reading.fit or 0) > CLEAR_FIT and one.calls[0].evidence and not one.calls[0].missing for one in readings
    )
    return sides if clear and readings[0].tool is not readings[1].tool else [piece]


def share(command: Command, parts: Sequence[Route], resolver: Resolver) -> list[Call]:
    """The calls of several requests, with the values that were said once for all of them."""
    stated = [
        (requirement, call)
        for part in parts
        for call in part.resolution.calls
        for requirement in part.resolution.tool.requirements
        if requirement.name in call.evidence
    ]
    calls: list[Call] = []
    for part in parts:
        tool = part.resolution.tool
        whole = None
        # Taken only because something was required, as the "her" of "and her payslip".
        forced = [s.requirement for s in part.resolution.slots if s.taken and s.mass(s.taken[0]) < 0]
        for call in part.resolution.calls:
            for requirement in (one for one in tool.requirements if one.name not in call.values or one in forced):
                if requirement.name in call.problems:
                    continue
                givers = [(own, giver) for own, giver in stated if _alike(own, requirement) and giver is not call]
                if not givers and (not requirement.required or requirement in forced):
                    continue
                whole = whole or resolver.resolve(command, tool)
                [slot] = (slot for slot in whole.slots if slot.requirement is requirement)
                earlier = [pair for pair in givers if any(pair[1] is other for other in calls)]
                sure = any(slot.mass(one) > (0 if earlier else SHARED_BACK) for one in slot.taken)
                # Two ids that only share a name are no reason to guess: "cancel order 81 and block the customer".
                if givers and all(_names_another_thing(own, requirement) for own, _ in givers):
                    continue
                if givers and (requirement.required or sure):
                    own, giver = earlier[-1] if earlier else givers[0]
                    call.values[requirement.name] = giver.values[own.name]
                    call.evidence[requirement.name] = giver.evidence[own.name]
                    # An optional value may belong to the later request alone.
                    if (
                        tool.effect == "write"
                        or not (earlier or requirement.required)
                        or not _plainly_one(own, requirement)
                    ):
                        call.doubts.append(Doubt("shared", giver.evidence[own.name].text))
                elif requirement.required and len(slot.taken) == 1 and slot.mass(slot.taken[0]) > 0:
                    borrowed = build_call(tool, {requirement.name: slot.taken}, command)
                    call.values = borrowed.values | call.values
                    call.evidence |= borrowed.evidence
                    call.doubts += [Doubt("shared", evidence.text) for evidence in borrowed.evidence.values()]
            calls.append(settle(call, tool))
    return _merged(calls, {part.resolution.tool.name: part.resolution.tool for part in parts})


def _merged(calls: Sequence[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """A request that only repeats or completes the one before is the same call."""
    kept: list[Call] = []
    for call in calls:
        last = kept[-1] if kept else None
        if last and last.name == call.name and all(last.values.get(k, v) == v for k, v in call.values.items()):
            last.values, last.evidence = call.values | last.values, call.evidence | last.evidence
            last.problems, last.doubts = call.problems | last.problems, last.doubts + call.doubts
            settle(last, tools[last.name])
        else:
            kept.append(call)
    return kept


def _plainly_one(one: Requirement, other: Requirement) -> bool:
    return one is other or one.type not in MISTAKABLE


def _names_another_thing(one: Requirement, other: Requirement) -> bool:
    generic = re.fullmatch("id|codigo|cod|code|numero|num|number|key|chave", fold(one.name))
    return bool(generic) and one.question != other.question


def _alike(one: Requirement, other: Requirement) -> bool:
    """Whether the two ask for the same thing, spelled the same way."""

    def rules(requirement: Requirement) -> dict[str, Any]:
        return {key: rule for key, rule in requirement.schema.items() if key not in ("description", "title", "default")}

    return (one.name == other.name or one.question == other.question) and (one.type, rules(one)) == (
        other.type,
        rules(other),
    )
