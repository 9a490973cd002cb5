"""Structured output: the schema is read as a tool, and the text as its command."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from despachante.agents.command import check_command
from despachante.agents.conversation import Message
from despachante.agents.dialogue.agent import Agent
from despachante.service.chat.bodies import Answer, JsonSchema
from despachante.service.chat.history import Exchange, MadeCall
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.schemas.validation import errors
from despachante.tools.tool import Tool

# A text may say more than the schema asks for, which also lowers the confidence. JSON has no place for any other doubt.
LEFT_OVER = {"unused", "part", "long"}


def as_function(schema: JsonSchema) -> dict[str, Any]:
    described = schema.description or schema.rules.get("description")
    return {"name": schema.name, "description": described, "parameters": schema.rules}


def extract(agent: Agent, form: Tool, history: Sequence[Exchange]) -> Answer:
    """From the last message alone: earlier ones are other texts, or examples, and their values are not this one's."""
    reply = agent.interpret(Message(check_command(history[-1].command), tool=form.name), [form])
    reasons = {doubt.reason for call in reply.calls for doubt in call.doubts}
    doubted = reasons - LEFT_OVER - ({"low"} if reasons & LEFT_OVER else set())
    if reply.status not in ("ready", "unsure") or doubted:
        return Answer(reply.status, reply.message, refused=True)
    if (count := len(reply.calls)) > 1:
        return Answer("unsure", f"The text holds {count} of {form.name}, and the schema takes one.", refused=True)
    return Answer(reply.status, json.dumps(reply.calls[0].arguments, ensure_ascii=False))


def from_results(made: Sequence[MadeCall], form: Tool) -> Answer | None:
    """The schema's fields of a tool's one result, if that is JSON and they fit."""
    with suppress(ValueError, RecursionError):
        if len(made) == 1 and isinstance(data := json.loads(made[0].result or ""), dict):
            given = {name: data[name] for name in form.schema["properties"] if data.get(name) is not None}
            if given and not any(errors(form.schema, given)):
                return Answer("done", json.dumps(with_defaults(form.schema, given), allow_nan=False))
    return None
