"""The final message: each call, then its result as labelled lines."""

import ast
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from despachante.service.chat.history import MadeCall
from despachante.tools.redaction import conceal
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import by_name, masked, secrets_among

MOST_LINES, MOST_LEVELS, LONGEST_LITERAL = 200, 12, 100_000
EMPTY, CUT = "—", "…"


def final_message(calls: Sequence[MadeCall], tools: Sequence[Tool] = ()) -> str:
    named = {tool.name: tool for tool in tools}
    text = "\n\n".join(_told(call, named.get(call.name)) for call in calls)
    return text.encode(errors="replace").decode()  # JSON inside a string can spell half a character


def _told(call: MadeCall, tool: Tool | None) -> str:
    arguments = masked(tool, call.arguments) if tool else call.arguments
    given = ", ".join(f"{name}: {_inline(value)}" for name, value in arguments.items() if value is not None)
    secrets = secrets_among(tool, by_name(tool, call.arguments)) if tool else []  # which the result may quote
    secrets += [" ".join(secret.split()) for secret in secrets]  # as a line's spaces are collapsed
    result = conceal(_worded(parsed(call.result or "", numbers=str)), secrets)
    return "\n".join(filter(None, [f"{call.name} ({given})" if given else call.name, result]))


def _worded(data: Any) -> str:
    if not _has_lines(data):
        return data.strip() or EMPTY if isinstance(data, str) else _inline(data)
    lines = list(islice(_lines(data, 0), MOST_LINES + 1))
    return "\n".join(lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], CUT])


def parsed(result: str, numbers: type[str] | None = None) -> Any:
    """As data, if it is any. With `numbers` as `str`, 12.50 stays as it was written."""
    text = result.strip()
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=numbers, parse_int=numbers)
    if text.startswith(("{", "[")) and len(text) <= LONGEST_LITERAL:  # many programs send `str(result)`
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(text)))
    return text


def _has_lines(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, dict | list) or len(str(item)) > 40 for item in value)
    return isinstance(value, dict) and bool(value)


def _lines(data: Any, level: int) -> Iterator[str]:
    """A Markdown list, which also reads well as plain text."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data, 1):
        label = f"{'  ' * level}- {_inline(str(key).replace('_', ' '))}:"
        if _has_lines(value) and level < MOST_LEVELS:
            yield label
            yield from _lines(value, level + 1)
        else:
            yield f"{label} {_inline(value)}"


def _inline(value: Any, level: int = 0) -> str:
    if level > MOST_LEVELS:
        return CUT
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_inline(item, level + 1)}" for key, item in value.items()) or EMPTY
    if isinstance(value, list):
        return "; ".join(_inline(item, level + 1) for item in value) or EMPTY
    if isinstance(value, bool):
        return str(value).lower()
    return EMPTY if value is None else " ".join(str(value).split()) or EMPTY
