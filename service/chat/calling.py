"""What comes next with the client's own tools: a call, a question, or the final message."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.command import check_command
from despachante.agents.conversation import Message, Reply
from despachante.agents.dialogue.agent import Agent
from despachante.service.chat.bodies import Answer, ChatRequest, Named
from despachante.service.chat.history import Exchange
from despachante.service.chat.replay import Replay
from despachante.service.chat.results import final_message
from despachante.service.chat.support import asking_for, guessed_numbers, scored
from despachante.service.web.refusals import BadRequest
from despachante.tools.tool import Tool


def respond(agent: Agent, tools: Sequence[Tool], request: ChatRequest, history: Sequence[Exchange]) -> Answer:
    command, made = history[-1].command, history[-1].calls
    allowed = tools if request.allowed is None else _among(tools, request.allowed, request)
    named = _among(tools, [request.choice.name], request)[0] if isinstance(request.choice, Named) else None
    replay = Replay(replace(agent, catalog=allowed, audit=None), named)
    may_call = bool(allowed) and request.choice != "none"
    if not made and not may_call:
        return Answer("no_tool", agent.interpret(Message(check_command(command)), []).message)
    if not made:
        answer = _decide(reply := replay.reply(history), request)
        # Some libraries extract data by naming a tool, and their text may be about anything.
        alone = len(answer.calls) == 1 and not any(one.command for one in history[:-1])
        if named and alone and (guessed := guessed_numbers(answer.calls[0].evidence, scored(agent, named, command))):
            return asking_for(guessed, named, reply.language)
        return replace(answer, calls=answer.calls[:1]) if request.one_at_a_time else answer
    if may_call and request.one_at_a_time and command.strip():
        answer = _decide(replay.reply(history), request)
        planned = [(call.name, call.arguments) for call in answer.calls]
        if len(planned) > len(made) and planned[: len(made)] == [(call.name, call.arguments) for call in made]:
            return replace(answer, calls=[answer.calls[len(made)]])
    return Answer("done", final_message(made, tools))


def _among(tools: Sequence[Tool], names: Sequence[str], request: ChatRequest) -> list[Tool]:
    wanted, field = set(names), "tool_choice" if request.tool_choice else "function_call"
    for name in sorted(wanted - {tool.name for tool in tools}):
        raise BadRequest(field, f"`{field}` names {name!r}, which is not among the request's tools.")
    return [tool for tool in tools if tool.name in wanted]


def _decide(reply: Reply, request: ChatRequest) -> Answer:
    # Forcing a call accepts a doubtful reading, but not a second transfer that was meant to replace the first.
    again = any(doubt.reason == "again" for call in reply.calls for doubt in call.doubts)
    if reply.status != "ready" and not (reply.status == "unsure" and request.forced and not again):
        return Answer(reply.status, reply.message)
    if broken := [doubt for call in reply.calls for doubt in call.doubts if doubt.reason == "rule"]:
        return Answer("needs_input", broken[0].message)
    return Answer(reply.status, calls=reply.calls)
