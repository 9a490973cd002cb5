"""What the routes work with. The models load in the background, so that the service answers meanwhile."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_agent
from despachante.models import ModelError
from despachante.models.search.embedder import A_COMMIT
from despachante.service.catalog import open_catalog
from despachante.service.observing.metrics import Metrics
from despachante.service.state.request_tools import RequestTools
from despachante.settings import Settings, SettingsError
from despachante.tools.errors import CatalogError
from despachante.tools.tool import Tool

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
    def __init__(self, settings: Settings, operator_key: str | None = None) -> None:
        self.settings = settings
        self.operator_key = operator_key  # stands for the operator while authentication is not on
        self.request_tools = RequestTools()
        self.metrics = Metrics()
        self.failure: str | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self._agent: Agent | None = None

    def agent(self) -> Agent:
        if self._agent is None:
            raise NotReady(self.failure)
        return self._agent

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            with self._reporting():
                catalog = stack.enter_context(open_catalog(self.settings))
                if not self.settings.catalog:
                    logger.warning(DEMO_NOTICE)
                if not self.failure:  # as when the store could not be opened
                    threading.Thread(target=self._load, args=(catalog,), name="loading", daemon=True).start()
            yield

    def _load(self, catalog: list[Tool]) -> None:
        with self._reporting():
            self._agent = load_agent(self.settings, catalog, _log_indexing)
            self.metrics.ready.set(1)
            logger.info("Ready, with %d tools.", len(catalog))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (CatalogError, ModelError, SettingsError) as error:
            logger.error("%s", error)
            self._fail(str(error))
        except Exception as error:  # or /ready would say "loading" for ever
            logger.exception("Loading failed.")
            self._fail(f"Loading failed ({type(error).__name__}). The service's log has the details.")

    def _fail(self, failure: str) -> None:
        self.failure = failure
        self.on_failure()
