"""Catalog files and folders, in any format, loaded into one list of tools."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from despachante.tools.catalogs.formats import SUFFIXES, format_of
from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.formats.functions.python import load_callable
from despachante.tools.formats.source import Catalog, Overrides, Source
from despachante.tools.formats.yaml.entry import Entry, suggest
from despachante.tools.formats.yaml.format import load_roles
from despachante.tools.formats.yaml.requirements import load_unit
from despachante.tools.tool import Tool
from despachante.tools.transports.http import endpoint_of


def load_sources(sources: Sequence[object], variables: Mapping[str, str]) -> list[Tool]:
    """The tools of files and folders, then of functions, LangChain tools and dicts in OpenAI's format."""
    if not isinstance(sources, list | tuple):
        raise CatalogError("the sources are not a list", "Put them between [ and ].")
    paths = [Path(one) for one in sources if isinstance(one, str | PathLike)]
    tools = {tool.name: tool for tool in load_catalog(paths, variables)}
    for position, one in enumerate(sources, 1):
        if isinstance(one, str | PathLike):
            continue
        try:
            tool = load_openai([one])[0] if isinstance(one, dict) else load_callable(one, variables)
            if tools.setdefault(tool.name, tool) is not tool:
                raise CatalogError("another tool has this name", "Rename or remove one.", tool=tool.name, field="name")
        except CatalogError as error:
            raise error.at(file=f"source {position}") from None
    return list(tools.values())


def load_catalog(paths: Sequence[Path], environment: Mapping[str, str]) -> list[Tool]:
    catalog = read_catalog(paths, environment)
    if catalog.skipped and not catalog.tools:
        first = catalog.skipped[0]
        raise CatalogError(f"no tool is in use ({first.name}: {first.reason})", "`tools check` lists all the reasons.")
    return catalog.tools


def read_catalog(paths: Sequence[Path], environment: Mapping[str, str]) -> Catalog:
    """The tools, and what was left out with the reason."""
    reader = _Reader(environment)
    files = {file.resolve(): (file, path.is_dir()) for path in paths for file in _files(path)}  # each only once
    loaded: list[tuple[Path, bool, Catalog]] = []
    for file, found in files.values():
        if not (found and file.resolve() in reader.included):
            loaded.append((file, found, reader.read(file, Overrides(), ())))
    whole = Catalog()
    for file, found, part in loaded:
        if found and file.resolve() in reader.included:  # it counts as the catalog that names it says
            continue
        for tool in part.tools:
            if tool.name in whole.origins:
                problem = f"another tool in {whole.origins[tool.name]} has this name"
                raise CatalogError(problem, "Rename or remove one.", file=str(file), tool=tool.name, field="name")
            whole.origins[tool.name] = file
        whole.tools += part.tools
        whole.skipped += part.skipped
    return whole


def open_source(path: Path, environment: Mapping[str, str], overrides: Overrides) -> Source:
    try:
        return Source(path, path.read_bytes(), environment, overrides)
    except OSError as error:
        cure = "Give the path of a YAML, JSON or Python file."
        raise CatalogError(f"can't be read ({error.strerror})", cure, file=str(path)) from None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
    ]
    if not files:
        cure = f"Put {', '.join(sorted(SUFFIXES))} files in it."
        raise CatalogError("the folder holds no catalog", cure, file=str(path))
    return sorted(files, key=lambda file: (file.suffix == ".py", file))  # so that an included one runs only once


class _Reader:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.included: set[Path] = set()

    def read(self, path: Path, overrides: Overrides, parents: tuple[Path, ...]) -> Catalog:
        try:
            source = open_source(path, self.environment, overrides)
            known = format_of(source)
            if overrides != Overrides() and known.name != "OpenAPI":
                raise CatalogError(
                    "`base_url`, `system` and `tags` apply to OpenAPI files", "Remove them from `include`."
                )
            catalog = known.load(source)
            for entry, own in catalog.includes:
                part = self._include(path.parent / entry["file"].text(), entry, own, (*parents, path.resolve()))
                catalog.tools += part.tools
                catalog.skipped += part.skipped
        except CatalogError as error:
            raise error.at(file=str(path)) from None
        return catalog

    def _include(self, path: Path, entry: Entry, overrides: Overrides, parents: tuple[Path, ...]) -> Catalog:
        if path.resolve() in parents:
            raise entry["file"].error(f"{path.name} includes itself, directly or not", "Remove the entry.")
        self.included.add(path.resolve())
        catalog = self.read(path, overrides, parents)
        if only := entry["only"].names():
            names = [tool.name for tool in catalog.tools] + [one.name for one in catalog.skipped]
            for name in (name for name in only if name not in names):
                raise entry["only"].error(f"{path.name} has no tool named {name!r}", suggest(name, names))
            catalog.tools = [tool for tool in catalog.tools if tool.name in only]
            catalog.skipped = [one for one in catalog.skipped if one.name in only]
        known = [tool.name for tool in catalog.tools] + [one.name for one in catalog.skipped]
        for name in (name for name in entry["units"].fields() if name not in known):
            raise entry["units"].error(f"no tool taken from {path.name} is named {name!r}", suggest(name, known))
        tools = [_with_units(_as_entry_says(tool, entry), entry["units"][tool.name]) for tool in catalog.tools]
        return Catalog(tools, catalog.skipped)


def _with_units(tool: Tool, units: Entry) -> Tool:
    requirements = {one.name: one for one in tool.requirements}
    for name, entry in units.fields().items():
        if name not in requirements:
            raise entry.error(f"{tool.name} has no requirement named {name!r}", suggest(name, requirements))
        requirements[name] = replace(requirements[name], unit=load_unit(entry, requirements[name].type))
    return replace(tool, requirements=tuple(requirements.values()))


def _as_entry_says(tool: Tool, entry: Entry) -> Tool:
    tool = replace(tool, roles=load_roles(entry) or tool.roles)
    if not entry["effect"]:
        return tool
    if entry["effect"].choice(("read", "write")) == "write":
        return replace(tool, effect="write")
    if (endpoint := endpoint_of(tool)) and tool.effect == "write" and not entry["only"]:
        if endpoint.method == "GET":
            return tool
        problem = f"{tool.name} is a {endpoint.method}, and would run with no confirmation"
        raise entry["effect"].error(problem, "Name the tools that only read under `only`.")
    return replace(tool, effect="read")
