"""The tools of MCP servers: of one that a catalog names as a system, or of the usual `mcpServers` file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.mcp.systems import read_server
from despachante.tools.formats.source import Catalog, Skipped, Source
from despachante.tools.formats.yaml.scalars import Environment, flag, mapping, names, unset, within
from despachante.tools.redaction import map_json
from despachante.tools.schemas.schema import tool_from_schema
from despachante.tools.tool import Tool, words
from despachante.tools.transports.mcp import McpTool
from despachante.tools.transports.mcp.connection import connection
from despachante.tools.transports.mcp.server import Listed, Server, Unavailable

# Each client adds keys of its own to the file. Those that only name the same thing, or keep tools out, count here too.
_KEYS = {key: key for key in ("command", "args", "env", "cwd", "url", "headers", "tls", "proxy")}
_KEYS |= {"serverUrl": "url", "httpUrl": "url"}
_KEEP_OUT = ("disabledTools", "excludeTools")


def load_server(name: str, written: dict[str, Any], environment: Environment, folder: Path) -> Catalog:
    """Starts the server or connects to it, and asks for its tools."""
    if (missing := unset(written, environment)) and str(written.get("when_unset")).lower() == "off":
        return Catalog(skipped=[Skipped(name, f"off until {', '.join(missing)} is set", whole_system=True)])
    server = read_server(name, written, environment, folder)
    return _catalog([(server, one) for one in _listed(server)])


def is_servers_file(source: Source) -> bool:
    return source.suffix != ".py" and isinstance(source.data, dict) and "mcpServers" in source.data


def load_servers_file(source: Source) -> Catalog:
    if source.data.keys() & {"systems", "include", "entities"} or isinstance(source.data.get("tools"), list):
        cure = "Move the servers under `systems`, or into a file of their own, and `include` it."
        raise CatalogError("a catalog's own keys don't go beside it", cure, field="mcpServers")
    with within("mcpServers"):
        return _load_entries(mapping(source.texts["mcpServers"]), source.environment, source.path.parent)


def _load_entries(entries: dict[str, Any], environment: Environment, folder: Path) -> Catalog:
    if not entries:
        raise CatalogError("it names no server", 'Add one, like "time": {"command": "mcp-server-time"}.')
    servers, off = [], []
    for name, entry in entries.items():
        with within(name):
            if flag(mapping(entry).get("disabled"), {}) or not flag(mapping(entry).get("enabled", "true"), {}):
                off.append(Skipped(name, "the file disables this server"))
            else:
                servers.append(read_server(name, _as_a_system(mapping(entry)), environment, folder))
    for server in servers:
        connection(server).start()
    catalog = _catalog([(server, one) for server in servers for one in _wanted(server, entries[server.name])])
    return Catalog(catalog.tools, off + catalog.skipped)


def _as_a_system(entry: dict[str, Any]) -> Any:
    if "sse" in (entry.get("type"), entry.get("transport")):
        cure = "Give the server's streamable HTTP address, which often ends in /mcp."
        raise CatalogError("the SSE transport is not supported", cure, field="type")
    system = {_KEYS[key]: value for key, value in entry.items() if key in _KEYS}
    return map_json(lambda one: re.sub(r"\$\{env:", "${", one) if isinstance(one, str) else one, system)


def _wanted(server: Server, entry: dict[str, Any]) -> Iterator[Listed]:
    with within(server.name):
        unwanted = {name for key in _KEEP_OUT for name in names(entry.get(key), {})}
        only = None if entry.get("includeTools") is None else names(entry["includeTools"], {})
        yield from (one for one in _listed(server) if one.name not in unwanted and (only is None or one.name in only))


def _listed(server: Server) -> list[Listed]:
    try:
        return list(connection(server).tools().values())
    except Unavailable as error:
        status = f"HTTP {error.result.status}. " if error.result.status else ""
        cure = "Run its command yourself to see why." if server.program else "Check its address and credentials."
        raise CatalogError(f"the MCP server gave no tools ({status}{str(error).rstrip('.')})", cure) from None


def _catalog(found: list[tuple[Server, Listed]]) -> Catalog:
    """A name that several servers use gets the server's before it."""
    catalog, uses = Catalog(), Counter(listed.name for _, listed in found)
    for server, listed in found:
        name = listed.name if uses[listed.name] == 1 else f"{server.name}_{listed.name}"
        try:
            catalog.tools.append(_tool(name, server, listed))
        except CatalogError as error:  # one odd tool must not keep the others from loading
            catalog.skipped.append(Skipped(name, f"{error.problem}. {error.cure}"))
    return catalog


def _tool(name: str, server: Server, listed: Listed) -> Tool:
    tool = tool_from_schema(name, listed.description.strip() or listed.title or words(name), listed.schema)
    transport = McpTool(server, listed, server.secrets)
    return replace(tool, title=listed.title, effect="read" if listed.reads else "write", transport=transport)
