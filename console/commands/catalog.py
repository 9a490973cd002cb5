"""`tools import|check|list|show|sample|schema`: making a catalog, and looking at one. No tool is called."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from despachante.agents.filling.sheets import entry
from despachante.console.exits import Exit
from despachante.console.output.catalog_display import count, show_line, show_tool
from despachante.console.output.terminal import plain, tell
from despachante.models import ModelError
from despachante.models.files.hub import locate, source
from despachante.models.loading import load_embedder
from despachante.models.search.router import Router
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import Settings, environment
from despachante.tools.catalogs.catalog import catalog_schema, read_catalog
from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.catalogs.lint import entity_flaws, flaws, unset_variables
from despachante.tools.catalogs.sample import sample, written
from despachante.tools.catalogs.updating import save_lock, update_catalog
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Catalog, Overrides, Skipped
from despachante.tools.formats.yaml.scalars import items, mapping, suggest, unset
from despachante.tools.formats.yaml.systems import with_auth_chosen
from despachante.tools.tool import Tool, words
from despachante.tools.transports.http import endpoint_of

MARGIN = 0.08  # of the router's score, between a tool and the next, on the tool's own description
MOST_TRIED = 500  # each costs a search


def convert(
    settings: Settings, spec: str, out: Path | None, update: bool, fixed: Sequence[tuple[str, str]], **choice: Any
) -> None:
    asked = Overrides(fixed=dict(fixed), **choice)
    if out and out.suffix.lower() not in (".yaml", ".yml"):
        raise CatalogError("the catalog is YAML", "End the name in .yaml.", file=str(out))
    if update and not out:
        raise CatalogError("--update needs the catalog", "Name it with --out.")
    if update and out:
        updated = update_catalog(out, spec, asked, environment())
        conversion, systems = updated.conversion, updated.systems
        for change in updated.merge.changes or ["Nothing to change."]:
            tell(change)
        for conflict in updated.merge.conflicts:
            tell(f"To review: {conflict}.", "yellow")
    else:
        conversion = import_spec(spec, asked, out.stem if out else "")
        systems = conversion.systems
        _write(to_yaml(conversion), out, "Name a new file, in a folder that exists, or add --update.")
        if out:
            save_lock(out, out.stem, asked, conversion)
        tell(count(len(conversion.tools), settings.locale))
        if conversion.entities:
            tell(f"Proposed entities, to review: {', '.join(conversion.entities)}.")
    _tell_left_out(conversion.skipped)
    _tell_changing_gets(conversion.changing_gets)
    chosen = [with_auth_chosen(mapping(one), environment()) for one in systems.values()]
    _tell_unset(list(unset(chosen, environment())))
    waiting = [
        one["auth"]
        for one, used in zip(systems.values(), chosen, strict=True)
        if unset(used.get("auth"), environment())
    ]
    ways = dict.fromkeys(" and ".join(unset(way, {})) for auth in waiting for way in _alternatives(auth))
    if len(ways) > 1:
        tell(f"Any one of these signs in: {'; '.join(ways)}.")


def _alternatives(auth: Any) -> list[Any]:
    return items(auth.get("one_of")) if isinstance(auth, dict) else []


def check(settings: Settings) -> None:
    catalog = _read(settings)
    Console().print(plain(count(len(catalog.tools), settings.locale)))
    _tell_left_out(catalog.skipped)
    gets = (tool for tool in catalog.tools if (endpoint := endpoint_of(tool)) and endpoint.method == "GET")
    _tell_changing_gets([tool.name for tool in gets if tool.effect == "write"])
    _tell_unset(unset_variables(catalog.tools))
    for tool in catalog.tools:
        for flaw in flaws(tool):
            tell(f"Warning: {tool.name}: {flaw}.", "yellow")
    for flaw in entity_flaws(catalog.tools):
        tell(f"Warning: {flaw}.", "yellow")
    for warning in _twin_warnings(catalog.tools, settings):
        tell(f"Warning: {warning}", "yellow")


def list_tools(settings: Settings) -> None:
    catalog, console = _read(settings), Console()
    for tool in catalog.tools:
        show_line(console, tool)
    _tell_left_out(catalog.skipped)


def show(settings: Settings, name: str) -> Exit:
    catalog = _read(settings)
    tools = {tool.name: tool for tool in catalog.tools}
    if name in tools:
        show_tool(Console(), tools[name])
        return Exit.OK
    if skipped := [one for one in catalog.skipped if one.name.split(" (")[0] == name]:
        _tell_left_out(skipped)
    else:
        tell(f"The catalog has no tool named {name!r}. {suggest(name, tools)}")
    return Exit.NO_TOOL


def cut(settings: Settings, out: Path | None, keywords: Sequence[str], most: int | None) -> Exit:
    catalog = _read(settings)
    tools = sample(catalog.tools, keywords, most)
    if not tools:
        tell("No tool matches. Try a shorter keyword, in the catalog's language.")
        return Exit.NO_TOOL
    _write(written(tools, catalog, out), out)
    tell(count(len(tools), settings.locale))
    return Exit.OK


def schema(settings: Settings) -> None:
    _write(json.dumps(catalog_schema(), indent=2, ensure_ascii=False) + "\n", None)


def _twin_warnings(tools: Sequence[Tool], settings: Settings) -> Iterator[str]:
    """Tools that the router can hardly tell apart."""
    if len(tools) < 2:
        return
    if len(tools) > MOST_TRIED:
        yield f"twins were not looked for among over {MOST_TRIED} tools. Check a `tools sample`."
        return
    try:
        locate(source(settings.embedder))
    except ModelError as error:
        yield f"twins were not looked for. {error}"
        return
    router = Router(load_embedder(settings), [entry(tool) for tool in tools])
    pairs = set()
    for index, tool in enumerate(tools):
        hits = router.search(tool.description or words(tool.name), 2)
        rival = next(hit for hit in hits if hit.index != index)
        own = next((hit.score for hit in hits if hit.index == index), rival.score)
        if rival.score > own - MARGIN:
            pairs.add((min(index, rival.index), max(index, rival.index)))
    for first, second in sorted(pairs):
        yield f"{tools[first].name} and {tools[second].name} are twins to the router; make their descriptions differ."


def _read(settings: Settings) -> Catalog:
    if settings.catalog:
        return read_catalog(settings.catalog, environment())
    tell("No catalog is configured: this is the demo company's.", "dim")
    return read_catalog([DEMO_CATALOG], {"DEMO_URL": "http://demo.invalid"})


def _write(text: str, path: Path | None, cure: str = "Name a new file, in a folder that exists.") -> None:
    content = text.encode(errors="backslashreplace")  # a catalog is UTF-8, whatever the terminal is
    if path is None:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
        return
    try:
        with path.open("xb") as file:  # an existing one may hold edits
            file.write(content)
    except OSError as error:
        raise CatalogError(f"can't be written ({error.strerror})", cure, file=str(path)) from None


def _tell_left_out(skipped: list[Skipped]) -> None:
    for one in skipped:
        tell(f"Left out: {one.name}: {one.reason}", "yellow")


def _tell_changing_gets(names: list[str]) -> None:
    for name in names:
        tell(f"A write: {name} is a GET that says it changes something. If it only reads, give it `effect: read`.")


def _tell_unset(names: list[str]) -> None:
    if names:
        tell(f"Before calling the system, set {', '.join(names)} in the environment or in .env.", "yellow")
