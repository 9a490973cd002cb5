"""OpenAPI and Swagger files. They load by way of the YAML catalog that `tools import` writes, so the two agree."""

from dataclasses import dataclass, field
from pathlib import Path

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.names import describe_all, name_all, slug
from despachante.tools.formats.openapi.request import request_keys
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping, sequence
from despachante.tools.formats.openapi.systems import literal, system_for
from despachante.tools.formats.parsing import as_parsed
from despachante.tools.formats.source import Catalog, Skipped, Source
from despachante.tools.formats.wording import names_a_change
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.formats.yaml.scalars import suggest
from despachante.tools.prose import first_sentence
from despachante.values import fold

_PLAIN_FILE_NAMES = ("", "openapi", "swagger", "api", "spec", "api_docs")


@dataclass
class Conversion:
    systems: Node = field(default_factory=dict)
    tools: list[Node] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def changing_gets(self) -> list[str]:
        return [tool["name"] for tool in self.tools if tool.get("effect") == "write"]

    @property
    def document(self) -> Node:
        return {"format": 1, "systems": self.systems, "tools": self.tools}


def is_openapi(source: Source) -> bool:
    return isinstance(source.data, dict) and ("openapi" in source.data or "swagger" in source.data)


def load_openapi(source: Source) -> Catalog:
    conversion = convert(source)
    catalog = load_document(as_parsed(conversion.document), source.environment)
    return Catalog(catalog.tools, conversion.skipped + catalog.skipped)


def convert(source: Source) -> Conversion:
    spec, overrides = Spec(source.data), source.overrides
    operations = list(spec.operations())
    # Named before the filter, so that a name doesn't depend on the tags chosen.
    names = name_all(operations)
    wanted = _wanted_tags(operations, overrides.tags)
    label, conversion = _label(source.path), Conversion()
    for operation, name, description in zip(operations, names, describe_all(operations, names), strict=True):
        if wanted and not wanted & {fold(tag) for tag in operation.tags}:
            continue
        try:
            system, scopes = (
                (overrides.system, list[str]())
                if overrides.system
                else system_for(spec, operation, label.upper(), overrides.base_url)
            )
            keys = request_keys(spec, operation, description, _credentials(system))
            prose = [first_sentence(operation.node.get(key)) for key in ("summary", "description")]
            if operation.method == "GET" and names_a_change(name, operation.path, [description, *prose]):
                keys = {"effect": "write"} | keys
            tool = literal({"name": name, "description": description} | keys | ({"scopes": scopes} if scopes else {}))
            # One odd operation must not keep the others from loading.
            trial = {"systems": {label: {"base_url": "http://unset.invalid"}}, "tools": [tool]}
            load_document(as_parsed(trial), {})
        except CatalogError as error:
            place = f" (field {error.field!r})" if error.field else ""
            conversion.skipped.append(Skipped(f"{name} ({operation})", f"{error.problem}{place}. {error.cure}"))
        else:
            head = {"name": tool["name"], "description": tool["description"]}
            conversion.tools.append(head | {"system": _register(conversion.systems, system, label)} | tool)
    if not conversion.tools:
        reasons = " ".join(f"{one.name}: {one.reason}" for one in conversion.skipped[:5])
        raise CatalogError("no operation can be served", reasons or "Describe them under `paths`.")
    return conversion


def _wanted_tags(operations: list[Operation], tags: tuple[str, ...]) -> set[str]:
    known = {fold(tag): tag for operation in operations for tag in operation.tags}
    for tag in (tag for tag in tags if fold(tag) not in known):
        raise CatalogError(f"no operation has the tag {tag!r}", suggest(tag, list(known.values())), field="tags")
    return {fold(tag) for tag in tags}


def _label(path: Path) -> str:
    """Names the system and its variables: `pix.openapi.yaml` and `pix/openapi.json` have PIX_URL.

    The spec's own title would let it ask for another system's credentials.
    """
    label = slug(path.name.split(".")[0])
    label = slug(path.absolute().parent.name) if label in _PLAIN_FILE_NAMES else label
    return label if label.isascii() and label[:1].isalpha() else "api"


def _credentials(system: Node) -> list[str]:
    auth = sequence(system.get("auth")) or [system.get("auth")]
    return [*mapping(system.get("headers")), *(str(one["name"]) for one in auth if "name" in mapping(one))]


def _register(systems: Node, system: Node, label: str) -> str:
    name = next((name for name, known in systems.items() if known == system), None)
    name = name or (f"{label}_{len(systems) + 1}" if systems else label)
    systems[name] = system
    return name
