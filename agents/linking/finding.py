"""From a mention to no record, one or several: among those that the conversation has shown, and then in the system."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from despachante.agents.calls import Record
from despachante.agents.conversation import Memory
from despachante.agents.linking.directory import Directory, Listing, NotAllowed, bare
from despachante.agents.linking.matching import PLURAL, Fit, best, fit, nearest
from despachante.agents.linking.memory import is_person, is_small
from despachante.agents.linking.references import Reference, is_ranked, name_in, parse
from despachante.agents.linking.words import POINTING, Word, compiled, split, without_particle
from despachante.languages.grammar.text import fold
from despachante.tools.entities import Entity

MOST_ROWS = 50  # that one command may act on
MOST_NEAREST, MOST_SEARCHES, MOST_EMBEDDED = 3, 6, 150
OPENING = 4  # letters of a word that are searched for, as a system forgives neither typos nor accents
PARAPHRASE, CLEAR_LEAD, RELATED = 0.55, 0.1, 0.4  # cosines

Trouble = Literal["namesakes", "not_found", "not_shown", "too_many", "not_allowed", "not_held"]


@dataclass(frozen=True)
class Wanted:
    """What a call says of the record besides its mention."""

    entity: Entity
    given: Mapping[str, Any] = field(default_factory=dict)
    sent: tuple[str, ...] = ()  # the fields that it takes: records that agree in them are one
    sets: Mapping[str, Any] = field(default_factory=dict)  # a record that has these already is hardly the one meant
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Found:
    records: Sequence[Record] = ()  # all are meant or, with `trouble`, they are what to choose from
    trouble: Trouble | None = None
    doubt: Literal["value", "page"] | None = None


@dataclass(frozen=True)
class Finder:
    directory: Directory
    memory: Memory
    language: str
    nearness: Callable[[str, Sequence[str]], list[float]]
    group: Callable[[str, Entity], Listing | None]  # the records that a description gives, read with a listing tool

    def find(self, text: str, wanted: Wanted) -> Found:
        found = self._find(text, wanted)
        if (found.trouble == "not_found" or found.doubt == "value") and self.directory.refresh():
            found = self._find(text, wanted)  # the record may be newer than the cached list
        return Found(trouble="too_many") if not found.trouble and len(found.records) > MOST_ROWS else found

    def knows(self, text: str, entity: Entity) -> bool:
        """Whether some record has the words in its name."""
        words = parse(text, entity, self.language).words
        with suppress(NotAllowed):
            fits = best(words, self._candidates(text, words, Wanted(entity)).records, self.language)
            return any(one.named and not one.is_guess for one in fits)
        return False

    def _find(self, text: str, wanted: Wanted) -> Found:
        entity = wanted.entity
        reference = parse(text, entity, self.language)
        listed = _suiting(self.memory.listed, wanted)
        try:
            if reference.but:
                return self._all_but(text[: text.rindex(reference.but)].rstrip().rpartition(" ")[0], reference, wanted)
            if reference.positions and (listed or not reference.words):
                places = [n - (n > 0) for n in reference.positions]
                shown = all(-len(listed) <= n < len(listed) for n in places)
                doubt: Literal["page"] | None = "page" if self.memory.partial and min(places) < 0 else None
                return Found([listed[n] for n in places], doubt=doubt) if shown else Found(listed, "not_shown")
            if reference.positions:
                return Found(trouble="not_shown")
            if reference.own and not reference.words and is_person(entity):
                return self._own(wanted)
            if not reference.words and not reference.own:
                return self._pointed_at(text, reference, wanted)
            if reference.numbers and (found := self._numbered(reference, wanted)):
                return found
            return self._described(text, reference, wanted)
        except NotAllowed:
            return Found(trouble="not_allowed")

    def _own(self, wanted: Wanted) -> Found:
        if not (own := self.directory.own(wanted.entity)):
            return Found(trouble="not_shown")
        known = self._with_value(str(own.value), wanted) if wanted.entity.self_claim else ()
        return Found(known[:1] or [own])

    def _pointed_at(self, text: str, reference: Reference, wanted: Wanted) -> Found:
        """ "It", "them", or no word at all."""
        focus, listed = _suiting(self.memory.focus, wanted), _suiting(self.memory.listed, wanted)
        if reference.several:
            shown = focus if len(focus) > 1 else listed or focus
            every = compiled(POINTING[self.language].every, self.language).search(fold(text))
            unseen = not shown or (self.memory.partial and shown is listed)
            if every and unseen and not reference.count and (whole := self._all(text, wanted.entity)):
                return _whole(whole, wanted)
            if not shown or reference.count not in (None, len(shown)):
                return Found(trouble="not_shown")
            return Found(shown, doubt="page" if self.memory.partial and shown is listed else None)
        if not text and self.memory.topic != wanted.entity.name:
            focus = []
        if not text and (hinted := self._hinted(wanted, focus)):
            return hinted
        if len(focus) == 1 or (focus and not text):
            return Found(focus)
        return Found(focus or listed, "not_shown")

    def _all(self, text: str, entity: Entity) -> Listing | None:
        """Every row of the last list or count. With none, "all the tickets" are those that a list would show."""
        if not (source := self.memory.source) or self.memory.topic != entity.name:
            return self.group(text, entity)
        tool = self.directory.tools.named.get(source.name)
        query = source.query and replace(source.query, skip=0)
        again = replace(deepcopy(source), query=query)
        return self.directory.listed(again, tool, entity, MOST_ROWS) if tool else None

    def _hinted(self, wanted: Wanted, focus: Sequence[Record]) -> Found | None:
        """The reader marked no mention, but a word that nothing took may be in a record's name."""
        words = split(text := " ".join(wanted.hints), self.language)
        if not words or any(fit(words, one, self.language).named for one in focus):
            return None
        fits = best(words, self._candidates(text, words, wanted).records, self.language)
        found = self._sole([one.record for one in fits if one.named and one.weakest >= PLURAL], wanted)
        return replace(found, doubt="value") if found.records else None

    def _numbered(self, reference: Reference, wanted: Wanted) -> Found | None:
        others = [one for one in reference.words if not without_particle(one.text, self.language).isdecimal()]
        if len(reference.numbers) > MOST_ROWS:
            return Found(trouble="too_many")
        records, doubtful = list[Record](), False
        for number in reference.numbers:
            shown = [one for one in self._remembered(wanted) if _has_value(one, number)]
            fitting = self._qualified(shown, others) or self._qualified(
                self._with_value(number, wanted, others), others
            )
            if not fitting and others and len(anywhere := self._with_value(number, wanted)) == 1:
                # "The 12 of the printer": the number decides, unless the whole is some other record's name.
                named = best(reference.words, self._candidates("", reference.words, wanted).records, self.language)
                fitting, doubtful = [] if any(not one.unmatched for one in named) else anywhere, True
            if not fitting:
                return Found(trouble="not_found") if len(reference.numbers) > 1 else None
            if (found := self._sole(fitting, wanted)).trouble:
                return found if len(reference.numbers) == 1 else Found(trouble="namesakes")
            records += found.records
        return Found(records, doubt="value" if doubtful else None)

    def _qualified(self, records: Sequence[Record], words: Sequence[Word]) -> list[Record]:
        return [one for one in records if not fit(words, one, self.language).unmatched]

    def _with_value(self, value: str, wanted: Wanted, others: Sequence[Word] = ()) -> list[Record]:
        entity, directory = wanted.entity, self.directory
        whole = directory.everything(entity, wanted.given)
        found = [one for one in whole.records if _has_value(one, value)] if whole else []
        if found and whole and (whole.complete or len(entity.key) < 2):
            return found
        # A list may leave some out, such as the closed ones.
        got = directory.get(entity, wanted.given, value)
        if got is None and others and entity.get and len(needs := entity.needs(entity.get)) == 1:
            got = directory.get(entity, {needs[0]: others[0].text}, value)  # "12 in support"
        if got is None and not (whole and whole.complete):
            got = directory.search(entity, wanted.given, value)
            found += [one for one in got.records if _has_value(one, value)] if got else []
            # With no read that could tell, the id is taken as given.
            return found or ([bare(entity, value)] if wanted.sent == (entity.value,) else [])
        return list(got.records) if got else found

    def _described(self, text: str, reference: Reference, wanted: Wanted) -> Found:
        words, entity, language = reference.words, wanted.entity, self.language
        if (reference.several or not words) and (whole := self.group(text, entity)):
            if reference.several:
                return self._among_the_listed(text, whole, wanted)
            return self._sole(whole.records, wanted, whole.complete)
        if not words:
            return Found(trouble="not_shown")
        shown = [one.record for one in best(words, self._remembered(wanted), language) if not one.is_guess]
        if shown and not reference.several:
            focus = [one for one in shown if one in self.memory.focus]
            return self._sole(focus if len(focus) == 1 else shown, wanted)
        name = name_in(text, entity, language)
        pool = self._candidates(text, words, wanted)
        if same := [one for one in pool.records if _has_value(one, name) and not _is_a_first_name(name, pool.records)]:
            return self._sole(same, wanted)
        fits = best(words, pool.records, language)
        if reference.several:
            every = [one for one in pool.records if not fit(words, one, language).is_guess]
            return _whole(Listing(tuple(every), pool.complete), wanted)
        if fits and not fits[0].unmatched and fits[0].named:
            found = self._sole([one.record for one in fits], wanted, pool.complete)
            return replace(found, doubt="value") if fits[0].is_guess else found
        if " " not in name and not (entity.list and pool.complete) and (got := self._by_code(name, wanted)):
            return self._sole(got, wanted)
        describes = not is_small(entity) or is_ranked(text, language)  # "Caio's", "the oldest"
        if describes and (whole := self.group(text, entity)) and whole.records:
            return self._sole(whole.records, wanted, whole.complete)
        if fits and not fits[0].unmatched:
            return self._sole([one.record for one in fits], wanted, pool.complete)
        return self._in_other_words(name, words, fits, pool.records, wanted)

    def _among_the_listed(self, text: str, group: Listing, wanted: Wanted) -> Found:
        """After a list, "the paid ones" are its paid rows, and "the paid orders" are any."""
        entity, found = wanted.entity, _whole(group, wanted)
        follows = self.memory.source and self.memory.topic == entity.name
        if found.trouble or not follows or compiled("{noun}", self.language, entity).search(fold(text)):
            return found
        rows = self._all(text, entity)
        keys = {one.key for one in rows.records} if rows and rows.complete else set()
        among = [one for one in found.records if one.key in keys]
        return Found(among) if among else replace(found, doubt="value")

    def _by_code(self, name: str, wanted: Wanted) -> Sequence[Record]:
        """An id that is no number: "ABC-12", a login."""
        if re.search(r"\d", name):
            return self._with_value(name, wanted)
        return got.records if (got := self.directory.get(wanted.entity, wanted.given, name)) else ()

    def _in_other_words(
        self, name: str, words: Sequence[Word], fits: Sequence[Fit], pool: Sequence[Record], wanted: Wanted
    ) -> Found:
        """Part of a title will do, or a paraphrase, as a doubt. Part of a person's name is another person."""
        partly = [one for one in fits if one.named and 2 * len(one.unmatched) <= len(words)]
        if any(one.proper for one in partly):
            return Found([one.record for one in partly], "not_found")
        if len((sole := self._sole([one.record for one in partly], wanted)).records) == 1:
            return replace(sole, doubt="value")
        titled = [one for one in (sole.records or pool) if one.names and not fit((), one, self.language).proper]
        titled = titled[:MOST_EMBEDDED]
        scores = self.nearness(name, [one.names[0] for one in titled]) if titled else []
        ranked = sorted(zip(scores, titled, strict=True), key=lambda pair: -pair[0])
        if ranked and ranked[0][0] >= PARAPHRASE and all(ranked[0][0] - score >= CLEAR_LEAD for score, _ in ranked[1:]):
            return Found([ranked[0][1]], doubt="value")
        if sole.records:
            return sole
        near = [*(one.record for one in fits if one.named), *nearest(name, pool, MOST_NEAREST)]
        near += [one for score, one in ranked if score >= RELATED]
        return Found(_distinct(near, wanted)[:MOST_NEAREST], "not_found")

    def _all_but(self, text: str, reference: Reference, wanted: Wanted) -> Found:
        whole = self._find(text, wanted)
        if whole.trouble:
            return whole
        among = replace(self, memory=replace(self.memory, listed=tuple(whole.records)))
        left_out = among._find(reference.but, wanted)
        keys = {one.key for one in left_out.records}
        # Namesakes among the rows are all left out; words that pick none of them must not be passed over.
        if left_out.trouble not in (None, "namesakes") or keys.isdisjoint(one.key for one in whole.records):
            return Found(trouble="not_found")
        kept = [one for one in whole.records if one.key not in keys]
        return Found(kept, None if kept else "not_found", left_out.doubt or whole.doubt)

    def _candidates(self, text: str, words: Sequence[Word], wanted: Wanted) -> Listing:
        """A small list whole; of a large one, what a search gives for the name, for each word, then for its start."""
        entity, directory = wanted.entity, self.directory
        whole = directory.everything(entity, wanted.given)
        if whole and whole.complete:
            return whole
        said = [text[one.start : one.end] if text else one.text for one in words]
        said = sorted((without_particle(one, self.language) for one in said), key=len, reverse=True)
        queries = [name_in(text, entity, self.language), *said, *(one[:OPENING] for one in said)]
        found: list[Record] = []
        for query in list(dict.fromkeys(filter(None, queries)))[:MOST_SEARCHES]:
            if (listing := directory.search(entity, wanted.given, query)) is None:
                break
            found += listing.records
            if any(not one.unmatched for one in best(words, listing.records, self.language)):
                return Listing(tuple(_distinct(found, wanted)), listing.complete)
        reads = [one for one in (entity.list, entity.search) if one]
        if reads and not any(map(directory.may_use, reads)) and not re.search(r"\d", text):
            raise NotAllowed
        return Listing(tuple(_distinct([*found, *(whole.records if whole else ())], wanted)), complete=False)

    def _remembered(self, wanted: Wanted) -> list[Record]:
        return _distinct(_suiting([*self.memory.focus, *self.memory.listed], wanted), wanted)

    def _sole(self, records: Iterable[Record], wanted: Wanted, complete: bool = True) -> Found:
        """Sets aside the namesakes that the rest of the command speaks against."""
        left = _distinct(records, wanted)
        hints = split(" ".join(wanted.hints), self.language)
        if len(left) > 1 and hints:
            left = [one.record for one in best(hints, left, self.language) if one.weakest >= PLURAL] or left
        left = [one for one in left if not _is_so_already(one, wanted.sets)] or left
        if len(left) == 1:
            return Found(left, doubt=None if complete else "value")
        return Found(left[:MOST_ROWS], "namesakes" if left else "not_found")


def _whole(listing: Listing, wanted: Wanted) -> Found:
    if not listing.complete:
        return Found(trouble="too_many")
    records = [one for one in listing.records if not _is_so_already(one, wanted.sets)]
    return Found(records, None if records else "not_found")


def in_scope(record: Record, wanted: Wanted) -> bool:
    same_place = all(wanted.given.get(need, value) == value for need, value in record.scope.items())
    return record.entity == wanted.entity.name and same_place


def _suiting(records: Iterable[Record], wanted: Wanted) -> list[Record]:
    return [one for one in records if in_scope(one, wanted)]


def _distinct(records: Iterable[Record], wanted: Wanted) -> list[Record]:
    found: dict[str, Record] = {}
    for one in records:
        found.setdefault(repr([one.fields.get(name, one.key) for name in wanted.sent] or one.key), one)
    return list(found.values())


def _has_value(record: Record, text: str) -> bool:
    return fold(str(record.value)) in (fold(text), text.lstrip("0"))


def _is_a_first_name(name: str, records: Sequence[Record]) -> bool:
    """One Marina's login may be `marina`, which doesn't make her the one meant."""
    return sum(any(fold(own).startswith(f"{fold(name)} ") for own in one.names) for one in records) > 1


def _is_so_already(record: Record, sets: Mapping[str, Any]) -> bool:
    known = [name for name in sets if name in record.fields]
    return bool(known) and all(record.fields[name] == sets[name] for name in known)
