"""The YAML catalog format. docs/catalog.md describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.mcp.systems import is_server
from despachante.tools.formats.source import Catalog, Skipped
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.building import Scope, overlaid_tool, own_tool
from despachante.tools.formats.yaml.entities import link, load_entity
from despachante.tools.formats.yaml.includes import included, read_entry, served
from despachante.tools.formats.yaml.scalars import Environment, items, mapping, suggest, text, within
from despachante.tools.formats.yaml.systems import load_system, system_name
from despachante.tools.tool import Tool
from despachante.tools.transports.http import endpoint_of


def load_document(parsed: dict[str, Any], environment: Environment, folder: Path = Path()) -> Catalog:
    """Paths start at `folder`. A file with includes is left to `finish`, as its tools may be made from theirs."""
    with within("format"):  # first, as a later format has keys that this one doesn't know
        if parsed.get("format") is not None and text(parsed["format"], environment) != "1":
            raise CatalogError("this version reads format 1", "Write `format: 1`, or upgrade Despachante.")
    document = models.Document.read(parsed, environment)
    servers = {name: written for name, written in document.systems.items() if is_server(written)}
    requests = [one for one in items(document.tools) if isinstance(one, dict) and "request" in one]
    for name in servers:
        if any(one.get("system", name if len(document.systems) == 1 else None) == name for one in requests):
            cure = "For a system that takes requests, write `base_url`."
            raise CatalogError(
                "`url` or `command` makes it an MCP server, and a tool has a `request` on it",
                cure,
                field=f"systems.{name}",
            )
    if not (document.tools or document.include or servers) or not isinstance(document.tools, list | None):
        raise CatalogError("expected a list of tools", "Start each tool with `- name: ...`.", field="tools")
    scope, off = Scope(environment, {}, {}, document.entities), set()
    for name, written in (one for one in document.systems.items() if one[0] not in servers):
        with within("systems", name):
            scope.systems[name], is_off = load_system(written, environment, folder)
            scope.shared[name] = mapping(written.get("fixed"))
        off |= {name} if is_off else set()
    with within("include"):
        entries = [read_entry(one, document.systems, environment) for one in items(document.include)]
        files = [one for one in entries if one.system not in servers]
        catalog = Catalog(includes=[included(one, document.systems, environment, folder) for one in files])
    for name, written in servers.items():
        catalog.add(served(name, written, [one for one in entries if one.system == name], environment, folder))
    finish = partial(_finish, document, scope, off)
    return replace(catalog, finish=finish) if catalog.includes else finish(catalog)


def _finish(document: models.Document, scope: Scope, off: set[str], others: Catalog) -> Catalog:
    catalog, bases = Catalog(), {tool.name: tool for tool in (*others.spare, *others.tools)}
    drafts: list[tuple[Tool, models.Layer]] = []
    replaced, unlinked = set(), dict(bases)
    for position, written in enumerate(items(document.tools), 1):
        with _about(_name(written, position, scope.environment)):
            if "from" in mapping(written):
                overlay = models.Overlay.read(written, scope.environment)
                replaced.add(overlay.base)
                with within("from"):
                    base = _named(bases, others.skipped, overlay.base, "included tool")
                if base:
                    drafts.append((overlaid_tool(overlay, base, scope), overlay))
                continue
            declared = models.Tool.read(written, scope.environment)
            tool = own_tool(declared, scope)
        if endpoint_of(tool) and system_name(declared, scope.systems) in off:
            catalog.skipped.append(Skipped(tool.name, f"off until {', '.join(tool.transport.real.unset)} is set"))
        else:
            drafts.append((tool, declared))
    catalog.skipped += others.skipped
    unlinked |= {tool.name: tool for tool, _ in drafts}
    entities = {}
    for name, entity in document.entities.items():
        with within("entities", name):
            entities[name] = load_entity(name, entity, scope, partial(_named, unlinked, catalog.skipped))
    for tool, layer in drafts:
        with _about(tool.name):
            catalog.tools.append(link(tool, layer, scope, entities))
    catalog.tools += [tool for tool in others.tools if tool.name not in replaced]
    if document.glossary:
        catalog.tools = [replace(tool, glossary=document.glossary | tool.glossary) for tool in catalog.tools]
    return catalog


def _name(written: Any, position: int, environment: Environment) -> str:
    with _about(f"#{position}"):
        given = mapping(written).get("name", mapping(written).get("from"))
        with within("name"):
            return f"#{position}" if given is None else text(given, environment)


@contextmanager
def _about(tool: str) -> Iterator[None]:
    try:
        yield
    except CatalogError as error:
        raise error.at(tool=tool) from None


def _named(tools: dict[str, Tool], skipped: list[Skipped], name: str, kind: str = "tool") -> Tool | None:
    """None for a tool that is off. A server that is off doesn't say what tools it has."""
    if name in tools or any(one.reason.startswith("off until") and one.covers(name) for one in skipped):
        return tools.get(name)
    for one in (one for one in skipped if one.covers(name)):
        raise CatalogError(f"{name} is left out", f"The reason: {one.reason}")
    raise CatalogError(f"no {kind} is named {name!r}", suggest(name, tools))
