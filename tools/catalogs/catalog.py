"""Catalog files and folders, in any format, loaded into one list of tools."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from despachante.tools.catalogs.formats import SUFFIXES, format_of
from despachante.tools.entities import Entity
from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.formats.functions.python import load_callable
from despachante.tools.formats.source import Catalog, Overrides, Skipped, Source, open_source
from despachante.tools.formats.yaml.models import Document
from despachante.tools.tool import Tool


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
    included: set[Path] = set()
    files = {file.resolve(): (file, path.is_dir()) for path in paths for file in _files(path)}  # each only once
    loaded: list[tuple[Path, bool, Catalog | CatalogError]] = []
    for file, found in files.values():
        if not (found and file.resolve() in included):
            try:
                loaded.append((file, found, _read(open_source(file, environment, Overrides()), included)))
            except CatalogError as error:
                if not found:
                    raise
                loaded.append((file, found, error))  # it may turn out to be part of a later file
    whole = Catalog()
    entities: dict[str, Entity] = {}
    for file, found, part in loaded:
        if found and file.resolve() in included:  # it counts as the catalog that names it says
            continue
        if isinstance(part, CatalogError):
            raise part
        for tool in part.tools:
            if tool.name in whole.origins:
                problem = f"another tool in {whole.origins[tool.name]} has this name"
                raise CatalogError(problem, "Rename or remove one.", file=str(file), tool=tool.name, field="name")
            whole.origins[tool.name] = file
            for name, entity in tool.entities.items():
                if entities.setdefault(name, entity) != entity:
                    cure = "Rename one, or keep the tools that share it in one file."
                    raise CatalogError(
                        "another file has an entity of this name", cure, file=str(file), field=f"entities.{name}"
                    )
        whole.tools += part.tools
        whole.skipped += part.skipped
    _give_way(whole)
    return whole


def read_source(source: Source) -> Catalog:
    """One file with its includes. Its content need not be on disk yet."""
    return _read(source, set())


def catalog_schema() -> dict[str, Any]:
    """The JSON Schema of a YAML catalog, as docs/catalog.schema.json holds it."""
    schema = Document.model_json_schema(union_format="primitive_type_array")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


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


def _read(source: Source, included: set[Path], parents: tuple[Path, ...] = ()) -> Catalog:
    """A file, and those that it includes, which are added to `included`."""
    try:
        known = format_of(source)
        if source.overrides != Overrides() and known.name != "OpenAPI":
            raise CatalogError("`base_url`, `system` and `tags` apply to OpenAPI files", "Remove them from `include`.")
        catalog, chain = known.load(source), (*parents, source.path.resolve())
        included.update(catalog.parts)
        for one in catalog.includes:
            if (file := source.path.parent / one.file).resolve() in chain:
                problem = f"{file.name} includes itself, directly or not"
                raise CatalogError(problem, "Remove the entry.", field="include.file")
            included.add(file.resolve())
            catalog.add(one.take(_read(open_source(file, source.environment, one.overrides), included, chain)))
        return catalog.finish(catalog) if catalog.finish else catalog
    except CatalogError as error:
        raise error.at(file=str(source.path)) from None


def _give_way(catalog: Catalog) -> None:
    loaded = {tool.name for tool in catalog.tools}
    for tool in list(catalog.tools):
        if rival := next((name for name in tool.unless if name in loaded and name != tool.name), None):
            catalog.tools.remove(tool)
            catalog.skipped.append(Skipped(tool.name, f"it gives way to {rival}"))
            loaded.remove(tool.name)
