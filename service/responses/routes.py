"""The route that current agent libraries call by default."""

import secrets

from fastapi import APIRouter, Request, Response

from despachante.service.chat.answering import answer_to
from despachante.service.chat.bodies import ChatMessage
from despachante.service.chat.completion import completion
from despachante.service.chat.routes import REFUSALS, STREAMED, event_stream
from despachante.service.responses.bodies import ResponseRequest, named_here
from despachante.service.responses.memory import PREFIX, Memory
from despachante.service.responses.output import ModelResponse, events, response
from despachante.service.state.runtime import Running
from despachante.service.web.auth import Calling
from despachante.service.web.refusals import BadRequest

router = APIRouter(responses=REFUSALS)


@router.post("/v1/responses", response_model=ModelResponse, responses=STREAMED)
def create_response(
    body: ResponseRequest, runtime: Running, caller: Calling, request: Request
) -> ModelResponse | Response:
    """What chat completions do, in the shapes of the Responses API."""
    memory = Memory(runtime.storage().store.conversations, caller)
    chat = body.in_chat(memory.recall(body.previous_response_id) if body.previous_response_id else [])
    try:
        answer = answer_to(chat, runtime, caller)
    except BadRequest as error:
        raise BadRequest(named_here(error.field), str(error)) from None
    request.state.status = answer.status
    completed = completion(chat, answer)
    said = ChatMessage(**completed.choices[0].message.model_dump())
    key = PREFIX + secrets.token_hex(16) if body.store is False else memory.keep([*chat.messages, said])
    whole = response(body, completed, key)
    return event_stream(events(whole)) if body.stream else whole
