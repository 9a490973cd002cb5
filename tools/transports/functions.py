"""Running a Python tool. Whatever it does, the outcome is a `ToolResult`."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from despachante.tools.redaction import redact
from despachante.tools.results import ToolResult
from despachante.tools.tool import Delivery, Transport
from despachante.tools.transports.attempts import deliver, within
from despachante.tools.transports.reply import one_line


@dataclass(frozen=True)
class Function(Transport):
    call: Callable[[dict[str, Any]], Any] = field(repr=False)  # takes the arguments object
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def send(self, delivery: Delivery) -> ToolResult:
        def attempt() -> ToolResult:
            try:
                return within(delivery.limits.timeout_seconds, lambda: _call(self, delivery))
            except TimeoutError:  # the function runs on, and its outcome is unknown
                return ToolResult(problem="timeout")

        return deliver(attempt, delivery.limits, repeatable=False)


def _call(function: Function, delivery: Delivery) -> ToolResult:
    secrets = delivery.secrets
    try:
        value = function.call(deepcopy(delivery.arguments))
        if inspect.isawaitable(value):
            value = asyncio.run(_awaited(value))
    except ValidationError as error:
        causes = [{"loc": list(cause["loc"]), "msg": redact(cause["msg"], secrets)} for cause in error.errors()]
        detail = "; ".join(f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in causes)
        return ToolResult(None, {"detail": causes}, "rejected", one_line(detail))
    except ValueError as error:  # Python's way to refuse a value
        return ToolResult(None, None, "rejected", one_line(redact(str(error), secrets)))
    except BaseException as error:  # noqa: BLE001 - the user's code may raise anything, or call sys.exit
        return ToolResult(None, None, "crashed", one_line(redact(f"{type(error).__name__}: {error}", secrets)))
    try:
        written = to_json(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)
        if len(written) > delivery.limits.max_reply_bytes:
            return ToolResult(problem="too_large")
        return ToolResult(data=json.loads(written))
    except (ValueError, RecursionError):
        return ToolResult(problem="not_json")


async def _awaited(value: Awaitable[Any]) -> Any:
    return await value
