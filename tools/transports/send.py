"""Sending a request within limits of time and size. Whatever the system does, the outcome is a `ToolResult`."""

import re
import socket
import ssl
import threading
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import httpx

from despachante.tools.results import Limits, ToolResult
from despachante.tools.transports.attempts import within
from despachante.tools.transports.reply import failure, one_line, read_reply
from despachante.tools.transports.request import Request
from despachante.tools.transports.route import Unusable

_MAX_REDIRECTS = 5
_TELLING = re.compile("^link$|^location$|total|page|count")  # of the reply's headers; others may hold a session
_CERTIFICATE_REFUSED = re.compile("ALERT_.*(?:CERTIFICATE|UNKNOWN_CA)")
_USUAL_HEADERS = {"accept": "application/json", "accept-encoding": "gzip", "user-agent": "despachante"}


def send(request: Request, limits: Limits) -> ToolResult:
    if request.unset:
        detail = f"Set {', '.join(request.unset)} in the environment or in .env."
        return ToolResult(problem="not_configured", detail=detail, sent=False)
    line = _Line()
    try:  # httpx's time-outs restart with every byte, and don't cover name lookup
        result = within(limits.timeout_seconds, lambda: _exchange(request, limits, line))
    except (TimeoutError, httpx.ReadTimeout, httpx.WriteTimeout):
        result = ToolResult(problem="timeout" if line.connected else "unreachable")
    except Unusable as error:
        result = ToolResult(problem="not_configured", detail=str(error))
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        result = _unreachable(error, line)
    finally:
        line.hang_up()
    return replace(result, sent=line.sent)  # settled only once the line is cut


class _Line:
    """The sockets of one exchange, which the waiting thread can cut."""

    def __init__(self) -> None:
        self.connected = False
        self.sent = False
        self.answered = False  # with a redirect
        self._over = False
        self._sockets: list[socket.socket] = []
        self._lock = threading.Lock()

    def trace(self, event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            stream = info["return_value"]
            with self._lock:
                if self._over:  # a call reported as failed must not go out afterwards
                    stream.close()
                    raise httpx.ConnectTimeout("past the deadline")
                self.connected = True
                self._sockets.append(stream.get_extra_info("socket").dup())  # TLS takes the original over
        elif event == "http11.send_request_headers.started" and info["request"].method != b"CONNECT":
            with self._lock:
                if self._over:
                    raise httpx.ConnectTimeout("past the deadline")
                self.sent = True

    def hang_up(self) -> None:
        with self._lock:
            self._over = True
            for connection in self._sockets:
                with connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


def _unreachable(error: BaseException, line: _Line) -> ToolResult:
    """Says why where the cure is in the catalog."""
    if isinstance(error, httpx.ProxyError):
        return ToolResult(problem="unreachable", detail=one_line(f"The proxy answered {error}."))
    if refusal := tls_refusal(error):
        line.sent = line.answered  # TLS 1.3 says so only after the request has left, and the system never reads it
    return ToolResult(problem="unreachable", detail=refusal)


def tls_refusal(error: BaseException) -> str:
    """Whose certificate was refused, if one was."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"The system's certificate is not trusted ({cause.verify_message.rstrip('.')}). Check its `tls.ca`."
    if isinstance(cause, ssl.SSLError) and _CERTIFICATE_REFUSED.search(str(cause)):
        return "The system wants a client certificate that it trusts. Check its `tls.certificate`."
    return ""


def _exchange(request: Request, limits: Limits, line: _Line) -> ToolResult:
    method, url, body = request.method, httpx.URL(request.target), request.body
    usual = _USUAL_HEADERS | ({"accept": "*/*"} if request.text_reply else {})
    if request.encoding == "form":
        usual["content-type"] = "application/x-www-form-urlencoded"
    headers = httpx.Headers(usual | request.headers, encoding="latin-1")
    extensions = {"timeout": httpx.Timeout(limits.timeout_seconds).as_dict(), "trace": line.trace}
    with request.route.transport() as transport:
        for _ in range(_MAX_REDIRECTS + 1):
            reply = transport.handle_request(
                httpx.Request(method, url, headers=headers, extensions=extensions, **_content(request, body))
            )
            if not reply.is_redirect:
                result = _read(reply, limits.max_reply_bytes, request)
                if result.problem and method != request.method:  # the write's own answer was the 303, not this
                    return ToolResult(303, problem="redirect")
                kept = {name: value for name, value in reply.headers.items() if _TELLING.search(name)}
                return replace(result, retry_after=reply.headers.get("retry-after"), headers=kept)
            reply.close()
            line.answered = True
            following = _redirect(method, url, reply)
            if following is None:
                break
            url = following
            if reply.status_code == 303:
                method, body = "GET", None
    return ToolResult(reply.status_code, problem="redirect")


def _content(request: Request, body: Any) -> dict[str, Any]:
    if body is None or request.encoding == "json":
        return {"json": body}
    if request.encoding == "form":
        return {"content": urlencode(body)}
    return {"files": [(name, (None, text.encode())) for name, text in body]}


def _redirect(method: str, url: httpx.URL, reply: httpx.Response) -> httpx.URL | None:
    # After a 301 or 302 nobody knows whether a write took place, so it is neither repeated nor turned into a GET.
    if not reply.has_redirect_location or (method != "GET" and reply.status_code in (301, 302)):
        return None
    return on_same_system(url, reply.headers["location"])


def on_same_system(url: httpx.URL, location: str) -> httpx.URL | None:
    """Where a reply points, if the request's credentials may go there."""
    try:
        following = url.join(location)
        upgrade = following.scheme == "https" and url.port is None
        same = (following.host, following.port) == (url.host, url.port) and (following.scheme == url.scheme or upgrade)
    except (httpx.InvalidURL, ValueError):
        return None
    return following if same else None


def _read(reply: httpx.Response, limit: int, request: Request) -> ToolResult:
    # httpx inflates each chunk whole, which a small reply can turn into gigabytes.
    packed = reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    for chunk in reply.iter_raw():
        try:
            body += inflater.decompress(chunk, limit + 1 - len(body)) if packed else chunk
        except zlib.error:
            return ToolResult(reply.status_code, problem="not_json" if reply.is_success else failure(reply.status_code))
        if len(body) + len(inflater.unused_data) > limit:
            return ToolResult(reply.status_code, problem="too_large")
    status, charset = reply.status_code, reply.charset_encoding
    return read_reply(status, bytes(body), charset, request.secrets, text_reply=request.text_reply)
