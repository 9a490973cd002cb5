"""The models know nothing of a company's records, so a reading is checked against those and the command's verbs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from despachante.agents.answering.questions.checking import span_of
from despachante.agents.answering.questions.taking import Knows
from despachante.agents.answering.rows.cells import items
from despachante.agents.calls import Call, Doubt, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.dialogue.turn import Turn
from despachante.agents.filling.building import settle
from despachante.agents.filling.passages import without_prose
from despachante.agents.linking.memory import subject
from despachante.agents.linking.mentions import Marker
from despachante.agents.linking.names import Names
from despachante.agents.linking.reading import index
from despachante.agents.linking.routing import explains, getter_for, lister_for, worth_trying
from despachante.agents.linking.verbs import asks_to_delete, deletes, sharing_a_verb, to_delete
from despachante.agents.linking.words import compiled
from despachante.tools.entities import Entity
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox


class Rereader:
    def __init__(self, turn: Turn, knows: Knows) -> None:
        self._turn, self._knows, self._names = turn, knows, Names(turn.directory, turn.language)

    def routed(self, command: Command, tools: Sequence[Tool]) -> Interpretation:
        found = self._best(command, tools)
        found = self._as_two(found, command, tools) or found
        return self._without_stand_ins(found, command, tools)

    def chosen(self, command: Command, tools: Sequence[Tool]) -> Interpretation:
        """For the first of the tools, with no routing."""
        found = self._read(command, tools, chosen=True)
        return self._as_two(found, command, ()) or found

    def _read(self, command: Command, tools: Sequence[Tool], chosen: bool) -> Interpretation:
        turn, views = self._turn, index(self._turn.toolbox).as_read
        offered = views if tools is turn.toolbox else Toolbox.of(views.named[tool.name] for tool in tools)
        found = turn.agent.interpreter.interpret(command, views if chosen else offered, offered[0] if chosen else None)
        found.calls = Marker(self._names, turn.memory).mark(found.calls, turn.tools, command)
        for call in found.calls:
            self._move_names(call, views.named[call.name], command)
        return found

    def _best(self, command: Command, tools: Sequence[Tool]) -> Interpretation:
        found = self._read(command, tools, chosen=False)
        getter = getter_for(command, self._turn.toolbox, self._turn.memory)
        if getter and not any(subject(self._turn.tools[call.name]) for call in found.calls):
            return _in_doubt(self._read(command, [getter], chosen=True).calls, found, found.trace["parts"][0]["served"])
        for tool in worth_trying(found, command, self._names, self._turn.memory):
            again = self._read(command, [tool], chosen=True)
            if again.calls and all(explains(call, tool, command, self._names) for call in again.calls):
                found = _in_doubt(again.calls, found, found.trace["parts"][0]["served"])
                break
        if len(found.calls) == 1 and (lister := lister_for(found.calls[0], self._turn.toolbox, command.language)):
            # A list needs no `explains`: its answer uses the words that are left, or refuses them.
            return _in_doubt(self._read(command, [lister], chosen=True).calls, found, found.calls[0].confidence)
        return found

    def _move_names(self, call: Call, tool: Tool, command: Command) -> None:
        """Nothing in "the orders of Ana" says that she is a customer and no seller, but the records do."""
        own = [one for one in tool.requirements if one.entity and not (one.from_record or one.from_caller)]
        own = [one for one in own if one is not subject(tool)]
        for one in [one for one in own if one.name in call.evidence and len(items(call.mentions.get(one.name))) == 1]:
            said = str(items(call.mentions[one.name])[0])
            free = [other for other in own if other.name not in call.mentions and other.entity != one.entity]
            labelled = compiled("{noun}", command.language, one.entity).search(command.folded)  # "of seller Ana"
            if not free or labelled or self._knows(call, one, said):
                continue
            if len(homes := [other for other in free if self._knows(call, other, said)]) == 1:
                name = homes[0].name
                del call.values[one.name], call.mentions[one.name]
                call.changes.pop(one.name, None)
                call.values[name] = call.mentions[name] = [said] if homes[0].many else said
                call.evidence[name] = call.evidence.pop(one.name)
                call.doubts = [doubt for doubt in call.doubts if doubt.reason != "unused" or doubt.text not in said]
                call.doubts += [Doubt("value", said)] if tool.effect == "write" else []
                settle(call, tool)

    def _as_two(self, found: Interpretation, command: Command, tools: Sequence[Tool]) -> Interpretation | None:
        """A request with no verb has the other one's: "pass 3 to Ana and 4 to Rui", "show order 3 and customer 8"."""
        if len({call.name for call in found.calls}) != 1 or not self._may_be_two(found.calls):
            return None
        tool = self._turn.tools[found.calls[0].name]
        same, routed = partial(self._read, tools=[tool], chosen=True), partial(self._best, tools=tools)
        for sides in sharing_a_verb(command, without_prose(command, found.calls, self._turn.tools)):
            # "Close 3 and 4 in Support" is one request, so each side has to give a record and something else.
            alike = self._whole_sides(sides, same, 2) if subject(tool) else []
            apart = self._whole_sides(sides, routed, 1) if tools and not alike else []
            if own := alike or (apart if apart and apart[0][0].name != apart[1][0].name else []):
                return _in_doubt([call for calls in own for call in calls], found, found.calls[0].confidence)
        return None

    def _whole_sides(
        self, sides: Sequence[Command], read: Callable[[Command], Interpretation], fewest: int
    ) -> list[list[Call]]:
        """The calls of each side, if each has the `fewest` values and lacks nothing."""
        each = (read(side).calls for side in sides)
        whole = list(takewhile(lambda calls: self._is_whole(calls, fewest), each))
        return whole if len(whole) == len(sides) else []

    def _may_be_two(self, calls: Sequence[Call]) -> bool:
        main, reasons = subject(self._turn.tools[calls[0].name]), {one.reason for call in calls for one in call.doubts}
        others = {
            repr(sorted(pair for pair in call.values.items() if not main or pair[0] != main.name)) for call in calls
        }
        mixed = len(others) > 1 and len({call.said for call in calls}) < len(calls)
        return "part" in reasons or (main is not None and (mixed or "unused" in reasons))

    def _is_whole(self, calls: Sequence[Call], fewest: int) -> bool:
        lacking = any(name not in call.values for call in calls for name in (*call.missing, *call.mentions))
        spare = any(one.reason in ("unused", "part") for call in calls for one in call.doubts)
        return bool(calls) and all(len(call.evidence) >= fewest for call in calls) and not (lacking or spare)

    def _without_stand_ins(self, found: Interpretation, command: Command, tools: Sequence[Tool]) -> Interpretation:
        """A record that is to be deleted is not closed or shown instead, nor is that suggested."""
        if not asks_to_delete(command):
            return found
        named = self._turn.tools
        frame = without_prose(command, found.calls, named)

        def spared(tool: Tool, call: Call | None = None) -> Entity | None:
            request = frame.part(*span_of(Evidence("", *call.said), frame)) if call and call.said else frame
            main = subject(tool)
            own = main.entity if main else tool.returns and tool.returns.entity
            if own and to_delete(own, request, call.evidence.get(main.name) if call and main else None):
                return None if deletes(tool, own) else own
            others = {name: one for each in tools for name, one in each.entities.items() if name not in tool.entities}
            return next((one for one in others.values() if own and to_delete(one, request, by_noun=True)), None)

        entities = [spared(named[call.name], call) for call in found.calls]
        if kept := [call for call, entity in zip(found.calls, entities, strict=True) if not entity]:
            places = dict.fromkeys(call.said for call in found.calls if call not in kept and call.said)
            kept[0].doubts += [Doubt("part", command.sent[start:end].strip()) for start, end in places]
            return replace(found, calls=kept)
        entity = next(filter(None, [*entities, *(spared(named[name]) for name in found.suggestions)]), None)
        offered = [tool.name for tool in tools if entity and deletes(tool, entity)]
        return Interpretation([], found.trace, offered[:1]) if entity else found


def _in_doubt(calls: list[Call], first: Interpretation, confidence: float) -> Interpretation:
    """The confidence was not fitted on second readings."""
    for call in calls:
        call.doubts = list(dict.fromkeys([*call.doubts, Doubt("low")]))
        call.confidence = min(call.confidence, confidence)
    return Interpretation(calls, first.trace)
