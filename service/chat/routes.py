"""The routes that an OpenAI client uses."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from despachante.service.chat.answering import answer_to
from despachante.service.chat.bodies import AGENT_MODEL, MODEL, ChatRequest
from despachante.service.chat.completion import Completion, completion, events
from despachante.service.state.runtime import Running
from despachante.service.web.auth import Calling
from despachante.service.web.refusals import BadRequest, OpenAIRefusal

RELEASED = 1767225600  # clients want a date, which nothing here depends on

MODELS = (MODEL, AGENT_MODEL)
REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": OpenAIRefusal}, 503: {"model": OpenAIRefusal}}
STREAMED: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}

router = APIRouter(responses=REFUSALS)


class Model(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = RELEASED
    owned_by: str = MODEL


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[Model]


@router.get("/v1/models")
async def list_models() -> ModelList:
    """`despachante` calls the request's tools, and `despachante-agent` runs the catalog."""
    return ModelList(data=[Model(id=name) for name in MODELS])


@router.get("/v1/models/{model:path}")
async def show_model(model: str) -> Model:
    if model not in MODELS:
        raise BadRequest("model", f"The models are {' and '.join(MODELS)}.", "model_not_found", 404)
    return Model(id=model)


@router.post("/v1/chat/completions", response_model=Completion, responses=STREAMED)
def complete(body: ChatRequest, runtime: Running, caller: Calling, request: Request) -> Completion | Response:
    """Calls for the client to run, values in a schema or, as `despachante-agent`, a conversation with the catalog."""
    answer = answer_to(body, runtime, caller)
    request.state.status = answer.status
    whole = completion(body, answer)
    if not body.stream:
        return whole
    return event_stream(events(whole, bool(body.stream_options and body.stream_options.include_usage)))


def event_stream(text: str) -> Response:
    return Response(text, media_type="text/event-stream", headers={"Cache-Control": "no-cache"})
