"""Puts the FastAPI app together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI

from service.auth import guard
from service.refusals import install_refusals
from service.routes import router
from service.runtime import Runtime
from service.storage import storing


def create_app(runtime: Runtime) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with storing(app, runtime), runtime.running():
            yield

    # Both documentation pages load scripts from the internet.
    app = FastAPI(title="Despachante", version="1", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.router.dependencies.append(Depends(guard))
    app.state.runtime = runtime
    app.include_router(router)
    install_refusals(app)
    return app
