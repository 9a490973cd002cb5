"""Puts the FastAPI app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from service.refusals import install_refusals
from service.routes import router
from service.runtime import Runtime


def create_app(runtime: Runtime) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with runtime.running():
            yield

    # Both documentation pages load scripts from the internet.
    app = FastAPI(title="Despachante", version="1", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.runtime = runtime
    app.include_router(router)
    install_refusals(app)
    return app
