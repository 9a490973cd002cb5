"""Errors as replies: `{"detail": sentence}` or, to an OpenAI client, OpenAI's shape."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from despachante.agents.command import CommandError
from despachante.service.state.runtime import NotReady
from despachante.store.conversations import BusyConversation, UnknownConversation
from despachante.store.database import StoreError
from despachante.tools.errors import CatalogError

NATIVE = ("/v1/interpret", "/v1/commands", "/v1/tools")  # any other path under /v1/ is an OpenAI client's
_STATUSES = {CommandError: 422, CatalogError: 422, UnknownConversation: 404, BusyConversation: 409}
_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}

logger = logging.getLogger(__name__)


class BadRequest(ValueError):
    """The request breaks OpenAI's protocol."""

    def __init__(self, field: str, problem: str, code: str | None = None, http_status: int = 400) -> None:
        self.field, self.code, self.http_status = field, code, http_status
        super().__init__(problem)


class Refusal(BaseModel):
    detail: str


class OpenAIError(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class OpenAIRefusal(BaseModel):
    error: OpenAIError


def install_refusals(app: FastAPI) -> None:
    for kind in (*_STATUSES, HTTPException, RequestValidationError, BadRequest, NotReady, StoreError):
        app.add_exception_handler(kind, _refuse)


def refusal(
    request: Request, code: int, detail: str, headers: Mapping[str, str] | None = None, **more: str | None
) -> JSONResponse:
    detail = detail.encode(errors="backslashreplace").decode()
    if not _from_openai_client(request):
        return JSONResponse(more | {"detail": detail}, code, headers)
    kind = "server_error" if code >= 500 else "requests" if code == 429 else "invalid_request_error"
    error = OpenAIError(message=detail, type=kind, param=more.get("param"), code=more.get("status", _CODES.get(code)))
    return JSONResponse(OpenAIRefusal(error=error).model_dump(), code, headers)


def route_path(request: Request) -> str:
    return str(request.scope["path"].removeprefix(request.scope.get("root_path", "")))


def _from_openai_client(request: Request) -> bool:
    return route_path(request).startswith("/v1/") and not route_path(request).startswith(NATIVE)


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return refusal(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _invalid(request, error)
        case BadRequest():
            return refusal(request, error.http_status, str(error), param=error.field, status=error.code)
        case NotReady():
            headers = {"Retry-After": "2"} if error.status == "loading" else None
            return refusal(request, 503, str(error), headers, status=error.status)
        case StoreError():
            logger.error("%s", error)
            detail = "The service can't use its database."
            return refusal(request, 503, detail, {"Retry-After": "5"}, status="unavailable")
    return refusal(request, next(code for kind, code in _STATUSES.items() if isinstance(error, kind)), str(error))


def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    # FastAPI's own handler quotes the input back, and fails on input that JSON can't carry.
    problems = error.errors()[:5]
    detail = " ".join(map(_sentence, problems))
    if not _from_openai_client(request):
        return refusal(request, 422, detail)
    named = [step for step in problems[0]["loc"][1:2] if isinstance(step, str)]
    return refusal(request, 400, detail, param=named[0] if named else None)


def _sentence(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "json_invalid":
        return f"The body is not JSON: {problem['ctx']['error']} (character {problem['loc'][-1]})."
    field = ".".join(map(str, problem["loc"][1:]))
    if problem["type"] == "value_error":
        return f"{field}: {problem['ctx']['error']}".removeprefix(": ")
    return f"{field or problem['loc'][0]}: {problem['msg']}."
