"""Which words of a request point at which record. The reader's spans are checked against the names that the systems
have, and against the forms that a mention takes: "o segundo", "nele", "o chamado da impressora"."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from despachante.agents.calls import Call, Doubt
from despachante.agents.command import Command
from despachante.agents.conversation import Memory
from despachante.agents.linking.memory import is_person, is_small, subject
from despachante.agents.linking.names import Names
from despachante.agents.linking.reading import dependants, domain, names_records
from despachante.agents.linking.references import Reference, is_ranked, parse
from despachante.agents.linking.request import Request, Span, overlap
from despachante.agents.linking.spans import complete, set_aside, withdraw
from despachante.agents.linking.words import compiled, content
from despachante.languages import CUES, PHRASEBOOKS
from despachante.languages.grammar.text import NEVER, fold
from despachante.tools.tool import Requirement, Tool

MOST_HINTS = 8


@dataclass(frozen=True)
class Marker:
    names: Names
    memory: Memory

    def mark(self, calls: Sequence[Call], tools: Mapping[str, Tool], command: Command) -> list[Call]:
        """Sets the `mentions` of calls that were just read. Those that then name the same records are one."""
        for call in calls:
            if any(map(names_records, (tool := tools[call.name]).requirements)):
                request = Request(
                    command.sent, call.said or (command.origins[0], command.origins[-1]), tool, self.names
                )
                alone = sum((one.name, one.said) == (call.name, call.said) for one in calls) == 1
                _Marking(call, tool, request, self.memory, alone).mark(None)
                note_mentions(call, tool)
        kept: dict[object, Call] = {}
        for call in calls:
            same = repr((call.name, call.said, sorted(call.values.items()))) if call.mentions else id(call)
            first = kept.setdefault(same, call)
            first.doubts = list(dict.fromkeys([*first.doubts, *call.doubts]))
        return list(kept.values())

    def mark_reply(self, tool: Tool, said: Call, reply: Command, asked: Collection[str]) -> None:
        """The same for an answer or a correction, which need not name the record that the call is about."""
        if any(map(names_records, tool.requirements)):
            request = Request(reply.sent, (reply.origins[0], reply.origins[-1]), tool, self.names)
            _Marking(said, tool, request, self.memory, alone=True).mark(
                asked or [one.name for one in tool.requirements]
            )


def note_mentions(call: Call, tool: Tool) -> None:
    """After a call was read or changed for `as_read(tool)`."""
    for one in filter(names_records, tool.requirements):
        if one.name in call.values and (one.name in call.evidence or one.name in call.mentions):
            call.mentions[one.name] = call.values[one.name]
        elif call.mentions.get(one.name) and one.name not in call.problems:
            del call.mentions[one.name]
            call.records.pop(one.name, None)


class _Marking:
    def __init__(self, call: Call, tool: Tool, request: Request, memory: Memory, alone: bool) -> None:
        """Unless the call is `alone` in its request, the reader has dealt listed mentions out to its siblings."""
        self.call, self.tool, self.request, self.memory, self.alone = call, tool, request, memory, alone
        self.language, self.pointing = request.language, request.pointing
        self.read: dict[str, list[Span]] = {}
        self.taken: dict[str, list[Span]] = {}

    def mark(self, only: Collection[str] | None) -> None:
        call, tool, request = self.call, self.tool, self.request
        wanted = [one for one in tool.requirements if one.entity and not (one.from_record or one.from_caller)]
        wanted = sorted((one for one in wanted if only is None or one.name in only), key=lambda one: not one.required)
        main = next((one for one in wanted if one is subject(tool)), None)
        others = [one for one in wanted if one is not main]
        # What comes with the record, such as a ticket's project, narrows the search for it when it is said.
        places = [self._as_a_place(one) for one in dependants(main, tool.requirements)] if main else []
        self.read = {one.name: withdraw(call, tool, one, request) for one in (*wanted, *places)}
        set_aside(call, tool, [*wanted, *places], self.read, request)
        named_places = [span for one in places for span in request.named(one.entity)]

        if main and (phrases := self._phrases(main)):
            self._take(main, self._less_a_needed_name(phrases, others))
        for one in sorted(
            wanted, key=lambda one: not any(overlap(self.read[one.name], s) for s in request.named(one.entity))
        ):
            self._take(one, self._names_for(one, wanted))
        for one in wanted:
            self._take(one, self._oneself(one))
        for one in (*filter(None, [main]), *others):
            self._take(one, self._pronoun(one, main) or self._as_read(one))

        if main and main.name in self.taken:
            for span in self._qualify(main, places, named_places) if places else ():
                call.evidence |= {places[0].name: request.evidence(*span)} if only is None else {}
        elif main and only is None:
            call.mentions[main.name] = ""
        for one in others if main and only is None else ():
            if one.many and one.name in self.taken and (change := self._change(one)):
                call.changes[one.name] = change
        complete(call, tool, request)
        self._account_for_the_rest([*wanted, *places])

    def _as_a_place(self, requirement: Requirement) -> Requirement:
        known = domain(self.request.names.directory.tools, requirement.name)
        return replace(requirement, entity=requirement.entity or (known.entity if known else None), required=False)

    def _phrases(self, main: Requirement) -> list[Span]:
        """Mentions that are known by their form."""
        assert main.entity
        request, found = self.request, {}
        for span in request.matches(f"{self.pointing.named}|{self.pointing.unnamed}", main.entity):
            reference = parse(request[span], main.entity, self.language)
            # "As etiquetas dele" is about one ticket, and is no group of tickets.
            has_noun = overlap(request.matches("{noun}", main.entity), span)
            of_another = overlap(request.matches(self.pointing.personal), span)
            is_idle = reference.words and not has_noun and (of_another or not request.telling(span, main.entity))
            if reference != Reference() and not is_idle:
                found[span] = reference
        says_more = (one.several or one.numbers or is_ranked(request[at], self.language) for at, one in found.items())
        if is_small(main.entity) and not any(says_more) and request.named(main.entity):
            return []
        return self._chosen(list(found), main, lambda span: found[span].several and not found[span].numbers)

    def _less_a_needed_name(self, phrases: list[Span], others: Sequence[Requirement]) -> list[Span]:
        """In "marca o chamado do site urgente", the label that the tool needs ends the mention."""
        request, (start, end) = self.request, phrases[-1]
        for one in (one for one in others if one.required):
            named = [*request.named(one.entity), *filter(request.is_free, self.read[one.name])]
            inside = [a for a, b in named if start < a and b == end and not request.before(self.pointing.of, a)]
            if inside and all(overlap(phrases, span) for span in named):
                lead = request.before("{noun}", inside[0], one.entity)
                end = max(len(request[0, lead.start() if lead else inside[0]].rstrip()), start + 1)
        return [*phrases[:-1], (start, end)]

    def _names_for(self, requirement: Requirement, wanted: Sequence[Requirement]) -> list[Span]:
        """Names that its entity's list has, and that the command doesn't rule out."""
        request, read, entity = self.request, self.read[requirement.name], requirement.entity
        denying = NEVER if requirement.required else CUES[self.language].denying[0]  # "not urgent any more" names it
        against = rf"(?:{self.pointing.but}|{denying})(?: (?:{self.pointing.idle}|{{noun}})){{0,3}}"
        named = [span for span in request.named(entity, read) if not request.before(against, span[0], entity)]
        if not named:
            return []
        # The reader may have seen more of a name, or one that isn't known beside it.
        rivals = [span for one in wanted if one is not requirement for span in request.named(one.entity)]
        marked = [one for one in read if request.is_free(one) and not overlap(rivals, one)]
        marked = [one for one in marked if all(word.capital for word in content(request[one], self.language))]
        marked = [one for one in marked if sum(overlap([one], span) for span in named) < 2]
        widened = [next((_union(one, span) for one in marked if overlap([one], span)), span) for span in named]
        spans = sorted({*widened, *(one for one in marked if not overlap(widened, one))})
        if (
            requirement.many and self.alone and self.tool.effect == "read"
        ):  # each one narrows the list, wherever it stands
            return spans
        given = self.tool.effect == "write" and requirement is not subject(self.tool)
        return self._chosen(spans, requirement, lambda span: not (given and request.before(self.pointing.of, span[0])))

    def _chosen(
        self, spans: Sequence[Span], requirement: Requirement, is_preferred: Callable[[Span], bool]
    ) -> list[Span]:
        """One run of mentions that are listed together."""
        runs: list[list[Span]] = []
        joins = re.compile(f"{self.pointing.joins}|" if requirement.many else self.pointing.joins)
        for span in spans:
            if (
                (self.alone or requirement is subject(self.tool))
                and runs
                and joins.fullmatch(self.request.plain[runs[-1][-1][1] : span[0]].rstrip())
            ):
                runs[-1].append(span)
            else:
                runs.append([span])
        read = self.read[requirement.name]
        return max(runs, key=lambda run: (is_preferred(run[0]), any(overlap(read, one) for one in run)), default=[])

    def _oneself(self, requirement: Requirement) -> list[Span]:
        request, read = self.request, self.read[requirement.name]
        if not is_person(requirement.entity):
            return []
        loose = [span for span in request.matches(self.pointing.me) if requirement.required or overlap(read, span)]
        names_another = any(request.is_free(span) and request.telling(span, requirement.entity) for span in read)
        return request.matches(self.pointing.mine)[:1] or ([] if names_another else loose[-1:])

    def _pronoun(self, requirement: Requirement, main: Requirement | None) -> list[Span]:
        assert requirement.entity
        in_focus = any(one.entity == requirement.entity.name for one in self.memory.focus)
        person = is_person(requirement.entity)
        was_listed = any(one.entity == requirement.entity.name for one in self.memory.listed[:1])
        place = (
            rf"(?<=\w )(?:{self.pointing.of}|{self.pointing.into}) {{ordinal}}(?!\s+\w)"  # "the tickets of the second"
        )
        if was_listed and requirement is not main and (places := self.request.matches(place)):
            return places[:1]
        if requirement is not main and not (in_focus and (requirement.required or person)):
            return []
        return self.request.matches(
            self.pointing.personal if person and requirement is not main else self.pointing.pronoun
        )[:1]

    def _as_read(self, requirement: Requirement) -> list[Span]:
        """The reader's own spans, where they hold more than the tool's own words."""
        request, entity = self.request, requirement.entity
        kept = [span for span in self.read[requirement.name] if request.is_free(span) and request.telling(span, entity)]
        if requirement.required or requirement.name in self.taken or self.tool.effect == "write" or not entity:
            return kept
        # An optional filter is a poor home for a word that names no such record: "chamados de impressora".
        unknown = (span for span in kept if request.names.knows(request[span], entity) is False)
        strays = [
            span for span in unknown if request[span][0].islower() and not request.before("{noun}", span[0], entity)
        ]
        self.call.doubts += [Doubt("unused", request[span]) for span in strays]
        return [span for span in kept if span not in strays]

    def _qualify(self, main: Requirement, places: Sequence[Requirement], named: Sequence[Span]) -> list[Span]:
        """Gives a place to the mentions that have none of their own: "na loja, o 3", "o 3 e o 4 da loja"."""
        assert main.entity
        request, said, taken = self.request, self.call.values[main.name], self.taken[main.name]
        marked = [span for one in places for span in self.read[one.name]]
        spans = [span for span in named or marked if request.is_free(span) or overlap(taken[-1:], span)][:1]
        texts, used = said if isinstance(said, list) else [said], False
        for n, own in enumerate(taken if spans else ()):
            reference = parse(texts[n], main.entity, self.language)
            if (reference.words or reference.several) and not (
                reference.positions or reference.but or overlap(named, own)
            ):
                texts[n], used = f"{texts[n]} {request[spans[0]]}", True
        self.call.values[main.name] = texts if isinstance(said, list) else texts[0]
        request.take(spans if used else [])
        return spans if used else []

    def _change(self, requirement: Requirement) -> Literal["add", "remove"] | None:
        """ "Também o Caio" and "tira o Caio", for a tool that sets a record's whole list."""
        request, removing, spans = self.request, CUES[self.language].removing, self.taken[requirement.name]
        own = compiled(f"{self.pointing.besides}|{removing}", self.language).search(fold(self.tool.description))
        if self.tool.effect == "read" or own or getattr(self.tool.transport.real, "method", "") in ("POST", "DELETE"):
            return None
        lead = rf"(?:{removing})(?: (?:{self.pointing.idle}|{{noun}})){{0,3}}"
        verb_last = PHRASEBOOKS[self.language].order and any(at > spans[-1][1] for at, _ in request.matches(removing))
        if verb_last or request.before(lead, spans[0][0], requirement.entity):
            return "remove"
        return "add" if request.matches(self.pointing.besides) else None

    def _take(self, requirement: Requirement, spans: Sequence[Span]) -> None:
        if spans and requirement.name not in self.taken:
            texts = [self.request[span] for span in spans]
            self.call.values[requirement.name] = texts if requirement.many or len(texts) > 1 else texts[0]
            self.call.evidence[requirement.name] = self.request.evidence(spans[0][0], spans[-1][1])
            self.taken[requirement.name] = list(spans)
            self.request.take(spans)

    def _account_for_the_rest(self, wanted: Sequence[Requirement]) -> None:
        """A known name or a marked number that nothing took is a doubt. Other words may yet tell namesakes apart."""
        call, request = self.call, self.request
        nouns = (word for entity in self.tool.entities.values() for word in entity.words)
        said = fold(" ".join([*(str(call.values[name]) for name in self.taken), *nouns]))
        call.doubts = [one for one in call.doubts if one.reason != "unused" or not _holds(said, fold(one.text))]
        lost = {
            request[span] for one in wanted for span in request.named(one.entity) if request.telling(span, one.entity)
        }
        marked = [span for spans in self.read.values() for span in spans if request.is_free(span)]
        lost |= {request[span] for span in marked if any(not one.text.isalpha() for one in request.telling(span, None))}
        call.doubts += [doubt for text in sorted(lost) if (doubt := Doubt("unused", text)) not in call.doubts]
        words = request.telling((0, len(request.text)), wanted[0].entity if wanted else None)
        if not PHRASEBOOKS[self.language].order:  # a verb or a stray word names nothing, and no article leads to it
            words = [one for one in words if request.before(rf"(?:{self.pointing.idle})(?: \w+)?", one.start)]
        call.hints = [request[one.start, one.end] for one in words[:MOST_HINTS]]


def _holds(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?![0-9a-z])", text))


def _union(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])
