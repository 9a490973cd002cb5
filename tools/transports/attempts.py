"""Getting a request to its system: a read is tried a few times, a write only once."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from despachante.tools.redaction import redact
from despachante.tools.results import Attempt, Limits, ToolResult
from despachante.tools.transports.oauth import OAuth, access_token, forget
from despachante.tools.transports.request import Request
from despachante.tools.transports.send import send

_PASSING = (429, 502, 503, 504)


def deliver(request: Request, oauth: OAuth | None, limits: Limits, *, repeatable: bool) -> ToolResult:
    attempts: list[Attempt] = []
    wait = 0.0
    while True:
        started = time.monotonic()
        result = _send_authorized(request, oauth, limits) if oauth else send(request, limits)
        attempts.append(Attempt(result.status, result.problem, round(time.monotonic() - started, 3), wait))
        revoked = oauth is not None and result.sent and result.status == 401 and len(attempts) == 1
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


def _send_authorized(request: Request, oauth: OAuth, limits: Limits) -> ToolResult:
    token = access_token(oauth, limits)
    if isinstance(token, ToolResult):
        return token
    headers = request.headers | {"authorization": f"Bearer {token}"}
    result = send(replace(request, headers=headers, secrets=(*request.secrets, token)), limits)
    if result.status == 401:
        forget(oauth)
    return replace(result, data=redact(result.data, [token]), text=redact(result.text, [token]))
