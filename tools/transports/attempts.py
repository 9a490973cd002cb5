"""Getting a call to its system: each attempt has a deadline, a read gets a few, and a write only one."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from despachante.tools.results import Attempt, Limits, ToolResult

_PASSING = (429, 502, 503, 504)


def within(seconds: float, work: Callable[[], ToolResult]) -> ToolResult:
    """Raises `TimeoutError`, or what the work raises. A thread can't be stopped, so late work runs on."""
    outcome: Future[ToolResult] = Future()

    def settle() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001 - it belongs to the caller, not to a lost thread
            outcome.set_exception(error)

    threading.Thread(target=settle, name="tool-call", daemon=True).start()
    return outcome.result(seconds)


def deliver(send: Callable[[], ToolResult], limits: Limits, *, repeatable: bool, renews: bool = False) -> ToolResult:
    """`renews`: after a 401, `send` fetches a new token."""
    attempts: list[Attempt] = []
    wait = 0.0
    while True:
        started = time.monotonic()
        result = send()
        attempts.append(Attempt(result.status, result.problem, round(time.monotonic() - started, 3), wait))
        revoked = renews and result.sent and result.status == 401 and len(attempts) == 1
        if not repeatable or len(attempts) >= limits.read_attempts or not (revoked or _may_pass(result)):
            break
        wait = max(seconds_asked(result.retry_after), limits.backoff_seconds * 2 ** (len(attempts) - 1))
        # Coming back sooner than the system asked would not honour Retry-After, so a long wait ends the call.
        if wait + sum(attempt.waited_seconds for attempt in attempts) > limits.max_wait_seconds:
            break
        time.sleep(wait)
    return replace(result, attempts=tuple(attempts))


def seconds_asked(retry_after: str | None) -> float:
    """Retry-After holds seconds or a date. Anything else asks for nothing."""
    text = (retry_after or "").strip()
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return 0.0


def _may_pass(result: ToolResult) -> bool:
    no_token_server = result.problem == "no_token" and result.status is None
    return result.status in _PASSING or result.problem == "unreachable" or no_token_server
