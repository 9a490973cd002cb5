"""Turns a request away at once when it is too large, too frequent, or one more than the service can work on."""

import asyncio
import math
import time
from dataclasses import dataclass

from cachetools import TTLCache
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.auth import Calling
from service.metrics import Metrics
from service.refusals import refusal, route_path
from settings import Settings
from tools.patterns import time_budget

BODY_SECONDS = 30
PATTERN_SECONDS = 3  # of CPU time, for all the regular expressions of one request
WORKING = ("/v1/", "/llm_api")  # the other routes answer under any load


@dataclass
class Admission:
    app: ASGIApp
    settings: Settings
    metrics: Metrics
    admitted: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not route_path(Request(scope)).startswith(WORKING):
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        try:
            # The body comes first, so that a slow sender holds no place.
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]
            if self.admitted >= self.settings.max_concurrent_requests:
                detail = f"The service is busy with {self.admitted} requests, and did nothing with this one."
                raise HTTPException(503, f"{detail} Try again in a moment.", {"Retry-After": "1"})
        except HTTPException as error:
            return await refusal(request, error.status_code, error.detail, error.headers)(scope, receive, send)
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        self.admitted += 1
        try:
            with self.metrics.in_progress.track_inprogress(), time_budget(PATTERN_SECONDS):
                return await self.app(scope, replay, send)
        finally:
            self.admitted -= 1

    async def _body(self, request: Request) -> bytes:
        limit, body = self.settings.max_body_bytes, bytearray()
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


class Rates:
    """A dependency that counts each caller's requests, in the minute that starts with the first of them."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._minutes: TTLCache[str, _Minute] = TTLCache(100_000, ttl=60)

    async def __call__(self, caller: Calling) -> None:
        minute = self._minutes.setdefault(caller.name, _Minute(time.monotonic() + 60))
        minute.requests += 1
        if minute.requests > self._per_minute:
            wait = max(math.ceil(minute.end - time.monotonic()), 1)
            detail = f"You are over the limit of {self._per_minute:,} requests a minute. Try again in {wait} s."
            raise HTTPException(429, detail, {"Retry-After": str(wait)})


@dataclass
class _Minute:
    end: float
    requests: int = 0
