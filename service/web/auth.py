"""Who is calling. A route takes `caller: Calling`; strangers get 401 or 403."""

import ipaddress
import re
import secrets
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from despachante.agents.conversation import Caller
from despachante.service.access.gate import BadCredential, ProviderDown
from despachante.service.state.runtime import Running, Runtime

_BEARER = HTTPBearer(auto_error=False, description="An API key or a JWT, once authentication is configured.")
_PROXY_HEADER = re.compile(r"forwarded|via|x-real-ip|x-forwarded-.*")
_HOST = re.compile(r"\[(?P<v6>[^\]]+)\](:\d*)?|(?P<name>[^:]+)(:\d*)?")


async def guard(request: Request, runtime: Running) -> None:
    """For the routes that need no credential: without authentication, the service answers this machine alone."""
    if (stranger := _stranger(request)) and not await to_thread.run_sync(runtime.storage().gate.locked):
        raise _unwelcome(stranger)


async def authenticate(request: Request, runtime: Runtime, threads: CapacityLimiter) -> Caller:
    """From the headers alone. Leaves the caller in `request.state.caller`, for the route and the log."""
    credential = bearer.credentials if (bearer := await _BEARER(request)) else ""
    try:
        caller = await to_thread.run_sync(_identify, request, runtime, credential, limiter=threads)
    except BadCredential as error:
        raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from error
    except ProviderDown as error:
        raise HTTPException(503, str(error), {"Retry-After": "5"}) from error
    request.state.caller = caller
    return caller


def _identify(request: Request, runtime: Runtime, credential: str) -> Caller:
    if (gate := runtime.storage().gate).locked():
        if not credential:
            raise BadCredential("Send an API key or a JWT, as `Authorization: Bearer …`.")
        return gate.admit(credential)
    if stranger := _stranger(request):
        raise _unwelcome(stranger)
    if runtime.operator_key and secrets.compare_digest(credential.encode(), runtime.operator_key.encode()):
        return Caller()
    # Any user of this machine, or anyone behind a plain proxy. Their key is ignored: OpenAI's clients always send one.
    return Caller(roles=frozenset())


async def caller_of(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Caller:
    """Whom admission let in. The unused argument puts the bearer scheme in the API's documentation."""
    caller: Caller = request.state.caller
    return caller


Calling = Annotated[Caller, Depends(caller_of)]


def _unwelcome(stranger: str) -> HTTPException:
    cure = "Create an API key with `keys create`, or set DESPACHANTE_JWT_ISSUER."
    return HTTPException(403, f"With no authentication configured, the service refuses {stranger}. {cure}")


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
