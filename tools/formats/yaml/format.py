"""The YAML catalog format. docs/catalog.md describes it."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Catalog, Included, Overrides, Skipped
from despachante.tools.formats.wording import names_a_change
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.requirements import load_requirements, load_unit
from despachante.tools.formats.yaml.scalars import Environment, items, mapping, suggest, text, within
from despachante.tools.formats.yaml.systems import load_endpoint, load_system, place, system_name
from despachante.tools.schemas.rules import fields_named
from despachante.tools.tool import Described, Tool
from despachante.tools.transports.http import Endpoint, endpoint_of
from despachante.tools.transports.mock import Mock


def load_document(parsed: dict[str, Any], environment: Environment) -> Catalog:
    with within("format"):  # first, as a later format has keys that this one doesn't know
        if parsed.get("format") is not None and text(parsed["format"], environment) != "1":
            raise CatalogError("this version reads format 1", "Write `format: 1`, or upgrade Despachante.")
    document = models.Document.read(parsed, environment)
    if not (document.tools or document.include) or not isinstance(document.tools, list | None):
        raise CatalogError("expected a list of tools", "Start each tool with `- name: ...`.", field="tools")
    systems, off = {}, {}
    for name, written in document.systems.items():
        with within("systems", name):
            systems[name], off[name] = load_system(written, environment)
    with within("include"):
        catalog = Catalog(includes=[_include(one, document.systems, environment) for one in items(document.include)])
    for position, written in enumerate(items(document.tools), 1):
        name = f"#{position}"
        try:
            given = mapping(written).get("name")
            with within("name"):
                name = name if given is None else text(given, environment)
            declared = models.Tool.read(written, environment)
            tool = _tool(declared, systems, environment)
        except CatalogError as error:
            raise error.at(tool=name) from None
        if endpoint_of(tool) and off[system_name(declared, systems)]:
            catalog.skipped.append(Skipped(tool.name, f"off until {', '.join(tool.transport.real.unset)} is set"))
        else:
            catalog.tools.append(tool)
    return catalog


def _tool(declared: models.Tool, systems: dict[str, Endpoint], environment: Environment) -> Tool:
    requirements, schema = load_requirements(declared.requirements, environment)
    endpoint, reads = None, False
    if declared.request is not None or declared.system is not None:
        endpoint = load_endpoint(declared, systems, environment)
        reads = endpoint.method == "GET" and not names_a_change(declared.name, endpoint.path, [declared.description])
        requirements = place(requirements, endpoint)
        in_path = [one.name for one in requirements if one.location == "path" and one.required]
        schema["required"] = [key for key in schema["properties"] if key in (*schema["required"], *in_path)]
    if declared.rules:
        for field in (field for field in fields_named(declared.rules) if field not in schema["properties"]):
            cure = suggest(field, schema["properties"])
            raise CatalogError(f"no requirement is named {field!r}", cure, field="rules")
        schema["allOf"] = [declared.rules]
    real = endpoint or Described()
    return Tool(
        declared.name,
        declared.description,
        tuple(requirements),
        schema,
        keywords=declared.keywords,
        examples=tuple(declared.examples),
        effect=declared.effect or ("read" if reads else "write"),
        roles=declared.roles,
        transport=real if declared.mock is None else Mock(declared.mock, real),
        sentence=declared.sentence,
        body_rules=declared.body_rules,
    )


def _include(written: Any, systems: dict[str, Any], environment: Environment) -> Included:
    entry = models.Include.read({"file": written} if isinstance(written, str) else written, environment)
    if entry.system and entry.system not in systems:
        raise CatalogError(f"no system is named {entry.system!r}", suggest(entry.system, systems), field="system")
    if entry.base_url is not None:
        with within("base_url"):
            if entry.system:
                raise CatalogError("the system has its own base_url", "Keep one of the two.")
            text(entry.base_url, environment)  # it is passed on as written, so that keys in it are known for secrets
    overrides = Overrides(entry.base_url or "", entry.tags, systems.get(entry.system or ""))
    return Included(entry.file, overrides, partial(_taken, entry))


@within("include")
def _taken(entry: models.Include, catalog: Catalog) -> Catalog:
    file = PurePath(entry.file).name
    known = [tool.name for tool in catalog.tools] + [one.name for one in catalog.skipped]
    for name in (name for name in entry.only if name not in known):
        raise CatalogError(f"{file} has no tool named {name!r}", suggest(name, known), field="only")
    taken = dict.fromkeys(entry.only or known)
    for name in (name for name in entry.units if name not in taken):
        raise CatalogError(f"no tool taken from {file} is named {name!r}", suggest(name, taken), field="units")
    tools = [_as_entry_says(tool, entry) for tool in catalog.tools if tool.name in taken]
    return Catalog(tools, [one for one in catalog.skipped if one.name in taken])


def _as_entry_says(tool: Tool, entry: models.Include) -> Tool:
    effect = entry.effect or tool.effect
    if (endpoint := endpoint_of(tool)) and (tool.effect, effect) == ("write", "read") and not entry.only:
        if endpoint.method != "GET":
            problem = f"{tool.name} is a {endpoint.method}, and would run with no confirmation"
            raise CatalogError(problem, "Name the tools that only read under `only`.", field="effect")
        effect = "write"  # a GET that says it changes something
    requirements = {one.name: one for one in tool.requirements}
    for name, unit in entry.units.get(tool.name, {}).items():
        with within("units", tool.name, name):
            if name not in requirements:
                raise CatalogError(f"{tool.name} has no requirement named {name!r}", suggest(name, requirements))
            requirements[name] = replace(requirements[name], unit=load_unit(unit, requirements[name].type))
    return replace(tool, effect=effect, roles=entry.roles or tool.roles, requirements=tuple(requirements.values()))
