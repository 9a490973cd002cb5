"""What a system answered, as data."""

import json
import re
from dataclasses import replace
from typing import Any

from despachante.languages import each
from despachante.languages.grammar.catalogs import Rejections
from despachante.tools.redaction import redact
from despachante.tools.results import Problem, ToolResult

_MAX_DETAIL = 300
_MAX_DEPTH = 100
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.IGNORECASE)
REJECTIONS: dict[str, Rejections] = each("rejections", "REJECTIONS")


def translated(*keys: str) -> tuple[str, ...]:
    """The usual keys of an error's JSON, each followed by what systems call it in other languages."""
    return tuple(
        form for key in keys for form in (key, *(one.keys[key] for one in REJECTIONS.values() if key in one.keys))
    )


_MESSAGE_KEYS = (*translated("detail", "message", "msg", "error_description", "error"), "errors", "title")


def of_a_write(result: ToolResult) -> ToolResult:
    """A write's success needs no readable body. But a web page with a bare 200 may be a proxy's login form."""
    text = result.text or ""
    succeeded = result.problem in ("not_json", "too_large") and (result.status is None or 200 <= result.status < 300)
    if not succeeded or (result.status == 200 and text.lstrip().startswith("<") and _WEB_PAGE.search(text)):
        return replace(result, writes=True)
    attempts = tuple(replace(one, problem=None) for one in result.attempts)
    return replace(result, problem=None, data=result.text, attempts=attempts, writes=True)


def read_reply(
    status: int, body: bytes, charset: str | None, secrets: tuple[str, ...], *, text_reply: bool = False
) -> ToolResult:
    text = _decode(body, charset)
    try:
        data, is_json = _parse(text), True
    except (ValueError, RecursionError):
        data, is_json = None, False
    if 200 <= status < 300:
        if text_reply and not is_json and text is not None:
            return ToolResult(status, text)
        return ToolResult(status, data) if is_json else ToolResult(status, problem="not_json", text=text)
    data = redact(data, secrets)
    # A page of HTML is no message.
    message = _message(data) if is_json else "" if not text or text.lstrip().startswith("<") else redact(text, secrets)
    return ToolResult(status, data, failure(status), one_line(message))


def one_line(message: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in message[: _MAX_DETAIL * 4])
    detail = " ".join(printable.split())
    return detail if len(detail) <= _MAX_DETAIL else detail[: _MAX_DETAIL - 1] + "…"


def failure(status: int) -> Problem:
    return "rejected" if 400 <= status < 500 else "server_error"


def _decode(body: bytes, charset: str | None) -> str | None:
    try:
        return body.decode(charset or "utf-8").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return None


def _parse(text: str | None) -> Any:
    if text is None:
        raise ValueError("not text")
    data = json.loads(text) if text.strip() else None
    # Python reads NaN, half surrogates and deep nesting, none of which could be passed on as JSON.
    json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    level = [data]
    for _ in range(_MAX_DEPTH):
        containers = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [item for container in containers for item in container]
    if level:
        raise ValueError("too deep")
    return data


def _message(data: Any) -> str:
    """The words in FastAPI's, RFC 9457's and the usual home-made error bodies."""
    if isinstance(data, list):
        return "; ".join(filter(None, map(_message, data)))
    if not isinstance(data, dict):
        return data if isinstance(data, str) else ""
    message = next(filter(None, (_message(data.get(key)) for key in _MESSAGE_KEYS)), "")
    place = data.get("loc")
    return f"{place[-1]}: {message}" if message and isinstance(place, list) and place else message
