"""Where an MCP server is, and what it says of a tool."""

from dataclasses import dataclass, field
from typing import Any

from despachante.tools.results import ToolResult
from despachante.tools.transports.oauth import OAuth
from despachante.tools.transports.route import Route


@dataclass(frozen=True)
class Server:
    """A program that speaks over stdio, or else an address. Any part but the name may hold a credential."""

    name: str
    program: tuple[str, ...] = field(default=(), repr=False)  # with its arguments
    environment: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    folder: str | None = field(default=None, repr=False)
    url: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    oauth: OAuth | None = field(default=None, repr=False)
    route: Route = field(default_factory=Route, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Listed:
    name: str
    title: str
    description: str
    schema: dict[str, Any]
    reads: bool


Listing = dict[str, Listed]


class Unavailable(Exception):
    """The server can't be started, reached or asked for its tools. No call was sent."""

    def __init__(self, result: ToolResult) -> None:
        self.result = result
        super().__init__(result.detail)
