"""Builds the interpreter and the agent that the settings describe."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from despachante.agents.calibration import load_calibration
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.models.files.hub import locate, reader_source, source
from despachante.models.files.packed import is_packed
from despachante.models.loading import commands_at_once, load_embedder, load_reader
from despachante.models.search.embedder import Progress
from despachante.settings import Settings
from despachante.tools.results import Limits
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from despachante.agents.dialogue.agent import Agent


def load_interpreter(settings: Settings, creates_files: bool = True) -> Interpreter:
    for model in (source(settings.embedder), reader_source(settings.reader)):
        locate(model)  # a missing model is reported before the other takes its time
    embedder = load_embedder(settings, creates_files)
    return Interpreter(embedder, load_reader(settings), load_calibration(settings.reader), commands_at_once(settings))


def load_ahead(settings: Settings) -> Callable[[], Interpreter]:
    """Packed models open outside Python, so another core does it meanwhile. Others take too long for Ctrl+C to wait."""
    if settings.runtime != "onnx" or not (is_packed(settings.embedder) and is_packed(settings.reader)):
        return partial(load_interpreter, settings)
    loading = (pool := ThreadPoolExecutor(1)).submit(load_interpreter, settings)
    pool.shutdown(wait=False)
    return loading.result


def load_agent(
    settings: Settings, catalog: Sequence[Tool], progress: Progress = lambda *_: None, creates_files: bool = True
) -> "Agent":
    return agent_with(load_interpreter(settings, creates_files), settings, catalog, progress)


def agent_with(interpreter: Interpreter, settings: Settings, catalog: Sequence[Tool], progress: Progress) -> "Agent":
    from despachante.agents.dialogue.agent import Agent  # late, so that `load_ahead` can begin before these imports
    from despachante.agents.linking.reading import index

    interpreter.index(index(Toolbox.of(catalog)).as_read, progress)
    limits = Limits(settings.timeout_seconds, settings.max_reply_bytes)
    return Agent(interpreter, catalog, limits, settings.locale, timezone=settings.timezone)
