"""Turns a request away at once when it is a stranger's, too large, too frequent, or one too many to work on."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from anyio import CapacityLimiter
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from despachante.agents.conversation import Caller
from despachante.service.state.minutes import Minutes
from despachante.service.state.runtime import Runtime
from despachante.service.web.auth import Calling, authenticate
from despachante.service.web.refusals import route_path
from despachante.tools.patterns import time_budget

BODY_SECONDS = 30
PATTERN_SECONDS = 3  # of CPU time, for all the regular expressions of one request
WORKING = ("/v1/", "/llm_api", "/mcp")  # the other routes answer under any load


class Admission:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self.app, self.runtime = app, runtime
        self._slots = Slots(runtime.settings.max_concurrent_requests)
        self._threads = CapacityLimiter(runtime.settings.max_concurrent_requests)  # apart from the health routes' own

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not route_path(Request(scope)).startswith(WORKING):
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        self._slots.check()
        caller = await authenticate(request, self.runtime, self._threads)
        try:
            # The body comes before the slot, so that a slow sender holds none.
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        alone = caller.name == Caller().name  # without authentication, there is nobody to share with
        with ExitStack() as working, time_budget(PATTERN_SECONDS):
            working.enter_context(self._slots.held(caller.name, alone=alone))
            working.enter_context(self.runtime.metrics.in_progress.track_inprogress())
            request.state.step_aside = working.close  # for a request that goes on to wait for a person
            return await self.app(scope, replay, send)

    async def _body(self, request: Request) -> bytes:
        limit, body = self.runtime.settings.max_body_bytes, bytearray()
        too_large = HTTPException(413, f"The body is over the limit of {limit:,} bytes. Send less.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
        except TimeoutError:
            detail = f"The body did not arrive in {BODY_SECONDS} seconds."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        return bytes(body)


class Slots:
    """The requests in progress. A caller gets another slot while they hold fewer than are free.

    So one caller holds half at most, busy callers settle at equal shares, and about one share stays free for the rest.
    """

    def __init__(self, total: int) -> None:
        self._total = total
        self._held: Counter[str] = Counter()

    def check(self) -> None:
        if self._held.total() >= self._total:
            detail = f"The service is busy with {self._total} requests, and did nothing with this one."
            raise HTTPException(503, f"{detail} Try again in a moment.", {"Retry-After": "1"})

    @contextmanager
    def held(self, caller: str, *, alone: bool = False) -> Iterator[None]:
        self.check()
        if not alone and (own := self._held[caller]) >= self._total - self._held.total():
            detail = f"You have your share of requests in progress ({own}), and nothing was done with this one."
            raise HTTPException(429, f"{detail} Try again in a moment.", {"Retry-After": "1"})
        self._held[caller] += 1
        try:
            yield
        finally:
            self._held -= Counter([caller])  # which forgets a caller who holds none


class Rates:
    """A dependency that counts each caller's requests, in the minute that starts with the first of them."""

    def __init__(self, per_minute: int, minutes: Minutes | None = None) -> None:
        self._per_minute, self._minutes = per_minute, minutes or Minutes()

    async def __call__(self, caller: Calling) -> None:
        requests, seconds_left = self._minutes.count(caller.name)
        if requests > self._per_minute:
            wait = max(math.ceil(seconds_left), 1)
            detail = f"You are over the limit of {self._per_minute:,} requests a minute. Try again in {wait} s."
            raise HTTPException(429, detail, {"Retry-After": str(wait)})
