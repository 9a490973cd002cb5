"""One life of a connection to an MCP server. The SDK is asynchronous, so sessions live on a thread of their own."""

import asyncio
import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from typing import Any

import anyio
from mcp import Client, types

from despachante.tools.redaction import redact
from despachante.tools.results import ToolResult
from despachante.tools.tool import Delivery
from despachante.tools.transports.mcp.http import last_response, over_http, token_of
from despachante.tools.transports.mcp.results import read_error, read_result
from despachante.tools.transports.mcp.server import Listed, Listing, Server, Unavailable
from despachante.tools.transports.mcp.stdio import over_stdio
from despachante.tools.transports.reply import one_line

START_SECONDS = 60  # npx and uvx may have to fetch the server first
LISTEN_AGAIN_SECONDS = 30
MOST_PAGES = 1000

_LOOP = asyncio.new_event_loop()
threading.Thread(target=_LOOP.run_forever, name="mcp", daemon=True).start()
for _name in ("mcp.client", "client"):  # the SDK logs what a server wrote, secrets and all
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Session:
    """Starts at once, or when the `previous` has ended. `listed` is told of each list of tools that arrives."""

    def __init__(self, server: Server, listed: Callable[[Listing], None], previous: "Session | None") -> None:
        self.tools: Listing = {}
        self.listed_at = -math.inf
        self.over = False
        self._server, self._listed = server, listed
        self._client: Future[Client] = Future()
        self._calls: set[asyncio.Task[Any]] = set()
        self._stopped, self._changed = asyncio.Event(), asyncio.Event()
        self._last_words: deque[str] = deque(maxlen=1)
        life = self._live(previous._life if previous else None)
        self._life: Future[None] = asyncio.run_coroutine_threadsafe(life, _LOOP)

    @property
    def started(self) -> bool:
        return self._client.done()

    def wait(self, seconds: float | None) -> None:
        """Raises `Unavailable`. A server that is slow to start goes on starting."""
        try:
            self._client.result(seconds)
        except TimeoutError:
            raise Unavailable(ToolResult(problem="unreachable", sent=False)) from None

    def refresh(self, seconds: float) -> bool:
        """Asks for the tools again, and says whether the server answered."""
        return asyncio.run_coroutine_threadsafe(self._refresh(seconds), _LOOP).result()

    def call(self, name: str, delivery: Delivery) -> ToolResult:
        return asyncio.run_coroutine_threadsafe(self._call(name, delivery), _LOOP).result()

    def stop(self) -> None:
        """Calls under way get their time first."""
        self.over = True
        _LOOP.call_soon_threadsafe(self._stopped.set)

    def join(self) -> None:
        wait([self._life])

    async def _live(self, previous: Future[None] | None) -> None:
        if previous:
            await asyncio.wrap_future(previous)
        failure = ToolResult(problem="unreachable", detail="It was stopped.")
        with last_response() as response:
            try:
                async with anyio.create_task_group() as group:
                    group.start_soon(self._connect)
                    await self._stopped.wait()
                    if self._calls:
                        await asyncio.wait(self._calls)
                    group.cancel_scope.cancel()
            except Exception as error:  # noqa: BLE001 - the SDK lets the errors of all its layers through
                failure = read_error(error, next(iter(response), None), (*self._server.secrets, *token_of(response)))
        self.over = True
        if not self.started:
            said = one_line(redact("".join(self._last_words), self._server.secrets))
            detail = f"{failure.detail.rstrip('.')}. It said: {said}" if said else failure.detail
            problem = failure.problem if failure.status or not failure.sent else "unreachable"
            self._client.set_exception(Unavailable(replace(failure, problem=problem, detail=detail, sent=False)))

    async def _connect(self) -> None:
        server = self._server
        streams = over_stdio(server, self._last_words) if server.program else over_http(server)
        # A write whose result breaks its own output schema has still taken place.
        client = Client(streams, message_handler=self._hear, cache=None, validate_tool_results=False)
        with anyio.fail_after(START_SECONDS) as starting:
            async with client, anyio.create_task_group() as group:
                await self._list(client)
                starting.deadline = math.inf
                self._client.set_result(client)
                group.start_soon(self._listen, client)
                while await self._changed.wait():
                    self._changed.clear()
                    await self._refresh(START_SECONDS)
                    await anyio.sleep(1)  # a server may announce its changes one by one

    async def _list(self, client: Client) -> None:
        tools: Listing = {}
        cursor = None
        for _ in range(MOST_PAGES):
            page = await client.list_tools(cursor=cursor)
            for tool in page.tools:
                hints = tool.annotations or types.ToolAnnotations()
                title, reads = tool.title or hints.title or "", hints.read_only_hint is True
                tools[tool.name] = Listed(tool.name, title, tool.description or "", tool.input_schema, reads)
            if not (cursor := page.next_cursor):
                self.tools, self.listed_at = tools, time.monotonic()
                return self._listed(tools)
        raise ValueError(f"Its list of tools goes on past {MOST_PAGES} pages.")

    async def _refresh(self, seconds: float) -> bool:
        with suppress(Exception), anyio.move_on_after(seconds):
            await self._list(self._client.result())
            return True
        return False

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.listed_at = -math.inf
            self._changed.set()

    async def _listen(self, client: Client) -> None:
        """From the protocol of 2026 on, a server announces changes only to those who ask."""
        offered = client.server_capabilities.tools
        while offered and offered.list_changed and client.session.discover_result:
            with suppress(Exception):
                async with client.listen(tools_list_changed=True) as events:
                    self._changed.set()  # for what went unheard until now
                    async for _ in events:
                        await self._hear(types.ToolListChangedNotification())
            await anyio.sleep(LISTEN_AGAIN_SECONDS)

    async def _call(self, name: str, delivery: Delivery) -> ToolResult:
        if self.over:
            return ToolResult(problem="unreachable", sent=False)
        self._calls.add(task := asyncio.create_task(self._exchange(name, delivery)))
        task.add_done_callback(self._calls.discard)
        return await task

    async def _exchange(self, name: str, delivery: Delivery) -> ToolResult:
        meta: Any = {"despachante/idempotency-key": delivery.idempotency_key}
        with last_response() as response:
            try:
                with anyio.fail_after(delivery.limits.timeout_seconds):
                    result = await self._client.result().call_tool(name, delivery.arguments, meta=meta)
                token = token_of(response)  # which the catalog, whose keys are masked later, doesn't know
                read = read_result(result, delivery.limits.max_reply_bytes, (*delivery.secrets, *token))
                return replace(read, data=redact(read.data, token))
            except Exception as error:  # noqa: BLE001 - whatever the server does is in the result
                self.listed_at = -math.inf  # so that the next call first sees whether it still answers
                return read_error(error, next(iter(response), None), (*delivery.secrets, *token_of(response)))
