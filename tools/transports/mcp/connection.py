"""Keeps one session with each MCP server, and begins another when the server has died or stopped answering."""

import atexit
import threading
import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from despachante.tools.transports.mcp.server import Listing, Server

if TYPE_CHECKING:
    from despachante.tools.transports.mcp.session import Session

LISTING_SECONDS = 15

_connections: dict[Server, "Connection"] = {}


class Connection:
    def __init__(self, server: Server) -> None:
        self.watchers: set[threading.Event] = set()  # set when the tools change
        self._server = server
        self._known: Listing | None = None
        self._session: Session | None = None
        self._lock = threading.Lock()

    def start(self) -> "Session":
        """Doesn't wait, so that several servers can start side by side."""
        from despachante.tools.transports.mcp.session import Session

        with self._lock:
            if self._session is None or self._session.over:
                self._session = Session(self._server, self._listed, self._session)
            return self._session

    def tools(self) -> Listing:
        """Raises `Unavailable`."""
        if self.watchers and self._known is not None:  # to ask again might announce a change again, for ever
            return self._known
        return self.ready(None, max_age=0).tools

    def ready(self, seconds: float | None, *, max_age: float) -> "Session":
        """A session whose list of tools is no older than `max_age`. Raises `Unavailable`."""
        session = self.start()
        stale = session.started and time.monotonic() - session.listed_at >= max_age
        if stale and not session.refresh(seconds or LISTING_SECONDS):
            session.stop()
            session = self.start()
        session.wait(seconds)
        return session

    def stop(self) -> "Session | None":
        with self._lock:
            if self._session:
                self._session.stop()
            return self._session

    def _listed(self, tools: Listing) -> None:
        before, self._known = self._known, tools
        for watcher in tuple(self.watchers) if before != tools else ():
            watcher.set()


def connection(server: Server) -> Connection:
    return _connections.setdefault(server, Connection(server))


def stop(servers: Collection[Server]) -> None:
    """Returns once their processes have ended. A later call starts its server again."""
    for session in filter(None, [connection(server).stop() for server in list(servers)]):
        session.join()


atexit.register(stop, _connections)
