"""Who is calling. A route takes `caller: Calling`; strangers get 401 or 403."""

import ipaddress
import re
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from agents.conversation import Caller
from service.storage import Stored, storage_of
from service.tokens import BadCredential, ProviderDown

_BEARER = HTTPBearer(auto_error=False, description="An API key or a JWT, once authentication is configured.")
_PROXY_HEADER = re.compile(r"forwarded|via|x-real-ip|x-forwarded-.*")
_HOST = re.compile(r"\[(?P<v6>[^\]]+)\](:\d*)?|(?P<name>[^:]+)(:\d*)?")


async def guard(request: Request) -> None:
    """For every route: without authentication, the service answers this machine alone."""
    if stranger := _stranger(request):
        gate = (await storage_of(request)).gate
        if not await run_in_threadpool(gate.locked):
            cure = "Create an API key with `keys create`, or set DESPACHANTE_JWKS."
            raise HTTPException(403, f"With no authentication configured, the service refuses {stranger}. {cure}")


def caller_of(
    request: Request,
    storage: Stored,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    _: Annotated[None, Depends(guard)],
) -> Caller:
    """Also leaves the caller in `request.state.caller`, for logs."""
    try:
        if not storage.gate.locked():
            caller = Caller()  # whatever was sent: OpenAI's clients always send some key
        elif bearer is None:
            raise BadCredential("Send an API key or a JWT, as `Authorization: Bearer …`.")
        else:
            caller = storage.gate.admit(bearer.credentials)
    except BadCredential as error:
        raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from error
    except ProviderDown as error:
        raise HTTPException(503, str(error), {"Retry-After": "5"}) from error
    request.state.caller = caller
    return caller


Calling = Annotated[Caller, Depends(caller_of)]


def _stranger(request: Request) -> str | None:
    if any(_PROXY_HEADER.fullmatch(name) for name in request.headers):
        return "forwarded requests"
    if request.client is None or not _is_loopback(request.client.host):
        return "requests from other machines"
    # A web page can point a name of its own at 127.0.0.1, and have the user's browser make the request.
    host = _HOST.fullmatch(request.headers.get("host", "").lower())
    if not host or not (host["name"] == "localhost" or _is_loopback(host["v6"] or host["name"])):
        return "a Host other than localhost"
    return None


def _is_loopback(text: str) -> bool:
    try:
        return ipaddress.ip_address(text.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False
