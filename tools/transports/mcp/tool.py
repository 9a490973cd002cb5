"""A tool of an MCP server, and the servers behind a catalog's tools."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from despachante.tools.results import ToolResult
from despachante.tools.tool import Delivery, Tool, Transport
from despachante.tools.transports.attempts import deliver
from despachante.tools.transports.mcp.connection import connection, stop
from despachante.tools.transports.mcp.server import Listed, Server, Unavailable

FRESH_SECONDS = 10  # for which a read trusts the last list of tools


@dataclass(frozen=True)
class McpTool(Transport):
    server: Server
    listed: Listed  # as it was when the catalog was read
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def send(self, delivery: Delivery) -> ToolResult:
        reads, renews = delivery.tool.effect == "read", self.server.oauth is not None
        return deliver(lambda: self._attempt(delivery), delivery.limits, repeatable=reads, renews=renews)

    def _attempt(self, delivery: Delivery) -> ToolResult:
        # A write asks for the list first. It then finds a dead server before it is sent, and its outcome is known.
        max_age = FRESH_SECONDS if delivery.tool.effect == "read" else 0
        try:
            session = connection(self.server).ready(delivery.limits.timeout_seconds, max_age=max_age)
        except Unavailable as error:
            return error.result
        now = session.tools.get(self.listed.name)
        if now is None or now.schema != self.listed.schema or (self.listed.reads and not now.reads):
            what = "changed" if now else "removed"
            detail = f"The MCP server {self.server.name} has {what} this tool since the catalog was read."
            return ToolResult(problem="not_configured", detail=detail, sent=False)
        return session.call(self.listed.name, delivery)


def stop_servers(tools: Iterable[Tool]) -> None:
    stop(_servers(tools))


@contextmanager
def watching(tools: Iterable[Tool], changed: Callable[[], None]) -> Iterator[None]:
    """Calls `changed`, on one thread, when a server's tools change. The servers stop at the end."""
    servers, news, over = _servers(tools), threading.Event(), threading.Event()

    def follow() -> None:
        while news.wait() and not over.is_set():
            news.clear()
            changed()

    for server in servers:
        connection(server).watchers.add(news)
    if servers:
        threading.Thread(target=follow, name="mcp-changes", daemon=True).start()
    try:
        yield
    finally:
        over.set()
        news.set()
        for server in servers:
            connection(server).watchers.discard(news)
        stop(servers)


def _servers(tools: Iterable[Tool]) -> set[Server]:
    """A server may serve only to look names up."""
    found = list(tools)
    entities = [entity for tool in found for entity in tool.entities.values()]
    found += [read for one in entities for read in (one.list, one.search, one.get, one.self) if read]
    return {tool.transport.real.server for tool in found if isinstance(tool.transport.real, McpTool)}
