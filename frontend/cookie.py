"""The cookie by which the page knows a browser again after a reload."""

import secrets

import streamlit as st
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

NAME = "despachante_browser"


async def set_cookie(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = await call_next(request)
    if NAME not in request.cookies and request.headers.get("accept", "").startswith("text/html"):
        # With no expiry it ends with the browser. "strict" would withhold it on the way back from the provider.
        response.set_cookie(NAME, secrets.token_urlsafe(32), httponly=True, samesite="lax", secure=is_secure(request))
    return response


def is_secure(request: Request) -> bool:
    return request.headers.get("x-forwarded-proto", request.url.scheme) == "https"


def browser_key() -> str:
    """With the origin: a page on another port of this host gets the cookie sent too, and may open a connection."""
    return f"{st.context.cookies.get(NAME) or secrets.token_urlsafe(32)} {st.context.headers.get('Origin')}"
