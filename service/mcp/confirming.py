"""Asks the person, through the client's own form, whether the calls that were shown may be sent."""

from contextlib import suppress
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from pydantic import ValidationError

from despachante.agents.command import CommandError
from despachante.agents.conversation import Message, Reply
from despachante.languages import PHRASEBOOKS

FIELD = "confirm"
ANSWER_SECONDS = 300

Context = ServerRequestContext[Any, Any]


def can_ask(context: Context) -> bool:
    declared = context.session.client_capabilities
    modes = declared.elicitation if declared else None
    return modes is not None and (modes.form is not None or modes.url is None)  # naming no mode means forms


async def ask(context: Context, reply: Reply) -> Message | None:
    """For the protocols before 2026, in which the request waits. None if no answer comes."""
    form = _form(reply)
    if context.request:
        context.request.state.step_aside()  # the answer is another request, which needs a slot
    with suppress(MCPError, ValidationError), anyio.move_on_after(ANSWER_SECONDS):
        answer = await context.session.elicit_form(form.message, form.requested_schema, context.request_id)
        return _decision(answer, reply.pending or "", reply.language)
    return None


def question(conversation: str, reply: Reply) -> types.InputRequiredResult:
    """From 2026 on, the client repeats its request with the answer.

    The state needs no seal: the conversation is its caller's alone, and `pending` stands for exactly what was shown.
    """
    asked = {FIELD: types.ElicitRequest(params=_form(reply))}
    state = f"{conversation} {reply.pending} {reply.language}"
    return types.InputRequiredResult(input_requests=asked, request_state=state)


def answered(params: types.CallToolRequestParams) -> tuple[str, Message]:
    """The conversation that a repeated request belongs to, and what the person decided."""
    state = (params.request_state or "").split(" ")
    if len(state) != 3 or state[2] not in PHRASEBOOKS:
        raise CommandError("`requestState` is not one that this server gave.")
    return state[0], _decision((params.input_responses or {}).get(FIELD), state[1], state[2])


def _form(reply: Reply) -> types.ElicitRequestFormParams:
    # A box to tick, because a client may accept a form with no fields by itself.
    box = {"type": "boolean", "title": PHRASEBOOKS[reply.language].labels["confirm"], "default": False}
    schema = {"type": "object", "properties": {FIELD: box}, "required": [FIELD]}
    return types.ElicitRequestFormParams(message=reply.message, requested_schema=schema)


def _decision(answer: object, pending: str, language: str) -> Message:
    if (
        isinstance(answer, types.ElicitResult)
        and answer.action == "accept"
        and (answer.content or {}).get(FIELD) is True
    ):
        return Message(confirm=pending, locale=language)
    return Message(cancel=True, locale=language)
