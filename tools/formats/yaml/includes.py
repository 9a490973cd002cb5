"""The `include` entries of a catalog, and what each takes of its file or MCP server."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.mcp.format import load_server
from despachante.tools.formats.source import Catalog, Included, Overrides
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.fixed import with_shared
from despachante.tools.formats.yaml.requirements import load_unit
from despachante.tools.formats.yaml.scalars import Environment, mapping, suggest, text, within
from despachante.tools.tool import Tool
from despachante.tools.transports.http import endpoint_of
from despachante.tools.transports.mcp import McpTool


def read_entry(written: Any, systems: dict[str, Any], environment: Environment) -> models.Include:
    entry = models.Include.read({"file": written} if isinstance(written, str) else written, environment)
    if entry.system and entry.system not in systems:
        raise CatalogError(f"no system is named {entry.system!r}", suggest(entry.system, systems), field="system")
    if entry.base_url is not None:
        with within("base_url"):
            if entry.system:
                raise CatalogError("the system has its own base_url", "Keep one of the two.")
            text(entry.base_url, environment)  # it is passed on as written, so that keys in it are known for secrets
    return entry


def included(entry: models.Include, systems: dict[str, Any], environment: Environment, folder: Path) -> Included:
    if entry.file is None:
        raise CatalogError("missing or empty", "Name a file, or an MCP server as `system`.", field="file")
    overrides = Overrides(
        entry.base_url or "", entry.tags, systems.get(entry.system or ""), folder if entry.system else Path()
    )
    return Included(entry.file, overrides, partial(taken, entry, environment))


def served(
    name: str, written: dict[str, Any], entries: list[models.Include], environment: Environment, folder: Path
) -> Catalog:
    """What the entries that name an MCP server take of it; with none, all its tools."""
    for key in (key for entry in entries for key in ("file", "tags") if getattr(entry, key)):
        raise CatalogError(
            f"{name} is an MCP server, which lists its own tools", "Remove the key.", field=f"include.{key}"
        )
    with within("systems", name):
        offered = load_server(name, written, environment, folder)
        if any(one.whole_system for one in offered.skipped):
            return offered
        shared = mapping(written.get("fixed"))
        offered.tools = [with_shared(tool, shared, environment) for tool in offered.tools]
    part = Catalog()
    for entry in entries or [models.Include()]:
        part.add(taken(entry, environment, offered))
    return part


@within("include")
def taken(entry: models.Include, environment: Environment, catalog: Catalog) -> Catalog:
    file = PurePath(entry.file).name if entry.file else entry.system
    known = [tool.name for tool in catalog.tools] + [one.name for one in catalog.skipped]
    for name in (name for name in entry.only if name not in known):
        raise CatalogError(f"{file} has no tool named {name!r}", suggest(name, known), field="only")
    wanted = dict.fromkeys(entry.only or known)
    for name in (name for name in entry.units if name not in wanted):
        raise CatalogError(f"no tool taken from {file} is named {name!r}", suggest(name, wanted), field="units")
    names = dict.fromkeys(
        key for tool in catalog.tools for one in tool.requirements for key in (one.name, *one.path[:1])
    )
    for name in (name for name in entry.fixed if names and name not in names):
        raise CatalogError(f"no tool of {file} has a requirement named {name!r}", suggest(name, names), field="fixed")
    part = Catalog(skipped=[one for one in catalog.skipped if one.name in wanted])
    for tool in catalog.tools:
        try:
            tool = with_shared(replace(tool, roles=entry.roles or tool.roles), entry.fixed, environment)
        except CatalogError as error:
            if tool.name in wanted:
                raise error.at(tool=tool.name) from None
            continue
        if tool.name in wanted:
            part.tools.append(_as_entry_says(tool, entry))
        else:
            part.spare.append(replace(tool, effect="write") if entry.effect == "write" else tool)
    return part


def _as_entry_says(tool: Tool, entry: models.Include) -> Tool:
    effect = entry.effect or tool.effect
    if (endpoint := endpoint_of(tool)) and (tool.effect, effect) == ("write", "read") and not entry.only:
        if endpoint.method != "GET":
            problem = f"{tool.name} is a {endpoint.method}, and would run with no confirmation"
            raise CatalogError(problem, "Name the tools that only read under `only`.", field="effect")
        effect = "write"  # a GET that says it changes something
    if isinstance(tool.transport.real, McpTool) and (tool.effect, effect) == ("write", "read") and not entry.only:
        problem = f"the server doesn't say that {tool.name} only reads, and it would run with no confirmation"
        raise CatalogError(problem, "Name the tools that only read under `only`.", field="effect")
    requirements = {one.name: one for one in tool.requirements}
    for name, unit in entry.units.get(tool.name, {}).items():
        with within("units", tool.name, name):
            if name not in requirements:
                raise CatalogError(f"{tool.name} has no requirement named {name!r}", suggest(name, requirements))
            requirements[name] = replace(requirements[name], unit=load_unit(unit, requirements[name].type))
    return replace(tool, effect=effect, requirements=tuple(requirements.values()))
