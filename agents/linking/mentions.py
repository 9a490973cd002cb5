"""Which words of a request point at which record. The reader's spans are checked against the names that the systems
have, and against the forms that a mention takes: "o segundo", "nele", "o chamado da impressora"."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from despachante.agents.calls import Call, Doubt, Evidence
from despachante.agents.command import Command
from despachante.agents.conversation import Memory
from despachante.agents.linking.memory import is_small, subject
from despachante.agents.linking.names import Names
from despachante.agents.linking.reading import names_records
from despachante.agents.linking.references import Reference, parse
from despachante.agents.linking.words import POINTING, Word, compiled, content, split
from despachante.languages import CUES, PHRASEBOOKS
from despachante.languages.grammar.text import NEVER, Text, fold
from despachante.tools.entities import Entity
from despachante.tools.tool import Requirement, Tool

Span = tuple[int, int]
TAKEN = "|"
MOST_HINTS, REACH = 8, 40


@dataclass(frozen=True)
class Marker:
    names: Names
    memory: Memory

    def mark(self, calls: Sequence[Call], tools: dict[str, Tool], command: Command) -> None:
        """Sets the `mentions` of calls that were just read."""
        for call in calls:
            if any(map(names_records, tools[call.name].requirements)):
                alone = sum((one.name, one.said) == (call.name, call.said) for one in calls) == 1
                _Request(self, call, tools[call.name], command, alone).mark(None)
                note_mentions(call, tools[call.name])

    def mark_reply(self, tool: Tool, said: Call, reply: Command, asked: Collection[str]) -> None:
        """The same for an answer or a correction, which need not name the record that the call is about."""
        if any(map(names_records, tool.requirements)):
            said.said = reply.origins[0], reply.origins[-1]
            _Request(self, said, tool, reply, alone=True).mark(asked or [one.name for one in tool.requirements])


def note_mentions(call: Call, tool: Tool) -> None:
    """After a call was read or changed for `as_read(tool)`."""
    for one in filter(names_records, tool.requirements):
        if one.name in call.values and (one.name in call.evidence or one.name in call.mentions):
            call.mentions[one.name] = call.values[one.name]
        elif call.mentions.get(one.name) and one.name not in call.problems:
            del call.mentions[one.name]
            call.records.pop(one.name, None)


class _Request:
    """The words of one call. `free` is them folded, less those that were taken."""

    def __init__(self, marker: Marker, call: Call, tool: Tool, command: Command, alone: bool) -> None:
        self.names, self.memory, self.call, self.tool, self.alone = marker.names, marker.memory, call, tool, alone
        self.language, self.pointing, self.source = command.language, POINTING[command.language], Text.of(command.sent)
        letters = (self.source.typed(n, n + 1) for n in range(len(self.source.plain)))
        self.text = "".join(" " if one.isspace() else unicodedata.normalize("NFC", one)[0] for one in letters)
        self.start, self.end = self._span(*(call.said or (command.origins[0], command.origins[-1])))
        self.free = " " * self.start + self.source.plain[self.start : self.end].ljust(len(self.text) - self.start)
        self.common = {word.text for word in split(f"{tool.title} {tool.own_words}", self.language)}
        self.taken: dict[str, list[Span]] = {}

    def mark(self, only: Collection[str] | None) -> None:
        tool, call = self.tool, self.call
        wanted = [one for one in tool.requirements if one.entity and not (one.from_record or one.from_caller)]
        wanted = sorted((one for one in wanted if only is None or one.name in only), key=lambda one: not one.required)
        read = {one.name: self._withdraw(one) for one in wanted}
        main = next((one for one in wanted if one is subject(tool)), None)
        qualifiers = [span for one in tool.requirements if one.from_record and main for span in self._withdraw(one)]
        for one in tool.requirements:
            self._set_aside(one, wanted, read)
        others = [one for one in wanted if one is not main]
        phrases = self._phrases(main, read[main.name]) if main else []
        if main and phrases:
            self._take(main, self._less_a_needed_name(phrases, others, read))
        for one in sorted(wanted, key=lambda one: not any(_overlap(read[one.name], span) for span in self._named(one))):
            self._take(one, [] if one.name in self.taken else self._names_for(one, read[one.name], wanted))
        for one in wanted:
            self._take(one, [] if one.name in self.taken else self._oneself(one, read[one.name]))
        for one in [*filter(None, [main]), *others]:
            spans = [] if one.name in self.taken else self._pronoun(one, main) or self._as_read(one, read[one.name])
            self._take(one, spans)
        if main and main.name in self.taken and len(self.taken[main.name]) == 1 and self._says(main).words:
            extra = [span for span in qualifiers if self._is_free(span)]
            call.values[main.name] = " ".join([call.values[main.name], *(self.text[a:b] for a, b in extra)])
            self._blank(extra)
        elif main and main.name not in self.taken and only is None:
            call.mentions[main.name] = ""
        for one in others if main and only is None else ():
            if one.many and one.name in self.taken and (change := self._change(one)):
                call.changes[one.name] = change
        self._account_for_the_rest(wanted)

    # What the reader gave.

    def _withdraw(self, requirement: Requirement) -> list[Span]:
        """Takes its value out of the call, and gives where that stood, if it is in this request."""
        call, name = self.call, requirement.name
        value, said = call.values.pop(name, None), call.evidence.pop(name, None)
        call.problems.pop(name, None)
        call.alternatives.pop(name, None)
        if said is None:
            return []
        call.doubts = [one for one in call.doubts if one not in (Doubt("shared", said.text), Doubt("value", said.text))]
        start, end = self._span(said.start, said.end)
        spans = []
        for item in value if isinstance(value, list) else [value]:
            at = self.source.plain.find(text := Text.of(str(item)).plain, start, end)
            spans.append((at, at + len(text)) if at >= 0 else (start, end))
        if self.start <= start and end <= self.end:
            return spans
        if requirement is not subject(self.tool):  # it was said for an earlier request, and may serve this one too
            call.values[name], call.evidence[name] = value, said
            call.doubts += [Doubt("shared", said.text)] if self.tool.effect == "write" else []
        return []

    def _set_aside(self, requirement: Requirement, wanted: Sequence[Requirement], read: dict[str, list[Span]]) -> None:
        """Another value's words name no record."""
        call, name = self.call, requirement.name
        if name not in call.evidence or requirement.type == "boolean":
            return
        if requirement.options:  # the reader's evidence for a choice is loose
            chosen = (one for one in requirement.options if one.value == call.values.get(name))
            forms = "|".join(re.escape(fold(str(form))) for one in chosen for form in (one.value, *one.synonyms))
            self._blank([one.span() for one in re.finditer(rf"\b(?:{forms})s?\b", self.free)] if forms else [])
            return
        if requirement.type == "text" and not (requirement.many or requirement.entity):
            self._give_up_a_name(requirement, wanted, read)
        if said := call.evidence.get(name):
            self._blank([self._span(said.start, said.end)])

    def _give_up_a_name(self, text: Requirement, wanted: Sequence[Requirement], read: dict[str, list[Span]]) -> None:
        """The reader may take a name for a search term, or let a title run on into "… in Support"."""
        call = self.call
        start, end = self._span(call.evidence[text.name].start, call.evidence[text.name].end)
        for other in () if self._is_quoted(start) else wanted:
            named = self._named(other)
            for at in (span[0] for span in named if span[1] == end):
                is_all = not content(self.text[start:at], self.language, other.entity)
                if is_all and not text.required and not self._before(self.pointing.about, start):
                    del call.values[text.name], call.evidence[text.name]
                    return
                lead = self._before(self.pointing.into, at, other.entity)
                if other.required and not read[other.name] and len(named) == 1 and lead and lead.start() > start:
                    call.values[text.name] = self.text[start : lead.start() - 1]
                    call.evidence[text.name] = self._evidence(start, lead.start() - 1)
                    return

    def _as_read(self, requirement: Requirement, spans: Sequence[Span]) -> list[Span]:
        """The reader's own spans, where they hold more than the tool's own words."""
        assert requirement.entity
        kept = [span for span in spans if self._is_free(span) and self._telling(span, requirement.entity)]
        if requirement.required or self.tool.effect == "write":
            return kept
        # An optional filter is a poor home for a word that names no such record: "chamados de impressora".
        strays = [span for span in kept if not self._may_name(span, requirement.entity)]
        self.call.doubts += [Doubt("unused", self.text[a:b]) for a, b in strays]
        return [span for span in kept if span not in strays]

    def _may_name(self, span: Span, entity: Entity) -> bool:
        said = self.text[span[0] : span[1]]
        labelled = self._before("{noun}", span[0], entity)
        return self.names.knows(said, entity) is not False or said[0].isupper() or bool(labelled)

    # The forms of a mention.

    def _phrases(self, main: Requirement, read: Sequence[Span]) -> list[Span]:
        assert main.entity
        pattern = compiled(f"{self.pointing.named}|{self.pointing.unnamed}", self.language, main.entity)
        found = [one.span() for one in pattern.finditer(self.free)]
        found = [
            span for span in found if parse(self.text[span[0] : span[1]], main.entity, self.language) != Reference()
        ]
        groups = [span for span in found if parse(self.text[span[0] : span[1]], main.entity, self.language).several]
        if is_small(main.entity) and not groups and self._named(main):
            return []
        return self._chosen(found, read, lambda span: span in groups)

    def _chosen(self, spans: Sequence[Span], read: Sequence[Span], is_preferred: Callable[[Span], bool]) -> list[Span]:
        """One run of mentions that are listed together."""
        runs: list[list[Span]] = []
        for span in spans:
            between = self.source.plain[runs[-1][-1][1] : span[0]].rstrip() if runs else ""
            joined = self.alone and runs and re.fullmatch(self.pointing.joins, between)
            runs[-1:] = [[*runs[-1], span]] if joined else [*runs[-1:], [span]]
        return max(runs, key=lambda run: (is_preferred(run[0]), any(_overlap(read, one) for one in run)), default=[])

    def _less_a_needed_name(
        self, phrases: list[Span], others: Sequence[Requirement], read: dict[str, list[Span]]
    ) -> list[Span]:
        """In "marca o chamado do site urgente", the label that the tool needs ends the mention."""
        start, end = phrases[-1]
        for one in (one for one in others if one.required):
            named = [*self._named(one), *(span for span in read[one.name] if self._is_free(span))]
            inside = [a for a, b in named if start < a and b == end and not self._before(self.pointing.of, a)]
            if inside and all(_overlap(phrases, span) for span in named):
                lead = self._before("{noun}", inside[0], one.entity)
                end = len(self.text[: lead.start() if lead else inside[0]].rstrip())
        return [*phrases[:-1], (start, end)]

    def _oneself(self, requirement: Requirement, read: Sequence[Span]) -> list[Span]:
        entity = requirement.entity
        if not entity or not (entity.self or entity.self_claim):
            return []
        sure = [one.span() for one in compiled(self.pointing.mine, self.language).finditer(self.free)]
        loose = [one.span() for one in compiled(self.pointing.me, self.language).finditer(self.free)]
        if requirement.required and any(self._is_free(span) and self._telling(span, entity) for span in read):
            loose = []  # "me passa a ficha do Zeca"
        return sure[:1] or [span for span in loose if requirement.required or _overlap(read, span)][-1:]

    def _pronoun(self, requirement: Requirement, main: Requirement | None) -> list[Span]:
        assert requirement.entity
        in_focus = any(one.entity == requirement.entity.name for one in self.memory.focus)
        is_a_person = bool(requirement.entity.self or requirement.entity.self_claim)
        if requirement is not main and not (in_focus and (requirement.required or is_a_person)):
            return []
        pattern = self.pointing.pronoun if requirement is main or not is_a_person else self.pointing.personal
        return [one.span() for one in compiled(pattern, self.language).finditer(self.free)][:1]

    def _change(self, requirement: Requirement) -> Literal["add", "remove"] | None:
        """ "Também o Caio" and "tira o Caio", for a tool that sets a record's whole list."""
        removing = CUES[self.language].removing
        own = compiled(f"{self.pointing.besides}|{removing}", self.language).search(fold(self.tool.description))
        if self.tool.effect == "read" or own or getattr(self.tool.transport.real, "method", "") in ("POST", "DELETE"):
            return None
        start, end = self.taken[requirement.name][0][0], self.taken[requirement.name][-1][1]
        beside = self.free[end:] if PHRASEBOOKS[self.language].order else ""  # where the verb comes last
        lead = rf"(?:{removing})(?: (?:{self.pointing.idle}|{{noun}})){{0,3}}"
        if self._before(lead, start, requirement.entity) or compiled(removing, self.language).search(beside):
            return "remove"
        return "add" if compiled(self.pointing.besides, self.language).search(self.free) else None

    # The names that the systems have.

    def _named(self, requirement: Requirement, read: Sequence[Span] = ()) -> list[Span]:
        assert requirement.entity
        text = "".join(
            own if free not in (" ", TAKEN) else free for own, free in zip(self.text, self.free, strict=True)
        )
        lead = f"{self.pointing.of}|{self.pointing.into}|{{noun}}"
        return [
            (one.start, one.end)
            for one in self.names.find(text, requirement.entity, self.common)
            if one.sure or _overlap(read, (one.start, one.end)) or self._before(lead, one.start, requirement.entity)
        ]

    def _names_for(self, requirement: Requirement, read: Sequence[Span], wanted: Sequence[Requirement]) -> list[Span]:
        cues = CUES[self.language]
        denying = NEVER if requirement.required else cues.denying[0]  # "it isn't urgent any more" names the label
        against = rf"(?:{self.pointing.but}|{denying})(?: (?:{self.pointing.idle}|{{noun}})){{0,3}}"
        named = [
            span for span in self._named(requirement, read) if not self._before(against, span[0], requirement.entity)
        ]
        if not named:
            return []
        # The reader may have seen more of a name, or one that isn't known beside it.
        rivals = [span for one in wanted if one is not requirement for span in self._named(one)]
        marked = [one for one in read if self._is_free(one) and not _overlap(rivals, one) and self._is_name(one)]
        marked = [one for one in marked if sum(_overlap([one], span) for span in named) < 2]
        widened = [next((_union(one, span) for one in marked if _overlap([one], span)), span) for span in named]
        spans = sorted({*widened, *(one for one in marked if not _overlap(widened, one))})
        writes = self.tool.effect == "write" and requirement is not subject(self.tool)
        return self._chosen(spans, read, lambda span: not (writes and self._before(self.pointing.of, span[0])))

    def _is_name(self, span: Span) -> bool:
        return all(word.capital for word in content(self.text[span[0] : span[1]], self.language))

    # Bookkeeping.

    def _take(self, requirement: Requirement, spans: Sequence[Span]) -> None:
        if spans:
            texts = [self.text[start:end] for start, end in spans]
            self.call.values[requirement.name] = texts if requirement.many or len(texts) > 1 else texts[0]
            self.call.evidence[requirement.name] = self._evidence(spans[0][0], spans[-1][1])
            self.taken[requirement.name] = list(spans)
            self._blank(spans)

    def _account_for_the_rest(self, wanted: Sequence[Requirement]) -> None:
        call = self.call
        said = [fold(call.evidence[name].text) for name in self.taken]
        call.doubts = [
            one for one in call.doubts if one.reason != "unused" or not any(fold(one.text) in text for text in said)
        ]
        lost = {self.text[a:b] for one in wanted for a, b in self._named(one) if self._telling((a, b), one.entity)}
        call.doubts += [doubt for text in sorted(lost) if (doubt := Doubt("unused", text)) not in call.doubts]
        words = self._telling((0, len(self.text)), wanted[0].entity if wanted else None)
        if not PHRASEBOOKS[self.language].order:  # a verb or a stray word names nothing, and no article leads to it
            words = [one for one in words if self._before(rf"(?:{self.pointing.idle})(?: \w+)?", one.start)]
        call.hints = [self.text[one.start : one.end] for one in words][:MOST_HINTS]

    def _telling(self, span: Span, entity: Entity | None) -> list[Word]:
        fillers = re.compile(f"{PHRASEBOOKS[self.language].fillers}|{self.pointing.me}|{self.pointing.glue}")
        words = content(self.free[span[0] : span[1]], self.language, entity)
        return [one for one in words if one.text not in self.common and not fillers.fullmatch(one.text)]

    def _says(self, requirement: Requirement) -> Reference:
        assert requirement.entity
        said = self.call.values[requirement.name]
        return parse(said, requirement.entity, self.language) if isinstance(said, str) else Reference()

    def _before(self, pattern: str, at: int, entity: Entity | None = None) -> re.Match[str] | None:
        return compiled(rf"(?:{pattern})(?= ?$)", self.language, entity).search(
            self.source.plain, max(at - REACH, 0), at
        )

    def _is_quoted(self, at: int) -> bool:
        return bool(re.search(r"""[:"'“‘«] ?$""", self.source.plain[:at]))

    def _is_free(self, span: Span) -> bool:
        return TAKEN not in self.free[span[0] : span[1]]

    def _blank(self, spans: Sequence[Span]) -> None:
        for start, end in spans:
            self.free = self.free[:start] + TAKEN * (end - start) + self.free[end:]

    def _span(self, start: int, end: int) -> Span:
        return bisect_left(self.source.starts, start), bisect_left(self.source.starts, end)

    def _evidence(self, start: int, end: int) -> Evidence:
        return Evidence(self.source.typed(start, end), self.source.starts[start], self.source.ends[end - 1])


def _overlap(spans: Sequence[Span], span: Span) -> bool:
    return any(start < span[1] and span[0] < end for start, end in spans)


def _union(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])
