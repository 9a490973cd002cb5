"""What an MCP server answered, or what went wrong on the way, as a `ToolResult`."""

import json
import re
from dataclasses import replace
from typing import Any

import httpx2
from mcp import types
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from despachante.tools.redaction import redact
from despachante.tools.results import Problem, ToolResult
from despachante.tools.transports.mcp.http import NoToken
from despachante.tools.transports.reply import failure, one_line, read_reply
from despachante.tools.transports.route import Unusable
from despachante.tools.transports.send import tls_refusal

LONGEST_ERROR = 2000  # characters that are searched for a crash
# The SDK gives INVALID_REQUEST for replies that it can't read, so that code doesn't say that nothing took place.
_REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND, types.MISSING_REQUIRED_CLIENT_CAPABILITY)
_PREFIX = re.compile(r"^Error (executing|calling) tool [^\s:]+: ")  # the reply already names the tool
# `isError` stands for a crash as well as for a refusal. This is how the SDKs and their runtimes write a crash.
_CRASH = re.compile(
    r"^(Error (executing|calling) tool [^\s:]+(: |$))+($|Error (reading|creating) resource)|^$|Output validation error"
    r"|Traceback \(most recent call last\)|\n\s+at .*:\d+|\b(Type|Reference|Key|Index|Attribute|Runtime|Timeout)Error\b"
    r"|Cannot read properties of|object has no attribute|\bE(CONNRESET|PIPE|TIMEDOUT)\b|socket hang up|fetch failed"
    r"|(?i:internal (server )?error|timed out|bad gateway|gateway time-?out)"
    r"|(?i:\b(HTTP|status( code)?|error)\W{1,3}5\d\d\b)"
)


def read_result(result: types.CallToolResult, most_bytes: int, secrets: tuple[str, ...]) -> ToolResult:
    texts = [_text(block) for block in result.content]
    data = _data(result.structured_content, texts)
    body = json.dumps(data, ensure_ascii=False).encode(errors="replace")
    if result.is_error:
        read = read_reply(400, body if len(body) <= most_bytes else b"", None, secrets)
        detail = read.detail or one_line(redact(" ".join(texts), secrets))
        said = "\n".join(texts).strip()[:LONGEST_ERROR] or detail
        problem: Problem = "crashed" if _CRASH.search(said) else "rejected"
        return ToolResult(None, None if isinstance(data, str) else read.data, problem, _PREFIX.sub("", detail))
    if len(body) > most_bytes:
        return ToolResult(problem="too_large")
    return replace(read_reply(200, body, None, secrets), status=None, text=None)


def read_error(error: BaseException, response: httpx2.Response | None, secrets: tuple[str, ...]) -> ToolResult:
    """`response` is the last that came over HTTP, whose status the SDK doesn't pass on."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    detail = one_line(redact(str(error), secrets))
    if isinstance(error, TimeoutError):
        return ToolResult(problem="timeout", detail="No answer in time.")
    if isinstance(error, Unusable):
        return ToolResult(problem="not_configured", detail=detail, sent=False)
    # Once the server has taken a call, the same errors come from trying to resume its reply.
    if not (response and response.is_success) and (unsent := _unsent(error, detail)):
        return unsent
    if isinstance(error, ConnectionClosedError | OSError):
        return ToolResult(problem="unreachable", detail=detail)
    if response is not None and not response.is_success:
        problem: Problem = "redirect" if response.is_redirect else failure(response.status_code)
        return ToolResult(response.status_code, None, problem, detail, retry_after=response.headers.get("retry-after"))
    refused = isinstance(error, MCPError) and error.code in _REFUSALS
    return ToolResult(problem="rejected" if refused else "crashed", detail=detail)


def _unsent(error: BaseException, detail: str) -> ToolResult | None:
    cause = error.__cause__
    if isinstance(cause, NoToken):
        return cause.result
    if isinstance(cause, httpx2.ProxyError):
        return ToolResult(problem="unreachable", detail=one_line(f"The proxy answered {cause}."), sent=False)
    refusal = tls_refusal(error)
    if refusal or isinstance(error, SessionNotFoundError) or isinstance(cause, httpx2.ConnectError):
        return ToolResult(problem="unreachable", detail=refusal or detail, sent=False)
    return None


def _data(structured: Any, texts: list[str]) -> Any:
    # Before 2026 it had to be an object, so the SDKs put a list or a text under `result`.
    if isinstance(structured, dict) and list(structured) == ["result"] and isinstance(structured["result"], list | str):
        structured = structured["result"]
    if structured is not None and not isinstance(structured, str):
        return structured
    texts = texts if structured is None else [structured]
    try:
        parsed = [json.loads(text) for text in texts]
    except (ValueError, RecursionError):
        return "\n".join(texts)
    if not all(isinstance(one, dict | list) for one in parsed):  # a commit named 12e4567 is no number
        return "\n".join(texts)
    return parsed if len(parsed) > 1 else next(iter(parsed), None)


def _text(block: types.ContentBlock) -> str:
    """A picture, a sound or a file is only named."""
    match block:
        case types.TextContent():
            return block.text
        case types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.EmbeddedResource():
            return block.resource.uri
        case types.ResourceLink():
            return block.uri
    return f"[{block.mime_type}]"
