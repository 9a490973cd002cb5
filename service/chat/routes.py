"""The routes that an OpenAI client uses."""

from typing import Any

from fastapi import APIRouter, Request, Response

from despachante.service.chat.answer import respond
from despachante.service.chat.bodies import MODEL, ChatRequest
from despachante.service.chat.completion import Completion, completion, events
from despachante.service.state.runtime import Running
from despachante.service.web.refusals import OpenAIRefusal

RELEASED = 1767225600  # clients want a date, which nothing here depends on

router = APIRouter(responses={"4XX": {"model": OpenAIRefusal}, 503: {"model": OpenAIRefusal}})


@router.get("/v1/models")
async def list_models() -> dict[str, Any]:
    """One model. A request may name any."""
    return {"object": "list", "data": [{"id": MODEL, "object": "model", "created": RELEASED, "owned_by": MODEL}]}


@router.post("/v1/chat/completions", response_model=Completion, responses={200: {"content": {"text/event-stream": {}}}})
def complete(body: ChatRequest, runtime: Running, request: Request) -> Completion | Response:
    """OpenAI's function calling. The client runs the tools; the service runs none."""
    agent = runtime.agent()
    answer = respond(agent, runtime.request_tools.load(body.tools or body.functions or []), body)
    request.state.status = answer.status
    whole = completion(body, answer)
    if not body.stream:
        return whole
    with_usage = bool(body.stream_options and body.stream_options.include_usage)
    return Response(events(whole, with_usage), media_type="text/event-stream", headers={"Cache-Control": "no-cache"})
