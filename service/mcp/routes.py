"""`/mcp`. The SDK takes time and memory, so it is imported at the first request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import anyio
from anyio import to_thread
from anyio.abc import TaskGroup
from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from despachante.service.state.runtime import Running, Runtime


class Door(Response):
    """As a response, it hands the request to the SDK once admission and the route's dependencies have passed it."""

    def __init__(self, runtime: Runtime, tasks: TaskGroup) -> None:
        super().__init__()
        self._runtime, self._tasks, self._opening = runtime, tasks, anyio.Lock()
        self._app: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._opening:
            if self._app is None:
                http = await to_thread.run_sync(import_module, "despachante.service.mcp.http")
                self._app = await self._tasks.start(http.serve, self._runtime)
        await self._app(scope, receive, send)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        app.state.mcp = Door(app.state.runtime, tasks)
        yield
        tasks.cancel_scope.cancel()


router = APIRouter(lifespan=lifespan)


# No GET: its stream would hold a slot for ever, and this server has nothing to announce on it.
@router.api_route("/mcp", methods=["POST", "DELETE"], include_in_schema=False)
async def mcp(request: Request, runtime: Running) -> Response:
    own = [f"{scheme}://{request.headers.get('host')}" for scheme in ("http", "https")]
    allowed = [one.lower().rstrip("/") for one in (*own, *runtime.settings.mcp_origins)]
    if any(origin.lower() not in allowed for origin in request.headers.getlist("origin")):
        raise HTTPException(
            403, "Pages of this Origin may not call /mcp. DESPACHANTE_MCP_ORIGINS lists those that may."
        )
    door: Door = request.app.state.mcp
    return door
