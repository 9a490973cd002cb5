"""The log: one JSON object a line on standard error, with the id of the request that caused it."""

import json
import logging
import re
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from despachante.store.keys import PREFIX
from despachante.tools.redaction import MASK, mask_cpfs

_OURS = ("despachante.service", "uvicorn")  # some libraries set their own level, and would log each step
# A query goes whole: it may hold a command, and no log line knows which of its words are sensitive.
_QUERY = re.compile(r"(?<=\S\?)[^\s=]*=\S*")
_CREDENTIAL = re.compile(rf"{PREFIX}\w+|\beyJ[\w-]+\.[\w.-]+")

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {"message": record.getMessage(), **getattr(record, "fields", {})}
        if record.exc_info and (error := record.exc_info[1]):
            # An error's own words may quote a command or a sensitive value, so a request's are left out.
            entry["error"] = _frames(error) if request_id.get() else "".join(traceback.format_exception(error))
        masked = {name: mask(value) if isinstance(value, str) else value for name, value in entry.items()}
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time, "level": record.levelname.lower(), "request_id": request_id.get(), **masked})


def configure_logs() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter())
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith(_OURS))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    for logger in map(logging.getLogger, ("despachante.service", "uvicorn", "uvicorn.error")):
        logger.handlers, logger.propagate = [], True
        logger.setLevel(logging.INFO)
    logging.getLogger("uvicorn.access").disabled = True  # it prints query strings; Watch writes ours


def mask(text: str) -> str:
    """The text without query strings, API keys, JWTs and CPFs."""
    return mask_cpfs(_CREDENTIAL.sub(MASK, _QUERY.sub(MASK, text)))


def _frames(error: BaseException) -> str:
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
