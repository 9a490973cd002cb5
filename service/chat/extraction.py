"""Structured output: the schema is read as a tool, and the text as its command."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from despachante.agents.conversation import Message
from despachante.agents.dialogue.agent import Agent
from despachante.service.chat.bodies import Answer, JsonSchema
from despachante.service.chat.history import MadeCall
from despachante.service.chat.results import parsed
from despachante.service.chat.support import asking_for, scored, unsaid, unstated
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.schemas.validation import errors
from despachante.tools.tool import Tool

# A text may say more than the schema asks for, and need not read like a command, on which the confidence was fitted.
# Each value is checked by itself in their place. JSON has no room for any other doubt.
OF_A_COMMAND = {"unused", "part", "long", "low"}


def as_function(schema: JsonSchema) -> dict[str, Any]:
    described = schema.description or schema.rules.get("description")
    return {"name": schema.name, "description": described, "parameters": schema.rules}


def extract(agent: Agent, form: Tool, text: str) -> Answer:
    read = scored(agent, form, text)
    if absent := unsaid(read):
        form = replace(form, requirements=tuple(one for one in form.requirements if one.name not in absent))
    reply = agent.interpret(Message(text, tool=form.name), [form])
    reasons = {doubt.reason for call in reply.calls for doubt in call.doubts}
    if reply.status not in ("ready", "unsure"):
        return Answer(reply.status, reply.message, refused=True)
    if (count := len(reply.calls)) > 1:
        return Answer("unsure", f"The text holds {count} of {form.name}, and the schema takes one.", refused=True)
    [call] = reply.calls
    if lacking := unstated(call.evidence, read):
        return replace(asking_for(lacking, form, reply.language), refused=True)
    if reasons - OF_A_COMMAND:
        return Answer(reply.status, reply.message, refused=True)
    return Answer(reply.status, json.dumps(call.arguments, ensure_ascii=False))


def from_results(made: Sequence[MadeCall], form: Tool) -> Answer | None:
    """The schema's fields of a tool's one result, if that is an object and they fit."""
    with suppress(ValueError, RecursionError):
        if len(made) == 1 and isinstance(data := parsed(made[0].result or ""), dict):
            given = {name: data[name] for name in form.schema["properties"] if data.get(name) is not None}
            if given and not any(errors(form.schema, whole := with_defaults(form.schema, given))):
                return Answer("done", json.dumps(whole, allow_nan=False))
    return None
