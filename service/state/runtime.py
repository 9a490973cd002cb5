"""What the routes work with. The models load in the background, so that the service answers meanwhile."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_agent
from despachante.models import ModelError
from despachante.models.search.embedder import A_COMMIT
from despachante.service.catalog import open_catalog
from despachante.service.observing.metrics import Metrics
from despachante.service.state import memory
from despachante.service.state.minutes import Minutes
from despachante.service.state.request_tools import RequestTools
from despachante.service.state.storage import Storage, open_storage
from despachante.settings import Settings, SettingsError, environment
from despachante.store.database import StoreError
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.errors import CatalogError
from despachante.tools.tool import Tool
from despachante.tools.transports.mcp import watching

DEMO_NOTICE = "No catalog is configured: serving the demo company. Set DESPACHANTE_CATALOG to serve your own."

logger = logging.getLogger(__name__)


def _log_indexing(done: int, total: int) -> None:
    if total > A_COMMIT and (done % (8 * A_COMMIT) == 0 or done == total):
        logger.info("Indexing the catalog: %d of %d texts.", done, total)


class NotReady(Exception):
    def __init__(self, failure: str | None) -> None:
        self.status = "failed" if failure else "loading"
        super().__init__(failure or "The models are still loading. Try again in a moment.")


class Runtime:
    def __init__(self, settings: Settings, operator_key: str | None = None, shared: Path | None = None) -> None:
        """`shared` is a folder for what several workers count together."""
        self.settings = settings
        self.operator_key = operator_key  # stands for the operator while authentication is not on
        self.request_tools = RequestTools()
        self.metrics = Metrics(shared)
        self.minutes = Minutes(shared)
        self.failure: str | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self.before_ready: Callable[[], object] = lambda: None
        self.loaded = threading.Event()  # well or not
        self._agent: Agent | None = None
        self._storage: Storage | None = None

    def agent(self) -> Agent:
        if self._agent is None:
            raise NotReady(self.failure)
        return self._agent

    def storage(self) -> Storage:
        if self._storage is None:
            raise NotReady(self.failure)
        return self._storage

    @contextmanager
    def running(self) -> Iterator[None]:
        memory.share_one_heap()
        with ExitStack() as stack:
            with self._reporting():
                self._storage = stack.enter_context(open_storage(self.settings))
            with self._reporting():
                catalog = stack.enter_context(open_catalog(self.settings))
                stack.enter_context(watching(catalog, self._reload))
                if not self.settings.catalog:
                    logger.warning(DEMO_NOTICE)
                if not self.failure:  # as when the store could not be opened
                    threading.Thread(target=self._load, args=(catalog,), name="loading", daemon=True).start()
            yield

    def _load(self, catalog: list[Tool]) -> None:
        with self._reporting():
            agent = replace(load_agent(self.settings, catalog, _log_indexing), audit=self.storage().store.audit)
            memory.give_back()
            self.before_ready()
            self._agent = agent
            self.metrics.ready.set(1)
            logger.info("Ready, with %d tools.", len(catalog))
        self.loaded.set()

    def _reload(self) -> None:
        """An MCP server's tools have changed. Turns under way keep the agent that they began with."""
        self.loaded.wait()
        try:
            catalog = load_catalog(self.settings.catalog, environment())
            self.agent().interpreter.index(catalog, _log_indexing)
        except (CatalogError, NotReady, SettingsError) as error:
            logger.error("An MCP server's tools changed, and the catalog stays as it was. %s", error)
        else:
            self._agent = replace(self.agent(), catalog=catalog)
            logger.info("An MCP server's tools changed. The catalog now has %d.", len(catalog))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (CatalogError, ModelError, SettingsError, StoreError) as error:
            logger.error("%s", error)
            self._fail(str(error))
        except Exception as error:  # or /ready would say "loading" for ever
            logger.exception("Loading failed.")
            self._fail(f"Loading failed ({type(error).__name__}). The service's log has the details.")

    def _fail(self, failure: str) -> None:
        self.failure = failure
        self.loaded.set()
        self.on_failure()


async def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Running = Annotated[Runtime, Depends(runtime_of)]
