"""`tools import|check|list|show|sample`: making a catalog, and looking at one. No tool is called."""

import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from rich.console import Console

from despachante.console.commands.twins import twin_warnings
from despachante.console.exits import Exit
from despachante.console.output.catalog_display import count, show_line, show_tool
from despachante.console.output.terminal import plain, tell
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import Settings, environment
from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.catalogs.lint import flaws, unset_variables
from despachante.tools.catalogs.sample import sample, written
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Catalog, Overrides, Skipped
from despachante.tools.formats.yaml.scalars import suggest, unset
from despachante.tools.transports.http import endpoint_of

Action = Callable[[Namespace, Settings], Exit]


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(name: str, action: Action, summary: str) -> ArgumentParser:
        own = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(action=action, paths=[], later_catalogs=[])
        # The shared options may also follow the action.
        own.add_argument("--locale", default=SUPPRESS, help=SUPPRESS)
        if action is not _import:
            own.add_argument("--catalog", dest="later_catalogs", action="append", type=Path, metavar="PATH")
        if action not in (_import, _show):
            own.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: the configured catalog")
        if action in (_import, _sample):
            own.add_argument("--out", type=Path, metavar="FILE", help="a new file to write (default: stdout)")
        return own

    importing = add("import", _import, "writes an OpenAPI or Swagger file as a YAML catalog")
    importing.add_argument("spec", metavar="SPEC", help="a file or an http(s) address")
    importing.add_argument("--base-url", default="", metavar="URL", help="the system's address, in place of the spec's")
    importing.add_argument("--tag", action="append", default=[], help="only operations with this tag; repeatable")
    add("check", _check, "loads a catalog, and warns of what will serve commands badly")
    add("list", _list, "lists the tools")
    add("show", _show, "shows a tool and its requirements").add_argument("name", metavar="NAME")
    sampling = add("sample", _sample, "cuts a catalog down by keyword and count")
    sampling.add_argument("--keyword", action="append", default=[], metavar="WORD", help="repeatable; any will do")
    sampling.add_argument("--count", type=_positive, metavar="N", help="at most so many tools")


def run(arguments: Namespace, settings: Settings) -> Exit:
    action: Action = arguments.action
    return action(arguments, settings)


def _import(arguments: Namespace, settings: Settings) -> Exit:
    overrides = Overrides(arguments.base_url, tuple(arguments.tag))
    conversion = import_spec(arguments.spec, overrides, arguments.out.stem if arguments.out else "")
    if arguments.out and arguments.out.suffix.lower() not in (".yaml", ".yml"):
        raise CatalogError("the catalog is YAML", "End the name in .yaml.", file=str(arguments.out))
    _write(to_yaml(conversion), arguments.out)
    tell(count(len(conversion.tools), settings.locale))
    _tell_left_out(conversion.skipped)
    _tell_changing_gets(conversion.changing_gets)
    _tell_unset(list(unset(conversion.systems, environment())))
    return Exit.OK


def _check(arguments: Namespace, settings: Settings) -> Exit:
    catalog = _read(arguments, settings)
    Console().print(plain(count(len(catalog.tools), settings.locale)))
    _tell_left_out(catalog.skipped)
    gets = (tool for tool in catalog.tools if (endpoint := endpoint_of(tool)) and endpoint.method == "GET")
    _tell_changing_gets([tool.name for tool in gets if tool.effect == "write"])
    _tell_unset(unset_variables(catalog.tools))
    for tool in catalog.tools:
        for flaw in flaws(tool):
            tell(f"Warning: {tool.name}: {flaw}.", "yellow")
    for warning in twin_warnings(catalog.tools, settings):
        tell(f"Warning: {warning}", "yellow")
    return Exit.OK


def _list(arguments: Namespace, settings: Settings) -> Exit:
    catalog, console = _read(arguments, settings), Console()
    for tool in catalog.tools:
        show_line(console, tool)
    _tell_left_out(catalog.skipped)
    return Exit.OK


def _show(arguments: Namespace, settings: Settings) -> Exit:
    catalog = _read(arguments, settings)
    tools = {tool.name: tool for tool in catalog.tools}
    if arguments.name in tools:
        show_tool(Console(), tools[arguments.name])
        return Exit.OK
    if skipped := [one for one in catalog.skipped if one.name.split(" (")[0] == arguments.name]:
        _tell_left_out(skipped)
    else:
        tell(f"The catalog has no tool named {arguments.name!r}. {suggest(arguments.name, tools)}")
    return Exit.NO_TOOL


def _sample(arguments: Namespace, settings: Settings) -> Exit:
    catalog = _read(arguments, settings)
    tools = sample(catalog.tools, arguments.keyword, arguments.count)
    if not tools:
        tell("No tool matches. Try a shorter keyword, in the catalog's language.")
        return Exit.NO_TOOL
    _write(written(tools, catalog, arguments.out), arguments.out)
    tell(count(len(tools), settings.locale))
    return Exit.OK


def _read(arguments: Namespace, settings: Settings) -> Catalog:
    named = [*(arguments.catalog or ()), *arguments.later_catalogs, *arguments.paths]
    if paths := named or settings.catalog:
        return read_catalog(paths, environment())
    tell("No catalog is configured: this is the demo company's.", "dim")
    return read_catalog([DEMO_CATALOG], {"DEMO_URL": "http://demo.invalid"})


def _write(text: str, path: Path | None) -> None:
    content = text.encode(errors="backslashreplace")  # a catalog is UTF-8, whatever the terminal is
    if path is None:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
        return
    try:
        with path.open("xb") as file:  # an existing one may hold edits
            file.write(content)
    except OSError as error:
        cure = "Name a new file, in a folder that exists."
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


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a count. Write 1 or more.")
    return int(text)
