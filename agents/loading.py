"""Builds the interpreter and the agent that the settings describe."""

from collections.abc import Sequence

from agents.agent import Agent
from agents.calibration import load_calibration
from agents.interpreter import Interpreter
from models.embedder import Progress
from models.hub import locate, reader_source, source
from models.loading import load_embedder, load_reader
from settings import Settings
from tools.send import Limits
from tools.tool import Tool


def load_interpreter(settings: Settings) -> Interpreter:
    for model in (source(settings.embedder), reader_source(settings.reader)):
        locate(model)  # a missing model is reported before the other takes its time
    return Interpreter(load_embedder(settings), load_reader(settings), load_calibration(settings.reader))


def load_agent(settings: Settings, catalog: Sequence[Tool], progress: Progress) -> Agent:
    interpreter = load_interpreter(settings)
    interpreter.index(catalog, progress)
    limits = Limits(settings.timeout_seconds, settings.max_reply_bytes)
    return Agent(interpreter, catalog, limits, settings.locale, timezone=settings.timezone)
