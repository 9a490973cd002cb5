"""What the page changes in the replies of the routes behind `st.login`."""

import re

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from despachante.frontend.cookie import is_secure

FAILED = "sign_in_failed"  # in the page's address
_SIGN_IN = re.compile(rb"(_streamlit_user.*); Max-Age=[1-9]\d*(.*)")  # a cookie with the user or their token


async def mend_login(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = await call_next(request)
    # Streamlit tells of a provider that is down with a bare page in English, and of other failures not at all.
    if request.url.path.endswith("/auth/login") and response.status_code == 400:
        return RedirectResponse(f"../?{FAILED}=1", 302)
    if request.url.path.endswith("/oauth2callback"):
        signed_in = False
        for at, (name, value) in enumerate(response.raw_headers):
            if name == b"set-cookie" and (kept := _SIGN_IN.fullmatch(value)):
                # It would last 30 days, and so serve whoever opens that browser next.
                response.raw_headers[at] = name, kept[1] + kept[2] + b"; Secure" * is_secure(request)
                signed_in = True
        if not signed_in:
            response.headers["location"] = f"./?{FAILED}=1"
    return response
