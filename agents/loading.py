"""Builds the interpreter and the agent that the settings describe."""

from collections.abc import Sequence

from agents.agent import Agent
from agents.calibration import load_calibration
from agents.interpreter import Interpreter
from models.hub import locate, reader_source, source
from settings import Settings
from tools.send import Limits
from tools.tool import Tool


def load_interpreter(settings: Settings) -> Interpreter:
    for model in (source(settings.embedder), reader_source(settings.reader)):
        locate(model)
    # Importing torch takes seconds, which a missing model or a bad catalog shouldn't wait for.
    from models.loading import load_embedder, load_reader

    return Interpreter(
        load_embedder(settings.embedder), load_reader(settings.reader), load_calibration(settings.reader)
    )


def load_agent(settings: Settings, catalog: Sequence[Tool]) -> Agent:
    interpreter = load_interpreter(settings)
    interpreter.index(catalog)
    return Agent(interpreter, catalog, Limits(settings.timeout_seconds, settings.max_reply_bytes), settings.locale)
