"""Which of the door's three jobs a request is for."""

import json
from dataclasses import replace

from despachante.agents.conversation import Caller, ShownCall
from despachante.service.chat.bodies import AGENT_MODEL, OUTPUT_TOOL, Answer, ChatRequest
from despachante.service.chat.calling import respond
from despachante.service.chat.chores import chore_reply
from despachante.service.chat.conversing import converse
from despachante.service.chat.extraction import as_function, extract, from_results
from despachante.service.chat.history import exchanges, past_handoffs
from despachante.service.state.runtime import Runtime


def answer_to(request: ChatRequest, runtime: Runtime, caller: Caller) -> Answer:
    if plain := request.without_output_tool():
        return _as_output_call(answer_to(plain, runtime, caller))
    agent, history, schema = runtime.agent(), exchanges(request.messages), request.output_schema
    # A request that wants data back is a program's, and never a person's turn.
    if request.model == AGENT_MODEL and not (schema or request.forced):
        if title := chore_reply(request.messages):
            return Answer("no_tool", title)
        return converse(agent, runtime.storage().store.conversations, history, caller)
    tools = runtime.request_tools.load(request.function_tools)
    history = past_handoffs(history, {tool.name for tool in tools})
    if schema is None:
        return respond(agent, tools, request, history)
    [form] = runtime.request_tools.load([as_function(schema)])
    answer = respond(agent, tools, request, history)
    if answer.calls:
        return answer
    if made := history[-1].calls:
        return from_results(made, form) or replace(answer, refused=True)
    if answer.status == "no_tool" and not request.forced:
        return extract(agent, form, history[-1].command)  # earlier messages are other texts, or examples
    return replace(answer, refused=True)  # a question, which the client would try to parse


def _as_output_call(answer: Answer) -> Answer:
    if answer.calls or answer.refused:
        return answer
    return Answer(answer.status, calls=[ShownCall(OUTPUT_TOOL, json.loads(answer.text), [], 1.0, {})])
