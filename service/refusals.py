"""Errors as replies. Each is `{"detail": sentence}`."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from agents.command import CommandError
from service.runtime import NotReady
from store.conversations import BusyConversation, UnknownConversation
from tools.errors import CatalogError

_STATUSES = {CommandError: 422, CatalogError: 422, UnknownConversation: 404, BusyConversation: 409}


def install_refusals(app: FastAPI) -> None:
    for kind in _STATUSES:
        app.exception_handler(kind)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(NotReady)(_not_ready)
    app.exception_handler(Exception)(_fault)


async def _refused(_: Request, error: Exception) -> JSONResponse:
    return _refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    # FastAPI's own handler quotes the input back, and fails on input that JSON can't carry.
    return _refusal(422, " ".join(map(_sentence, error.errors()[:5])))


async def _not_ready(_: Request, error: NotReady) -> JSONResponse:
    headers = {"Retry-After": "2"} if error.status == "loading" else None
    return JSONResponse({"status": error.status, "detail": _encodable(str(error))}, 503, headers)


async def _fault(_: Request, error: Exception) -> JSONResponse:
    return _refusal(500, f"The service failed ({type(error).__name__}). Its log has the details.")


def _sentence(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "json_invalid":
        return f"The body is not JSON: {problem['ctx']['error']} (character {problem['loc'][-1]})."
    field = ".".join(map(str, problem["loc"][1:]))
    if problem["type"] == "value_error":
        return f"{field}: {problem['ctx']['error']}".removeprefix(": ")
    return f"{field or problem['loc'][0]}: {problem['msg']}."


def _refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": _encodable(detail)}, status)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
