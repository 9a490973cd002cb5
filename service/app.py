"""Puts the FastAPI app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import to_thread
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.exceptions import ExceptionMiddleware

from despachante.service.chat import routes as chat
from despachante.service.mcp import routes as mcp
from despachante.service.native import routes
from despachante.service.responses import routes as responses
from despachante.service.state.runtime import Runtime
from despachante.service.web.admission import Admission, Rates
from despachante.service.web.auth import guard
from despachante.service.web.refusals import install_refusals
from despachante.service.web.watch import Watch

SPARE_THREADS = 8  # for the health routes


def create_app(runtime: Runtime) -> FastAPI:
    settings = runtime.settings

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = settings.max_concurrent_requests + SPARE_THREADS
        with runtime.running():
            yield

    app = FastAPIOffline(
        title="Despachante",
        version="1",
        lifespan=lifespan,
        redoc_url=None,  # even served from here, it fetches a logo
        swagger_ui_parameters={"validatorUrl": None},
        # A variable of the host could start FastAPI's own exports, which hold queries and errors' words.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.runtime = runtime
    rates = Depends(Rates(settings.requests_per_minute, runtime.minutes))
    app.include_router(routes.health, dependencies=[Depends(guard)])
    app.include_router(routes.router, dependencies=[rates])
    app.include_router(chat.router, dependencies=[rates])
    app.include_router(mcp.router, dependencies=[rates])
    app.include_router(responses.router, dependencies=[rates])
    install_refusals(app)
    app.add_middleware(Admission, runtime)
    app.add_middleware(ExceptionMiddleware, app.exception_handlers)  # admission's errors get the routes' replies
    app.add_middleware(Watch, runtime.metrics)  # the last is outermost, and so sees refusals too
    return app
