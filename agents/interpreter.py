"""From a command to calls. Nothing is run here."""

import threading
import time
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from agents.calibration import Calibration
from agents.calls import Call, Doubt, Interpretation
from agents.command import Command
from agents.confidence import judge
from agents.resolve import Resolution, Resolver, build_call, settle
from agents.route import Contender, Dispatcher, Route
from models.embedder import Embedder
from models.reading import Reader
from tools.tool import Requirement, Tool

SERVED = 0.5
BREAK, MOST_PARTS, SHORTEST_PART = 0.0, 8, 6
SHARED_BACK = 3.0  # log-odds that an optional value needs to serve an earlier request too
SOLE_VALUE = 20.0  # log-odds towards an answer, when the command is nothing but the one value asked for


class Interpreter:
    def __init__(self, embedder: Embedder, reader: Reader, calibration: Calibration) -> None:
        self._calibration = calibration
        self._dispatcher = Dispatcher(embedder, reader, calibration)
        self._resolver = Resolver(reader, embedder, calibration)
        self._lock = threading.Lock()  # the models use every core, and their caches are not thread-safe

    def index(self, tools: Sequence[Tool]) -> None:
        """Does ahead of time what the first command would wait for."""
        with self._lock:
            if tools:
                self._dispatcher.router(tools)

    def resolve(self, command: Command, tool: Tool, leanings: Mapping[str, float]) -> Resolution:
        with self._lock:
            return self._resolver.resolve(command, tool, leanings)

    def interpret(self, command: Command, tools: Sequence[Tool], chosen: Tool | None = None) -> Interpretation:
        if not tools:
            return Interpretation([])
        with self._lock:
            began = time.perf_counter()
            parts = [self._given(command, chosen)] if chosen else self._parts(command, tools)
            served = [route for route in parts if route.served >= SERVED]
            calls = self._share(command, served) if len(parts) > 1 else [c for r in served for c in r.resolution.calls]
        trace: dict[str, Any] = {"language": command.language, "parts": [_trace(route) for route in parts]}
        if calls:
            calls[0].doubts += [Doubt("part", r.resolution.command.text.strip()) for r in parts if r.served < SERVED]
            trace["signs"] = judge(served, calls, self._calibration)
        return Interpretation(calls, trace | {"ms": round(1000 * (time.perf_counter() - began), 1)})

    def _given(self, command: Command, tool: Tool) -> Route:
        resolution = self._resolver.resolve(command, tool)
        for slot in resolution.slots if len(resolution.slots) == 1 else ():
            if any(one.match and one.end - one.start > 0.6 * len(command.text) for one in slot.candidates):
                resolution = self._resolver.resolve(command, tool, {slot.requirement.name: SOLE_VALUE})
        return Route([Contender(tool, {}, resolution, 1.0)], 1.0)

    def _parts(self, command: Command, tools: Sequence[Tool]) -> list[Route]:
        """One route for each request in the command."""
        whole = self._dispatcher.route(command, tools)
        cuts = [0, len(command.text)]
        for at in sorted(whole.breaks, key=lambda at: -whole.breaks[at])[: MOST_PARTS - 1]:
            if whole.breaks[at] > BREAK and all(abs(at - cut) >= SHORTEST_PART for cut in cuts):
                cuts.append(at)
        if len(cuts) == 2:
            return [whole]
        parts = [self._dispatcher.route(command.part(start, end), tools) for start, end in pairwise(sorted(cuts))]
        served = [part for part in parts if part.served >= SERVED]
        # "Then do the same for March" means little alone, and much to a reader of the whole.
        if whole.served >= SERVED and all(part.resolution.tool is whole.resolution.tool for part in served):
            calls = [call for part in served for call in part.resolution.calls]
            if len(whole.resolution.calls) >= len(calls) and (
                len(served) < len(parts) or any(c.missing for c in calls)
            ):
                return [whole]
        return parts

    def _share(self, command: Command, parts: Sequence[Route]) -> list[Call]:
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
                    whole = whole or self._resolver.resolve(command, tool)
                    [slot] = (slot for slot in whole.slots if slot.requirement is requirement)
                    earlier = [pair for pair in givers if any(pair[1] is other for other in calls)]
                    sure = any(slot.mass(one) > (0 if earlier else SHARED_BACK) for one in slot.taken)
                    if givers and (requirement.required or sure):
                        own, giver = earlier[-1] if earlier else givers[0]
                        call.values[requirement.name] = giver.values[own.name]
                        call.evidence[requirement.name] = giver.evidence[own.name]
                    elif len(slot.taken) == 1 and slot.mass(slot.taken[0]) > 0:
                        borrowed = build_call(tool, {requirement.name: slot.taken}, command)
                        call.values = borrowed.values | call.values
                        call.evidence |= borrowed.evidence
                        call.doubts += [Doubt("value", evidence.text) for evidence in borrowed.evidence.values()]
                calls.append(settle(call, tool))
        return calls


def _alike(one: Requirement, other: Requirement) -> bool:
    """Whether the two ask for the same thing, spelled the same way."""

    def rules(requirement: Requirement) -> dict[str, Any]:
        return {key: rule for key, rule in requirement.schema.items() if key not in ("description", "title", "default")}

    return (one.name == other.name or one.question == other.question) and (one.type, rules(one)) == (
        other.type,
        rules(other),
    )


def _trace(route: Route) -> dict[str, Any]:
    contenders = [
        {"name": one.tool.name, "probability": round(one.probability, 3)}
        | {k: round(v, 3) for k, v in one.signs.items()}
        for one in route.contenders
    ]
    return {"text": route.resolution.command.text, "served": round(route.served, 3), "candidates": contenders}
