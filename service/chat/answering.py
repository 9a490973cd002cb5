"""Which of the door's three jobs a request is for."""

from dataclasses import replace

from despachante.agents.conversation import Caller
from despachante.service.chat.bodies import AGENT_MODEL, Answer, ChatRequest
from despachante.service.chat.calling import respond
from despachante.service.chat.chores import chore_reply
from despachante.service.chat.conversing import converse
from despachante.service.chat.extraction import as_function, extract, from_results
from despachante.service.chat.history import exchanges
from despachante.service.state.runtime import Runtime


def answer_to(request: ChatRequest, runtime: Runtime, caller: Caller) -> Answer:
    agent, history, schema = runtime.agent(), exchanges(request.messages), request.output_schema
    # A request that wants data back is a program's, and never a person's turn.
    if request.model == AGENT_MODEL and not (schema or request.forced):
        if title := chore_reply(request.messages):
            return Answer("no_tool", title)
        return converse(agent, runtime.storage().store.conversations, history, caller)
    tools = runtime.request_tools.load(request.function_tools)
    if schema is None:
        return respond(agent, tools, request, history)
    [form] = runtime.request_tools.load([as_function(schema)])
    answer = respond(agent, tools, request, history)
    if answer.calls:
        return answer
    if made := history[-1].calls:
        return from_results(made, form) or replace(answer, refused=True)
    if answer.status == "no_tool" and not request.forced:
        return extract(agent, form, history)
    return replace(answer, refused=True)  # a question, which the client would try to parse
