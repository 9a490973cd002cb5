"""Entities proposed from a spec: `/customers/{id}` beside a `GET /customers` whose rows have that id and a name.

A wrong proposal would send one record's id for another's, so none is made on a guess about the id's field.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.replies import Reply, is_called, kind_of, listing, query_of, reply_of
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping
from despachante.tools.formats.wording import WORDING
from despachante.tools.transports.request import PLACEHOLDER

_ALSO_CALLED = {slot: name for one in WORDING.values() for slot, name in one.also_called.items()}
_PLURALS = sorted((rule for one in WORDING.values() for rule in one.plurals), key=lambda rule: not rule[1])
_NUMBERS = ("integer", "number")


@dataclass
class Proposal:
    name: str
    noun: str
    place: str  # the path of one record, with its placeholders unnamed
    slots: list[str]  # their names; the last takes the value
    value: str
    reply: Reply  # of the list
    is_top: bool  # no step of its path but the last is a noun
    reads: dict[str, tuple[Operation, Node]] = field(default_factory=dict)  # with the keys that a catalog writes
    fills: Node = field(default_factory=dict)

    @property
    def lister(self) -> Operation:
        return (self.reads.get("list") or self.reads["search"])[0]

    @property
    def needs(self) -> list[str]:
        return PLACEHOLDER.findall(self.lister.path)

    @property
    def is_everyone(self) -> bool:
        """Its list is no part of another record's, as a team's members are."""
        return not self.needs and self.is_top

    def in_reach(self, operation: Operation, known: Collection[str]) -> bool:
        """Whether what its reads need is known, or is in the operation's path by the same name and place."""
        needed = [found.end() for found in PLACEHOLDER.finditer(self.lister.path) if found[1] not in known]
        return operation.path.startswith(self.lister.path[: max(needed, default=0)])

    def written(self) -> Node:
        names = self.reply.names
        telling = [
            name
            for name, one in self.reply.record.items()
            if is_called("telling", name) and kind_of(one) not in ("object", "array")
        ]
        label = f"{{{names[0]}}}" if self.value in names else f"{{{names[0]}}} ({{{self.value}}})"
        keys = {
            "value": self.value,
            "names": names,
            "label": label,
            "details": [*names[1:], *telling][:2],
            "fills": self.fills,
        }
        plain = all(re.fullmatch(r"[\w-]+", name) for name in (names[0], self.value))
        return {key: value for key, value in keys.items() if value and (plain or key != "label")}


class Proposer:
    def __init__(self, spec: Spec, operations: Sequence[Operation]) -> None:
        self._spec = spec
        self._gets = {_shape(one.path): one for one in reversed(operations) if one.method == "GET" and not one.fault}
        self._posts = {_shape(one.path) for one in operations if one.method == "POST"}
        self.found: dict[str, Proposal] = {}  # by place
        tried = set()
        for operation in sorted(operations, key=lambda one: len(one.path)):
            for path in _record_paths(operation.path):
                if path not in tried and _shape(path) not in self.found:
                    tried.add(path)
                    with suppress(CatalogError):  # the operation's own import says what is wrong with it
                        self._propose(operation, path)

    def links(
        self, operation: Operation, requirements: Node, fixed: Collection[str]
    ) -> Iterator[tuple[str, Proposal, Node]]:
        """The requirements that name a record, each with what its entity's reads are to be given."""
        slots = PLACEHOLDER.findall(operation.path)
        for path in _record_paths(operation.path):
            entity, own = self.found.get(_shape(path)), PLACEHOLDER.findall(path)
            if entity and path == operation.path.rstrip("/") and self._adds(operation):
                entity = self._everyone(entity)
            if entity and own[-1] in requirements:
                yield (
                    own[-1],
                    entity,
                    {need: giver for need, giver in zip(entity.needs, own, strict=False) if need != giver},
                )
        for name, entry in requirements.items():
            usable = [
                one for one in self.found.values() if _refers(name, entry, one) and one.in_reach(operation, fixed)
            ]
            if name not in slots and usable:
                yield name, _nearest(usable), {}

    def returned(self, operation: Operation, reply: Reply, fixed: Collection[str]) -> Proposal | None:
        """The entity whose records the reply holds, if they can be told from those of the same kind elsewhere."""
        alike = [one for one in self.found.values() if reply.record and one.reply.record.keys() == reply.record.keys()]
        alike = [one for one in alike if one.in_reach(operation, {*fixed, *one.fills})]
        own = [one for one in alike if one.place == _shape(operation.path).removesuffix("/{}") + "/{}"]
        whole = [one for one in alike if len(alike) == 1 or one.is_everyone]
        return next(iter(own or whole), None)

    def _adds(self, operation: Operation) -> bool:
        """`PUT /teams/{id}/members/{user}` takes someone who is not in that list yet."""
        return operation.method in ("PUT", "POST") and _shape(operation.path).removesuffix("/{}") not in self._posts

    def _everyone(self, some: Proposal) -> Proposal | None:
        alike = (one for one in self.found.values() if one.reply.record.keys() == some.reply.record.keys())
        return next((one for one in alike if one.is_everyone and one.value == some.value), None)

    def _fills(self, entity: Proposal) -> Node:
        """A ticket that says its project, as `project.name` or `project_id`, spares people from saying it."""
        fills = {}
        for path in _record_paths(entity.lister.path):
            if parent := self.found.get(_shape(path)):
                for name, schema in entity.reply.record.items():
                    if slug(name) == f"{parent.noun}_{slug(parent.value)}":
                        fills[PLACEHOLDER.findall(path)[-1]] = name
                    elif re.fullmatch(f"{parent.noun}[a-z]*", slug(name)) and parent.value in mapping(
                        schema.get("properties")
                    ):
                        fills[PLACEHOLDER.findall(path)[-1]] = f"{name}.{parent.value}"
        return fills

    def _propose(self, operation: Operation, path: str) -> None:
        collection = _shape(path).removesuffix("/{}")
        stem = re.sub(r"(/\{\})+$", "", collection)
        searches = [
            one
            for shape, one in self._gets.items()
            if shape.rpartition("/")[0] == stem and is_called("search", shape.rpartition("/")[2])
        ]
        slots, noun = PLACEHOLDER.findall(path), _singular(slug(stem.rpartition("/")[2]))
        declared = next((one for one in self._spec.parameters(operation) if one.get("name") == slots[-1]), {})
        entity, is_top = None, all(re.fullmatch(r"|api|rest|v?[0-9.]+", step) for step in stem.split("/")[:-1])
        for source in filter(None, [self._gets.get(collection), *searches]):
            reply = reply_of(self._spec, source)
            value = _value_field(slots[-1], declared, noun, reply.record)
            if (
                reply.rows
                and reply.names
                and value
                and noun
                and (reads := self._lists(source, reply, source in searches))
            ):
                entity = entity or Proposal(self._name(noun, stem), noun, _shape(path), slots, value, reply, is_top)
                entity.reads = reads | entity.reads if value == entity.value else entity.reads
        if entity:
            self.found[entity.place] = entity
            entity.fills = self._fills(entity)
            self._add_single_reads(entity)

    def _lists(self, source: Operation, reply: Reply, is_search: bool) -> dict[str, tuple[Operation, Node]]:
        query = query_of(self._spec, source)
        text = next(
            (name for name, one in query.items() if is_called("searched", name) and kind_of(one) == "string"), None
        )
        keys, reads = listing(self._spec, source, reply), {}
        if (fixed := self._constants(source, text)) is None:
            return {}
        keys |= {"fixed": fixed} if fixed else {}
        if not is_search and not (text and query[text]["required"]):
            reads["list"] = source, {"request": str(source)} | keys
        if text:
            reads["search"] = source, {"request": f"{source}?{text}={{text}}"} | keys
        return reads

    def _constants(self, source: Operation, but: str | None = None) -> Node | None:
        """The defaults of what a read requires, or None when it needs more than a look-up can give."""
        needed = {
            name: one.get("default")
            for name, one in query_of(self._spec, source).items()
            if one["required"] and name != but
        }
        headers = [one for one in self._spec.parameters(source) if one.get("in") == "header" and one.get("required")]
        lacking = None in needed.values() or any(str(one.get("name")).lower() != "authorization" for one in headers)
        return None if lacking else needed

    def _add_single_reads(self, entity: Proposal) -> None:
        def fits(source: Operation) -> bool:
            record = reply_of(self._spec, source).record
            return {entity.value, entity.reply.names[0]} <= record.keys() and self._constants(source) == {}

        if (source := self._gets.get(entity.place)) and fits(source):
            names = iter([*entity.needs, *entity.slots[len(entity.needs) : -1], "value"])
            entity.reads["get"] = (
                source,
                {"request": f"GET {PLACEHOLDER.sub(lambda _: f'{{{next(names)}}}', source.path)}"},
            )
        for shape, source in self._gets.items():
            own = "{}" not in shape and is_called("own", shape.rpartition("/")[2]) and not entity.needs
            if own and reply_of(self._spec, source).record.keys() == entity.reply.record.keys() and fits(source):
                entity.reads["self"] = source, {"request": str(source)}

    def _name(self, noun: str, stem: str) -> str:
        taken, steps = {one.name for one in self.found.values()}, [_singular(slug(one)) for one in stem.split("/")]
        steps = [step for step in steps if step]
        longer = ("_".join(steps[-count:]) for count in range(1, len(steps) + 1))
        return next((name for name in longer if name not in taken), f"{noun}_{len(taken) + 1}")


def _shape(path: str) -> str:
    return PLACEHOLDER.sub("{}", path).rstrip("/")


def _record_paths(path: str) -> Iterator[str]:
    """Each start of the path that ends in a placeholder. Of several in a row, the last names the record."""
    for found in re.finditer(r"/\{[^{}/]+\}(?=/(?!\{)|$)", path):
        yield path[: found.end()]


def _singular(noun: str) -> str:
    return next(
        (re.sub(f"{ending}$", short, noun) for ending, short in _PLURALS if re.search(f"{ending}$", noun)), noun
    )


def _value_field(slot: str, declared: Node, noun: str, record: Node) -> str | None:
    fields = {slug(name): name for name, one in record.items() if kind_of(one) in (*_NUMBERS, "string")}
    name, steps = slug(slot), slug(slot).split("_")
    # "name of the repo" says which field a slot named after the record takes.
    described = slug(str(declared.get("description", ""))).split("_")[0] if name == noun else ""
    guesses = [
        name,
        name.removeprefix(f"{noun}_"),
        _ALSO_CALLED.get(name),
        "id" if "id" in (steps[0], steps[-1]) else None,
        described,
    ]
    return next((fields[guess] for guess in guesses if guess in fields), None)


def _refers(name: str, entry: Node, entity: Proposal) -> bool:
    """By a name like `customer_id`, or by the bare noun with a question that says id."""
    if slug(entity.value) != "id" or "options" in entry or entry.get("type") not in ("text", *_NUMBERS):
        return False
    steps = [step for step in slug(name).split("_") if step not in ("id", "ids")]
    says_id = bool({"id", "ids"} & {*slug(name).split("_"), *slug(str(entry.get("question"))).split("_")})
    same_kind = (entry["type"] in _NUMBERS) == (kind_of(entity.reply.record[entity.value]) in _NUMBERS)
    return _singular("_".join(steps)) == entity.noun and says_id and same_kind


def _nearest(entities: list[Proposal]) -> Proposal:
    return max(entities, key=lambda one: (len(one.needs), one.is_top, -len(one.place)))
