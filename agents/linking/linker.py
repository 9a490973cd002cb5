"""Turns the mentions of a plan's calls into the values that their systems want."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt, Evidence, Problem, Record, Source
from despachante.agents.conversation import Memory
from despachante.agents.filling.building import settle
from despachante.agents.linking.directory import LookUpFailed, Unavailable, bare
from despachante.agents.linking.finding import MOST_ROWS, Finder, Found, Wanted, in_scope
from despachante.agents.linking.matching import fit
from despachante.agents.linking.memory import creates, subject, with_focus
from despachante.agents.linking.reading import as_said, dependants, held_in
from despachante.agents.linking.references import Reference, name_in, parse
from despachante.agents.linking.words import content
from despachante.tools.entities import Entity
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import spell
from despachante.tools.schemas.schema import item_schema
from despachante.tools.tool import Requirement, Tool


class Unlinked(Exception):
    def __init__(self, text: str, found: Found) -> None:
        self.text, self.found = text, found
        super().__init__(found.trouble)


def link(calls: Sequence[Call], finder: Finder) -> list[Call]:
    """A call that names several records becomes one call for each. Linking a plan again changes nothing."""
    plan: list[Call] = []
    for call in calls:
        tool = finder.directory.tools.named[call.name]
        if not call.mentions:
            plan.append(call)
            continue
        rows = _Linking(tool, finder, plan).rows(call)
        seen = [(one.name, one.values, one.mentions.keys()) for one in plan if not one.missing and not one.from_call]
        plan += [one for one in rows if one.missing or (one.name, one.values, one.mentions.keys()) not in seen]
    return plan


def tidy(call: Call, tool: Tool) -> Call:
    """Settles a call, and asks for nothing that a record will give."""
    settle(call, tool)
    coming = {*call.from_call, *call.unlinked}
    for one in tool.requirements:
        if one.from_record and one.from_record.requirement not in call.values.keys() - coming:
            coming.add(one.name)
    call.missing = [name for name in call.missing if name not in coming]
    return call


def take(call: Call, tool: Tool, requirement: Requirement, records: Sequence[Record], source: Source = "reply") -> None:
    """Gives the call the records' values, and whatever else comes with them. Raises `Invalid`."""
    values = list(dict.fromkeys(sent_value(requirement, one) for one in records))
    call.values[requirement.name] = values if requirement.many else values[0]
    call.records[requirement.name] = list(records)
    said = replace(call.evidence.get(requirement.name, Evidence("", 0, 0)), source=source)
    taken = _dependent_values(requirement, tool.requirements, records[0]) if records else {}
    call.values |= taken
    call.evidence |= dict.fromkeys([requirement.name, *taken], said)


def sent_value(requirement: Requirement, record: Record, field: str = "") -> Any:
    if (value := record.fields.get(field or requirement.entity_field)) in (None, []):
        raise Invalid("type", requirement.type, requirement.name)
    schema = item_schema(requirement.schema)
    return spell(replace(requirement, many=False, schema=schema), value) if "type" in schema else value


def reworded(mention: Any, old: str, new: str) -> Any:
    """A requirement's mentions, with one of them replaced."""
    if isinstance(mention, list):
        return [reworded(one, old, new) for one in mention]
    if isinstance(mention, dict):
        return {key: reworded(one, old, new) for key, one in mention.items()}
    return new if str(mention) == old else mention


def _dependent_values(source: Requirement, siblings: Sequence[Requirement], record: Record) -> dict[str, Any]:
    fields = ((one, one.from_record.field) for one in dependants(source, siblings) if one.from_record)
    return {one.name: sent_value(one, record, field) for one, field in fields if record.fields.get(field, []) != []}


class _Linking:
    """One call, after the `earlier` ones of its plan."""

    def __init__(self, tool: Tool, finder: Finder, earlier: Sequence[Call]) -> None:
        self._tool, self._finder, self._earlier = tool, finder, earlier
        self._tools, self._language = finder.directory.tools.named, finder.language
        self._settled: dict[str, list[Record]] = {}

    def rows(self, call: Call) -> list[Call]:
        call, self._settled = as_said(call, self._tool), call.records
        call.records, call.choices, call.from_call, call.unlinked = {}, {}, {}, []
        for name in call.mentions:
            call.values.pop(name, None)
            if name in call.problems and call.problems[name].reason in ("rejected", "wanted"):
                call.mentions = {key: said for key, said in call.mentions.items() if key != name}
            else:
                call.problems.pop(name, None)
        # A label's look-up may need the project, which may come with the ticket.
        waiting = [one for one in self._tool.requirements if one.name in call.mentions]
        waiting.sort(key=lambda one: (not any(dependants(one, self._tool.requirements)), bool(one.given)))
        return [tidy(one, self._tool) for one in self._linked(call, waiting)]

    def _linked(self, call: Call, waiting: Sequence[Requirement]) -> Iterator[Call]:
        if not waiting:
            yield call
            return
        requirement, name = waiting[0], waiting[0].name
        rows = [call]
        try:
            if call.choices or any(one.choices for one in self._earlier) or self._lacks_a_need(call, requirement):
                raise Unavailable  # one question at a time, and its answer may change what this one means
            if requirement.items:
                self._link_items(call, requirement)
            elif (feeder := self._feeder(call, requirement)) is not None:
                call.from_call[name] = feeder
            else:
                rows = self._link_value(call, requirement)
        except Unavailable:
            self._leave_as_said(call, requirement)
        except Unlinked as stop:
            call.choices[name] = list(stop.found.records)
            if stop.text or stop.found.trouble == "namesakes":
                call.problems[name] = Problem(str(stop.found.trouble), stop.text or " ".join(call.hints), MOST_ROWS)
        except Invalid as refusal:
            call.choices[name], call.problems[name] = [], Problem("type", str(call.mentions[name]), refusal.limit)
        for row in rows:
            yield from self._linked(row, waiting[1:])

    def _link_value(self, call: Call, requirement: Requirement) -> list[Call]:
        name, mention = requirement.name, call.mentions[requirement.name]
        texts = [str(one) for one in (mention if isinstance(mention, list) else [mention])]
        records = [record for text in texts for record in self._find(call, name, requirement, text)]
        if len(records) > MOST_ROWS:
            raise Unlinked(", ".join(texts), Found(trouble="too_many"))
        if change := call.changes.get(name):
            records = self._with_those_held(call, requirement, records, change)
            del call.changes[name]  # from here on, the mentions are the whole list
        own = bool(texts) and all(self._parse(text, requirement).own for text in texts) and len(records) == 1
        said = call.evidence.get(name)
        source: Source = "caller" if own or (said and said.source == "caller") else "reply"
        groups = [records] if requirement.many else [[one] for one in records]
        rows = [call] if len(groups) == 1 else [deepcopy(call) for _ in groups]
        for row, group in zip(rows, groups, strict=True):
            take(row, self._tool, requirement, group, source)
            row.mentions[name] = [one.said for one in group] if requirement.many else group[0].said
        return rows

    def _with_those_held(self, call: Call, requirement: Requirement, said: list[Record], change: str) -> list[Record]:
        """The tool replaces a list, so the rest of it comes from the record as it is now."""
        main, directory = subject(self._tool), self._finder.directory
        if not (main and main.entity and requirement.entity and (holders := call.records.get(main.name))):
            return said
        directory.refresh()
        given = self._wanted(call, main).given
        now = directory.get(main.entity, given, holders[0].value) or directory.everything(main.entity, given)
        holder = next((one for one in (now.records if now else ()) if one.key == holders[0].key), None)
        held = next((holder.fields[name] for name in held_in(requirement) if holder and name in holder.fields), None)
        named = {str(one.fields.get(requirement.entity_field)) for one in said}
        if not isinstance(held, list) or (change == "remove" and not named <= set(map(str, held))):
            raise Unlinked(said[0].said, Found(trouble="not_found" if isinstance(held, list) else "not_held"))
        whole = directory.everything(requirement.entity, self._wanted(call, requirement).given)
        known = {str(one.fields.get(requirement.entity_field)): one for one in (whole.records if whole else ())}
        rest = [
            known.get(str(one)) or bare(requirement.entity, one, requirement.entity_field)
            for one in held
            if str(one) not in named
        ]
        rest = [replace(one, said=one.label) for one in rest]
        return rest if change == "remove" else [*rest, *said]

    def _link_items(self, call: Call, requirement: Requirement) -> None:
        items = deepcopy(call.mentions[requirement.name])
        for item in items:
            for field in (one for one in requirement.items if one.entity):
                *parents, key = field.path or (field.name,)
                holder = item
                for parent in parents:
                    holder = holder.get(parent, {})
                if holder.get(key) is not None:
                    record, *others = self._find(call, requirement.name, field, str(holder[key]), pin=False)
                    if others:
                        raise Unlinked(str(holder[key]), Found([record, *others], "namesakes"))
                    holder[key] = sent_value(field, record)
                    item |= _dependent_values(field, requirement.items, record)
        call.values[requirement.name] = items

    def _find(self, call: Call, name: str, requirement: Requirement, text: str, pin: bool = True) -> list[Record]:
        """What a mention was linked to, or what was chosen for it, stays."""
        wanted = self._wanted(call, requirement)
        settled = (one for one in self._settled.get(name, ()) if in_scope(one, wanted))
        records = [one for one in settled if text in (one.said, str(one.fields.get(requirement.entity_field)))][:1]
        if not records:
            try:
                # "No, the 3" stays in the project of the record that it replaces.
                before = [
                    str(one.fields.get(own, "")) for one in self._settled.get(name, ())[:1] for own in wanted.sent[1:]
                ]
                found = self._finder_for(wanted.entity).find(text, replace(wanted, hints=(*wanted.hints, *before)))
            except LookUpFailed as failure:
                failure.mention = text or requirement.label
                raise
            if found.trouble:
                raise Unlinked(text, found)
            records = list(found.records)
            self._account_for(call, text, found)
        # "The second" and "it" will mean something else later, so the record's label takes their place.
        reference = self._parse(text, requirement)
        is_a_name = not pin or (len(records) == 1 and reference.words and not reference.positions)
        records = [replace(one, said=text if is_a_name else one.said or one.label) for one in records]
        call.records[name] = [*call.records.get(name, ()), *records]
        self._settled = self._settled | {name: [*self._settled.get(name, ()), *records]}
        return records

    def _account_for(self, call: Call, text: str, found: Found) -> None:
        def is_explained(doubt: Doubt) -> bool:
            words = content(doubt.text, self._language)
            named = all(not fit(words, one, self._language).unmatched for one in found.records)
            return doubt.reason == "unused" and bool(words) and named

        call.doubts = [one for one in call.doubts if not is_explained(one)]
        call.doubts += [Doubt(found.doubt, text or " ".join(call.hints))] if found.doubt else []

    def _wanted(self, call: Call, requirement: Requirement) -> Wanted:
        assert requirement.entity
        tool, siblings = self._tool, self._tool.requirements
        inherited = {name: value for at in call.from_call.values() for name, value in self._earlier[at].values.items()}
        values = tool.with_fixed(
            {one.name: inherited.get(one.name) for one in siblings if one.from_record} | call.values
        )
        given = {need: values[name] for need, name in requirement.given.items() if values.get(name) is not None}
        taken = [one.from_record.field for one in dependants(requirement, siblings) if one.from_record]
        sets = tool.fixed if tool.effect == "write" and requirement is subject(tool) else {}
        return Wanted(requirement.entity, given, (requirement.entity_field, *taken), sets, tuple(call.hints))

    def _lacks_a_need(self, call: Call, requirement: Requirement) -> bool:
        """Whether the look-up wants a value that is yet to be asked for."""
        needs = (one for one in self._tool.requirements if one.name in requirement.given.values() and one.required)
        sources = (one.from_record.requirement if one.from_record else one.name for one in needs)
        return any(name not in (requirement.name, *call.values, *call.from_call) for name in sources)

    def _feeder(self, call: Call, requirement: Requirement) -> int | None:
        """The earlier call that makes the record which this one points at."""
        mention = call.mentions[requirement.name]
        texts = mention if isinstance(mention, list) else [mention]
        if any(self._parse(str(text), requirement) != Reference() for text in texts):
            return None
        for at, other in reversed(list(enumerate(self._earlier))):
            tool = self._tools[other.name]
            if creates(tool) == requirement.entity:
                return at
            if any(one.entity == requirement.entity and one.name in other.values for one in tool.requirements):
                break
        return None

    def _finder_for(self, entity: Entity) -> Finder:
        """In a plan, "it" and "them" are what the request before speaks of, or lists."""
        finder = self._finder
        for last in reversed(self._earlier):
            tool = self._tools[last.name]
            request = [one for one in self._earlier if (one.name, one.said) == (last.name, last.said)]
            if records := [
                r for one in request for own in one.records.values() for r in own if r.entity == entity.name
            ]:
                return replace(finder, memory=with_focus(finder.memory, records, entity.name))
            if tool.effect == "read" and tool.returns and tool.returns.entity == entity and not last.missing:
                found = finder.directory.listed(deepcopy(last), tool, entity, MOST_ROWS)
                return replace(finder, memory=Memory(found.records, not found.complete, last, topic=entity.name))
        return finder

    def _leave_as_said(self, call: Call, requirement: Requirement) -> None:
        name, mention = requirement.name, call.mentions[requirement.name]
        call.records[name] = self._settled.get(name, [])
        if mention == "" and not call.choices and not self._earlier:
            return
        call.unlinked.append(name)
        if requirement.items:
            call.values[name] = mention
        elif mention:
            said = [self._plain(str(one), requirement) for one in (mention if isinstance(mention, list) else [mention])]
            call.values[name] = said if requirement.many or len(said) > 1 else said[0]

    def _plain(self, text: str, requirement: Requirement) -> Any:
        assert requirement.entity
        name = name_in(text, requirement.entity, self._language)
        with suppress(Invalid):
            return (
                spell(replace(requirement, many=False, schema=item_schema(requirement.schema)), name)
                if name.isdecimal()
                else name
            )
        return name

    def _parse(self, text: str, requirement: Requirement) -> Reference:
        assert requirement.entity
        return parse(text, requirement.entity, self._language)
