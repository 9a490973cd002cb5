"""Reads a list's pages, as far as an answer needs and the limits allow."""

import json
import time
from collections.abc import Callable, Mapping
from typing import Any

from despachante.agents.answering.rows.columns import Row
from despachante.agents.answering.rows.shapes import shape_of, with_rows
from despachante.tools.entities import field_of
from despachante.tools.results import ToolResult
from despachante.tools.tool import Tool
from despachante.tools.transports.paging import Onward, at_page, first_page, is_about_pages, onward

MOST_ROWS, MOST_PAGES, MOST_SECONDS = 1000, 100, 60


class Pages:
    """`send` sends the call again with a tool that asks for another page."""

    def __init__(
        self, tool: Tool, arguments: Mapping[str, Any], first: ToolResult, send: Callable[[Tool], ToolResult]
    ) -> None:
        self._tool, self._arguments, self._first, self._send = tool, arguments, first, send
        self.shape = shape_of(first.data, tool.returns)
        self.rows = self.shape.rows(first.data)
        self.failure: ToolResult | None = None
        self._last, self._sizes = list(self.rows), [len(self.rows)]
        # Whoever says which page, or how many rows, has been given all that they asked for.
        chosen = [one for one in tool.requirements if is_about_pages(one) and one.name in arguments]
        paged = self.shape.kind == "rows" and tool.effect == "read" and not tool.simulated and not chosen
        self._onward = onward(tool, arguments, first_page(tool), first, self._sizes) if paged else Onward(ended=True)

    @property
    def complete(self) -> bool:
        return self._onward.ended

    @property
    def goes_on(self) -> bool:
        return self._onward.page is not None

    @property
    def total(self) -> int | None:
        """Of all the pages: as counted, or else as the system says."""
        return len(self.rows) if self.complete else self._onward.total

    @property
    def data(self) -> Any:
        return with_rows(self._first.data, self.shape.path, self.rows) if self._sizes[1:] else self._first.data

    def read(self, wanted: int = MOST_ROWS) -> None:
        deadline = time.monotonic() + MOST_SECONDS
        # A list that ends just at the limit is whole, which only the next page can tell.
        while (page := self._onward.page) and len(self.rows) <= min(wanted, MOST_ROWS):
            if len(self._sizes) > MOST_PAGES or time.monotonic() > deadline:
                return
            if len(self.rows) == MOST_ROWS and (self._onward.total or 0) > MOST_ROWS:
                return
            reply = self._send(at_page(self._tool, page))
            rows = self.shape.rows(reply.data)
            if reply.problem or not self._is_a_page(reply.data):
                self._stop(reply)
            elif rows and rows == self._last:  # the system ignores the parameter
                paging = self._tool.returns and self._tool.returns.paging
                whole = bool(paging and paging.size and paging.size != len(rows)) and self._onward.total is None
                self._onward = Onward(ended=whole, total=self._onward.total)
            else:
                self._add(rows)
                self._onward = onward(self._tool, self._arguments, page, reply, self._sizes)
                if self.complete and len(self.rows) < (self._onward.total or 0):
                    self._onward = Onward(total=self._onward.total)

    def _is_a_page(self, data: Any) -> bool:
        """Past its end, a list may be null or absent."""
        return isinstance(field_of(data, self.shape.path), list | None)

    def _stop(self, reply: ToolResult) -> None:
        paging = self._tool.returns and self._tool.returns.paging
        past_the_end = reply.status == 404 and bool(paging and paging.by == "page" and not paging.more)
        past_the_end &= self._onward.total is None
        self.failure = reply if reply.problem and not past_the_end else None
        self._onward = Onward(ended=past_the_end, total=self._onward.total)

    def _add(self, rows: list[Row]) -> None:
        """A row that is added while pages are read pushes another onto the next page, where it comes again."""
        identified = self._tool.returns and self._tool.returns.entity
        seen = {json.dumps(row) for row in self._last if identified or "id" in row}
        self.rows += [row for row in rows if json.dumps(row) not in seen]
        self._last = rows
        self._sizes.append(len(rows))
