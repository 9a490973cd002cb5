"""Gives each request an id, a log line and its metrics."""

import logging
import re
import time
import uuid
from dataclasses import dataclass

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from despachante.service.observing.logs import request_id
from despachante.service.observing.metrics import Metrics
from despachante.service.web.refusals import refusal, route_path

PROBES = ("/", "/ready", "/metrics")  # asked every few seconds, by machines
MODEL_ROUTE = "/v1/models/{model}"

logger = logging.getLogger(__name__)


@dataclass
class Watch:
    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, began = Request(scope), time.perf_counter()
        given = request.headers.get("x-request-id", "")
        key = given if re.fullmatch(r"[A-Za-z0-9_.:-]{1,64}", given) else uuid.uuid4().hex
        token, code = request_id.set(key), None

        async def sending(message: Message) -> None:
            nonlocal code
            if message["type"] == "http.response.start":
                code = message["status"]
                MutableHeaders(scope=message)["X-Request-ID"] = key
            await send(message)

        try:
            await self.app(scope, receive, sending)
        except Exception as error:
            logger.exception("The request failed.")
            if code is None:
                detail = f"The service failed ({type(error).__name__}). Its log has the details, under {key}."
                await refusal(request, 500, detail)(scope, receive, sending)
        finally:
            self._record(request, code or 499, time.perf_counter() - began)  # nginx's code for a caller who left
            request_id.reset(token)
        return None

    def _record(self, request: Request, code: int, seconds: float) -> None:
        path = route_path(request)
        # A path of the caller's choosing would make a new series each time.
        route = MODEL_ROUTE if path.startswith("/v1/models/") else path
        route = route if route == "/mcp" or route in request.app.openapi()["paths"] else "other"
        status, caller = getattr(request.state, "status", None), getattr(request.state, "caller", None)
        self.metrics.requests.labels(route, code).inc()
        self.metrics.seconds.labels(route).observe(seconds)
        if status:
            self.metrics.outcomes.labels(route, status).inc()
        if code != 200 or route not in PROBES:
            fields = {"method": request.method, "path": path[:200], "code": code, "ms": round(1000 * seconds, 1)}
            who = {"peer": request.client and request.client.host, "caller": caller and caller.name}
            logger.info("request", extra={"fields": fields | who | {"status": status}})
