"""Looks records up in the systems, as the caller."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from threading import Lock
from typing import Any

from cachetools import TTLCache

from despachante.agents.acting.execute import Executor
from despachante.agents.acting.identity import bind, claim, lacking
from despachante.agents.answering.rows.cells import Locale, items
from despachante.agents.calls import Call, Record
from despachante.agents.conversation import Caller, Result
from despachante.agents.filling.building import settle
from despachante.agents.linking.reading import domain, index
from despachante.agents.replies.meanings import meaning_of
from despachante.tools.entities import Entity, field_of
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import spell
from despachante.tools.tool import Tool, words
from despachante.tools.toolbox import Toolbox

SMALL, LARGEST = 300, 1000  # rows of a list that is read whole: where there is a search, and where there is none
MOST_FOUND = 100  # rows of one search
MOST_SCOPES = 12  # such as the projects in which a ticket's number is tried
KEPT_SECONDS, KEPT_ROWS = 30, 50_000
NO_SUCH_RECORD = (None, 400, 404, 410, 422)


class Unavailable(Exception):
    """Look-ups are off in this turn."""


class NotAllowed(Exception):
    """The caller may use none of the reads that would find the record."""


class LookUpFailed(Exception):
    def __init__(self, result: Result) -> None:
        self.result, self.mention = result, ""
        super().__init__(result.name)


@dataclass(frozen=True)
class Listing:
    records: tuple[Record, ...]
    complete: bool = True


class Recent:
    """What look-ups gave a moment ago. It is in memory only, and each caller's is their own."""

    def __init__(self) -> None:
        self._listings: TTLCache[str, Listing] = TTLCache(KEPT_ROWS, KEPT_SECONDS, getsizeof=_size)
        self._lock = Lock()

    def get(self, key: str) -> Listing | None:
        with self._lock:
            return self._listings.get(key)

    def put(self, key: str, listing: Listing) -> None:
        with self._lock:
            self._listings[key] = listing

    def clear(self) -> None:
        with self._lock:
            self._listings.clear()


@dataclass
class Directory:
    """One turn's look-ups. `given` is what a read needs of the call, such as the project of a label."""

    tools: Toolbox
    caller: Caller
    locale: Locale
    recent: Recent
    executor: Callable[[], Executor] | None  # None: nothing may be sent
    _read: dict[str, Listing | LookUpFailed] = field(default_factory=dict)  # in this turn
    _stale: bool = False  # something came from an earlier turn
    _afresh: bool = False

    def record(self, entity: Entity, row: Any, scope: Mapping[str, Any] | None = None) -> Record | None:
        if not isinstance(row, dict) or type(value := entity.value_of(row)) not in (str, int, float):
            return None
        wanted = index(self.tools).fields.get(entity.name, ())
        fields = {name: own for name in wanted if _is_plain(own := field_of(row, name))}
        fields |= {name: [] for name in wanted if "." in name and row.get(name.partition(".")[0], 0) is None}
        told = dict(zip(entity.key[1:], entity.key_of(row)[1:], strict=True)) | entity.details_of(row)
        detail = " · ".join(dict.fromkeys(text for name, own in told.items() for text in self._texts(name, own)))
        key = repr(entity.key_of(row))
        return Record(
            entity.name, value, entity.label_of(row), detail, entity.names_of(row), key, fields, {**(scope or {})}
        )

    def everything(self, entity: Entity, given: Mapping[str, Any]) -> Listing | None:
        """None where there is no list that the caller may read."""
        return self._across(entity, entity.list, given, {}, SMALL if self.may_use(entity.search) else LARGEST)

    def search(self, entity: Entity, given: Mapping[str, Any], text: str) -> Listing | None:
        return self._across(entity, entity.search, given, {entity.search_by: text}, MOST_FOUND)

    def get(self, entity: Entity, given: Mapping[str, Any], value: Any) -> Listing | None:
        return self._across(entity, entity.get, given, {entity.get_by: value}, 1)

    def own(self, entity: Entity) -> Record | None:
        if entity.self_claim:
            value = claim(self.caller.claims, entity.self_claim)
            return None if type(value) not in (str, int) or value == "" else bare(entity, value)
        found = self._across(entity, entity.self, {}, {}, 1)
        return found.records[0] if found and found.records else None

    def listed(
        self, call: Call, tool: Tool, entity: Entity, most: int, scope: Mapping[str, Any] | None = None
    ) -> Listing:
        """The records that a read gives now."""
        if self.executor is None:
            raise Unavailable
        executor = self.executor()
        # What the audit hides of the call that is served, it hides of the look-up too.
        private = {
            name for name, value in call.values.items() if any(str(value) in word for word in executor.state.private)
        }
        tool = replace(
            tool,
            requirements=tuple(replace(one, masked=True) if one.name in private else one for one in tool.requirements),
        )
        found = executor.rows(call, tool, most)
        if found.failure:
            raise LookUpFailed(found.failure)
        records = tuple(filter(None, (self.record(entity, row, scope) for row in found.rows)))
        if found.rows and not records and call.name != (entity.get and entity.get.name):
            # "Not found" would hide the slip in the catalog.
            problem = f"No row of {tool.name} has {entity.value!r}. Check `value` and `rows` of entities.{entity.name}."
            raise LookUpFailed(Result(tool.name, "failed", problem, outcome="failed", title=tool.title))
        return Listing(records, found.complete)

    def may_use(self, read: Tool | None) -> bool:
        return read is not None and self.caller.may_use(read.roles) and not lacking(read, self.caller)

    def refresh(self) -> bool:
        """Has later look-ups ask the system again. False if all that was used so far came from there."""
        was_stale, self._stale, self._afresh = self._stale, False, True
        return was_stale

    def _texts(self, field: str, value: Any) -> list[str]:
        """A detail as an answer would show it."""
        meaning = meaning_of(words(field), self.locale.language)
        plain = (one for one in items(value) if type(one) in (str, int, float))
        if meaning == "amount":
            return [self.locale.text(one, "number", "money") for one in plain]
        return [self.locale.text(one, "date" if isinstance(one, str) else "text", meaning) for one in plain]

    def _across(
        self, entity: Entity, read: Tool | None, given: Mapping[str, Any], own: dict[str, Any], most: int
    ) -> Listing | None:
        """Where the call doesn't give what the read needs, it is made for each value that this could have."""
        if read is None or not self.may_use(read):
            return None
        needs = [one for one in entity.needs(read) if not _is_supplied(read, one)]
        domains = [[given[need]] if need in given else self._domain(need, entity) for need in needs]
        scopes = [dict(zip(needs, one, strict=True)) for one in product(*domains)]
        if not 0 < len(scopes) <= MOST_SCOPES:
            return None
        found = [self._listing(entity, read, scope, own, most) for scope in scopes]
        return Listing(tuple(record for one in found for record in one.records), all(one.complete for one in found))

    def _domain(self, need: str, entity: Entity) -> list[Any]:
        if not (requirement := domain(self.tools, need)):
            return []
        other = requirement.entity
        plain = other and other != entity and other.list and not other.needs(other.list)
        found = self.everything(other, {}) if other and plain else None
        return [one.fields.get(requirement.entity_field) for one in found.records] if found and found.complete else []

    def _listing(self, entity: Entity, read: Tool, scope: dict[str, Any], own: dict[str, Any], most: int) -> Listing:
        if self.executor is None:
            raise Unavailable
        who = self.caller.name, self.caller.claims, self.caller.token, self.tools.fingerprint
        written = self.locale.language, self.locale.now.utcoffset()
        key = hashlib.sha256(ascii((who, written, entity.name, read.fingerprint, scope, own)).encode()).hexdigest()
        if key not in self._read and not self._afresh and (kept := self.recent.get(key)):
            self._stale = True
            return kept
        if key not in self._read:
            try:
                self._read[key] = listing = self._fetch(entity, read, scope, own, most)
                self.recent.put(key, listing)
            except LookUpFailed as failure:  # a system that is down is waited for once
                self._read[key] = failure
        if isinstance(found := self._read[key], LookUpFailed):
            raise found
        return found

    def _fetch(self, entity: Entity, read: Tool, scope: dict[str, Any], own: dict[str, Any], most: int) -> Listing:
        values = scope | own
        try:
            call = Call(
                read.name, {one.name: spell(one, values[one.name]) for one in read.requirements if one.name in values}
            )
        except Invalid:
            return Listing(())
        bind(call, read, self.caller)
        try:
            return self.listed(settle(call, read), read, entity, most, scope)
        except LookUpFailed as failure:
            result = failure.result
            if read is entity.get and result.outcome == "failed" and result.http_status in NO_SUCH_RECORD:
                return Listing(())
            raise


def bare(entity: Entity, value: Any, field: str = "") -> Record:
    """A record of which only the value is known."""
    return Record(entity.name, value, str(value), key=repr((value,)), fields={field or entity.value: value})


def _is_supplied(read: Tool, need: str) -> bool:
    return any(one.name == need and (one.from_caller or "default" in one.schema) for one in read.requirements)


def _is_plain(value: Any) -> bool:
    return all(type(one) in (str, int, float, bool) for one in (value if isinstance(value, list) else [value]))


def _size(listing: Listing) -> int:
    return len(listing.records) + 1
