"""The cookies by which the page knows a browser again after a reload. All end with the browser."""

import re
import secrets

import streamlit as st
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

NAME = "despachante_browser"
_SIGN_IN = b"_streamlit_user"  # starts the names of those that hold the user and their token


async def set_cookie(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = await call_next(request)
    secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    response.raw_headers[:] = [
        (name, _for_this_sitting(value, secure) if name == b"set-cookie" and value.startswith(_SIGN_IN) else value)
        for name, value in response.raw_headers
    ]
    if NAME not in request.cookies and request.headers.get("accept", "").startswith("text/html"):
        # With no expiry it ends with the browser. "strict" would withhold it on the way back from the provider.
        response.set_cookie(NAME, secrets.token_urlsafe(32), httponly=True, samesite="lax", secure=secure)
    return response


def _for_this_sitting(cookie: bytes, secure: bool) -> bytes:
    """Streamlit would keep a sign-in for 30 days, and so for whoever opens that browser next."""
    return re.sub(rb"; Max-Age=[1-9]\d*", b"", cookie) + b"; Secure" * secure


def browser_key() -> str:
    """With the origin: a page on another port of this host gets the cookie sent too, and may open a connection."""
    return f"{st.context.cookies.get(NAME) or secrets.token_urlsafe(32)} {st.context.headers.get('Origin')}"
