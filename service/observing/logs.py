"""The log: one JSON object a line on standard error, with the id of the request that caused it."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from despachante.service.observing.masking import mask

_OURS = ("despachante.service", "uvicorn")  # some libraries set their own level, and would log each step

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
    logging.getLogger("uvicorn.access").disabled = True  # it prints query strings; service.watch writes ours


def _frames(error: BaseException) -> str:
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
