"""OpenAPI, Swagger and Postman files. They load by way of the YAML catalog that `tools import` writes."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.bundle import Neighbours
from despachante.tools.formats.openapi.choosing import chosen
from despachante.tools.formats.openapi.entities import Proposal, Proposer
from despachante.tools.formats.openapi.names import describe_all, name_all, slug
from despachante.tools.formats.openapi.postman import Collection, is_collection
from despachante.tools.formats.openapi.replies import Reply, columns, listing, reply_of, search_text
from despachante.tools.formats.openapi.request import request_keys
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping
from despachante.tools.formats.openapi.systems import credentials_of, literal, system_for
from despachante.tools.formats.parsing import as_parsed
from despachante.tools.formats.source import Catalog, Overrides, Skipped, Source, open_source
from despachante.tools.formats.wording import names_a_change
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.formats.yaml.scalars import suggest
from despachante.tools.prose import first_sentence
from despachante.tools.transports.request import PLACEHOLDER

_PLAIN_FILE_NAMES = ("", "openapi", "swagger", "api", "spec", "api_docs")
_NEIGHBOURS = (".json", ".yaml", ".yml")


@dataclass
class Conversion:
    systems: Node = field(default_factory=dict)
    entities: Node = field(default_factory=dict)
    tools: list[Node] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    parts: list[Path] = field(default_factory=list)  # the neighbouring files that were read

    @property
    def changing_gets(self) -> list[str]:
        return [tool["name"] for tool in self.tools if tool.get("effect") == "write"]

    @property
    def document(self) -> Node:
        entities = {"entities": self.entities} if self.entities else {}
        return {"format": 1, "systems": self.systems} | entities | {"tools": self.tools}


def is_openapi(source: Source) -> bool:
    return isinstance(source.data, dict) and (
        "openapi" in source.data or "swagger" in source.data or is_collection(source.data)
    )


def load_openapi(source: Source) -> Catalog:
    conversion = convert(source)
    catalog = load_document(as_parsed(conversion.document), source.environment, source.overrides.folder)
    return Catalog(catalog.tools, conversion.skipped + catalog.skipped, parts=conversion.parts)


def read_spec(source: Source) -> Spec:
    if is_collection(source.data):
        return Collection(source.data)
    return Spec(source.data, Neighbours(source.path.name, partial(_neighbour, source)))


def convert(source: Source, *, name: str = "", proposing: bool = False, earlier: Overrides | None = None) -> Conversion:
    """`name` names the system in place of the file. Entities and columns are proposed only for a person to review."""
    spec, overrides = read_spec(source), source.overrides
    try:
        operations = list(spec.operations())
    except CatalogError as error:
        raise spec.bundle.explained(error) from None
    # Named before the filter, so that a name doesn't depend on the operations chosen.
    names = name_all(operations)
    taken = chosen(list(zip(operations, names, strict=True)), overrides, earlier)
    label = _label(source.path.with_stem(name) if name else source.path)
    converter = _Converter(spec, overrides, label, Proposer(spec, operations) if proposing else None)
    for operation, own, description, wanted in zip(
        operations, names, describe_all(operations, names), taken, strict=True
    ):
        if wanted:
            converter.add(operation, own, description)
    conversion = converter.finish()
    if not conversion.tools:
        reasons = " ".join(f"{one.name}: {one.reason}" for one in conversion.skipped[:5])
        raise CatalogError("no operation can be served", reasons or "Describe them under `paths`.")
    for unused in overrides.fixed.keys() - converter.taken - (earlier.fixed.keys() if earlier else set()):
        raise CatalogError(
            f"no operation that is taken has a value named {unused!r}",
            suggest(unused, sorted(converter.taken)),
            field="set",
        )
    conversion.parts = [(source.path.parent / one).resolve() for one in spec.bundle.files]
    return conversion


class _Converter:
    def __init__(self, spec: Spec, overrides: Overrides, label: str, proposer: Proposer | None) -> None:
        self.spec, self.overrides, self.label, self.proposer = spec, overrides, label, proposer
        self.conversion = Conversion()
        self.taken: set[str] = set()  # the names of all requirements
        self._added: list[tuple[Operation, Reply, Node]] = []

    def add(self, operation: Operation, name: str, description: str) -> None:
        try:
            system, scopes = self._system(operation)
            keys = request_keys(self.spec, operation, description, credentials_of(system))
            prose = [first_sentence(operation.node.get(key)) for key in ("summary", "description")]
            if operation.method == "GET" and names_a_change(name, operation.path, [description, *prose]):
                keys = {"effect": "write"} | keys
            reply, fields = reply_of(self.spec, operation), mapping(keys.get("requirements"))
            self.taken |= fields.keys()
            rest = {
                "scopes": scopes,
                "returns": listing(self.spec, operation, reply),
                "search_text": search_text(operation, list(fields), reply),
            }
            for slot in self.overrides.fixed.keys() & set(PLACEHOLDER.findall(operation.path)):
                fields.pop(slot, None)
            keys = {key: value for key, value in (keys | rest).items() if value}
            tool = literal({"name": name, "description": description} | keys)
            self._try({"tools": [tool]})  # one odd operation must not keep the others from loading
        except CatalogError as raw:
            error = self.spec.bundle.explained(raw)
            place = f" (field {error.field!r})" if error.field else ""
            self.conversion.skipped.append(Skipped(f"{name} ({operation})", f"{error.problem}{place}. {error.cure}"))
        else:
            head = {"name": tool["name"], "description": tool["description"], "system": self._register(system)}
            self.conversion.tools.append(head | tool)
            self._added.append((operation, reply, self.conversion.tools[-1]))

    def finish(self) -> Conversion:
        if proposer := self.proposer:
            for operation, _, tool in self._added:
                self._link(proposer, operation, tool)
            for operation, reply, tool in self._added:
                self._describe_reply(proposer.returned(operation, reply, self.overrides.fixed), reply, tool)
        return self.conversion

    def _link(self, proposer: Proposer, operation: Operation, tool: Node) -> None:
        fields = mapping(tool.get("requirements"))
        for name, entity, given in list(proposer.links(operation, fields, self.overrides.fixed)):
            if name in self.overrides.fixed or {"options", "default"} & fields[name].keys():
                continue
            linked = fields[name] | literal({"entity": entity.name} | ({"given": given} if given else {}))
            try:
                written = self.conversion.entities.get(entity.name) or self._entity(entity)
                bare = {key: value for key, value in tool.items() if key != "system"}
                alone = {
                    key: {k: v for k, v in one.items() if k not in ("entity", "given")} for key, one in fields.items()
                }
                self._try(
                    {
                        "entities": {entity.name: _without_systems(written)},
                        "tools": [bare | {"requirements": alone | {name: linked}}],
                    }
                )
            except CatalogError:
                continue  # it stays a plain value
            for read in (one for one in written.values() if isinstance(mapping(one).get("system"), dict)):
                read["system"] = self._register(read["system"])
            self.conversion.entities[entity.name], fields[name] = written, linked

    def _entity(self, entity: Proposal) -> Node:
        written: Node = literal(entity.written())
        for kind, (operation, keys) in entity.reads.items():
            system, scopes = self._system(operation)
            accept = request_keys(self.spec, operation, "", ()).get("accept")
            written[kind] = {"system": system} | literal(
                keys | {key: one for key, one in (("accept", accept), ("scopes", scopes)) if one}
            )
        return written

    def _describe_reply(self, entity: Proposal | None, reply: Reply, tool: Node) -> None:
        returns = {"entity": entity.name} if entity and entity.name in self.conversion.entities else {}
        shown = columns(self.spec, reply, entity.value if entity else "") if reply.rows else {}
        if returns := returns | mapping(tool.get("returns")) | ({"columns": literal(shown)} if shown else {}):
            last = tool.pop("search_text", None)
            tool |= {"returns": returns} | ({"search_text": last} if last else {})

    def _system(self, operation: Operation) -> tuple[Node, list[str]]:
        if self.overrides.system:
            return self.overrides.system, []
        system, scopes = system_for(self.spec, operation, self.label.upper(), self.overrides.base_url)
        return system | ({"fixed": dict(self.overrides.fixed)} if self.overrides.fixed else {}), scopes

    def _register(self, system: Node) -> str:
        systems = self.conversion.systems
        name = next((name for name, known in systems.items() if known == system), None)
        name = name or (f"{self.label}_{len(systems) + 1}" if systems else self.label)
        systems[name] = system
        return name

    def _try(self, document: Node) -> None:
        system = {"base_url": "http://unset.invalid", "when_unset": "refuse", "fixed": self.overrides.fixed}
        load_document(as_parsed({"systems": {self.label: system}} | document), {})


def _without_systems(entity: Node) -> Node:
    return {
        key: {k: v for k, v in one.items() if k != "system"} if isinstance(one, dict) else one
        for key, one in entity.items()
    }


def _neighbour(source: Source, name: str) -> Any:
    if not name.lower().endswith(_NEIGHBOURS):
        raise CatalogError("the file is not JSON or YAML", f"End its name in one of {', '.join(_NEIGHBOURS)}.")
    if source.fetch:
        return source.fetch(name).data
    if not os.path.isfile(path := source.path.parent / name):  # noqa: PTH113 - Path's raises for a long name
        raise CatalogError("there is no such file", "Put it where the reference says, from the spec's folder.")
    return open_source(path, {}, Overrides()).data


def _label(path: Path) -> str:
    """Names the system and its variables: `pix.openapi.yaml` and `pix/openapi.json` have PIX_URL.

    The spec's own title would let it ask for another system's credentials.
    """
    label = slug(path.name.split(".")[0])
    label = slug(path.absolute().parent.name) if label in _PLAIN_FILE_NAMES else label
    return label if label.isascii() and label[:1].isalpha() else "api"
