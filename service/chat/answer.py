"""What the assistant does next: a call, a question, or the final message."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from despachante.agents.command import check_command
from despachante.agents.conversation import Message, Reply, ShownCall
from despachante.agents.dialogue.agent import Agent
from despachante.service.chat.bodies import ChatRequest, Named
from despachante.service.chat.history import exchanges
from despachante.service.chat.replay import Replay
from despachante.service.chat.results import final_message
from despachante.service.web.refusals import BadRequest
from despachante.tools.tool import Tool


@dataclass(frozen=True)
class Answer:
    status: str
    text: str = ""
    calls: Sequence[ShownCall] = ()


def respond(agent: Agent, tools: Sequence[Tool], request: ChatRequest) -> Answer:
    history = exchanges(request.messages)
    command, made = history[-1].command, history[-1].calls
    replay = Replay(replace(agent, catalog=tools, audit=None), _named(request, tools))
    may_call = bool(tools) and request.choice != "none"
    if not made and not may_call:
        return Answer("no_tool", agent.interpret(Message(check_command(command)), []).message)
    if not made:
        answer = _decide(replay.reply(history), request)
        return replace(answer, calls=answer.calls[:1]) if request.one_at_a_time else answer
    if may_call and request.one_at_a_time and command.strip():
        answer = _decide(replay.reply(history), request)
        planned = [(call.name, call.arguments) for call in answer.calls]
        if len(planned) > len(made) and planned[: len(made)] == [(call.name, call.arguments) for call in made]:
            return replace(answer, calls=[answer.calls[len(made)]])
    return Answer("done", final_message(made, tools))


def _named(request: ChatRequest, tools: Sequence[Tool]) -> Tool | None:
    if not isinstance(choice := request.choice, Named):
        return None
    for tool in (tool for tool in tools if tool.name == choice.name):
        return tool
    field = "tool_choice" if request.tool_choice else "function_call"
    raise BadRequest(field, f"`{field}` names {choice.name!r}, which is not among the request's tools.")


def _decide(reply: Reply, request: ChatRequest) -> Answer:
    # Forcing a call accepts a doubtful reading, but not a second transfer that was meant to replace the first.
    again = any(doubt.reason == "again" for call in reply.calls for doubt in call.doubts)
    if reply.status != "ready" and not (reply.status == "unsure" and request.forced and not again):
        return Answer(reply.status, reply.message)
    if broken := [doubt for call in reply.calls for doubt in call.doubts if doubt.reason == "rule"]:
        return Answer("needs_input", broken[0].message)
    return Answer(reply.status, calls=reply.calls)
