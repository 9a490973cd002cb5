"""The routes. Those that use the models are plain functions, which FastAPI runs off the event loop."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import JSONResponse

from despachante.agents.conversation import Message, State
from despachante.languages import PHRASEBOOKS
from despachante.service.state.runtime import Runtime
from despachante.service.state.storage import Stored
from despachante.service.state.turns import take_turn
from despachante.service.web.auth import Calling
from despachante.service.web.bodies import (
    CommandReply,
    CommandRequest,
    CommandText,
    InterpretReply,
    InterpretRequest,
    ListedTool,
    Locale,
    Refusal,
    ToolList,
)

router = APIRouter(responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}})


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Running = Annotated[Runtime, Depends(_runtime)]


@router.get("/v1/tools")
def list_tools(runtime: Running, caller: Calling) -> ToolList:
    return ToolList(tools=[ListedTool.of(tool) for tool in runtime.agent().tools_for(caller)])


@router.post("/v1/interpret")
def interpret(body: InterpretRequest, runtime: Running, caller: Calling, request: Request) -> InterpretReply:
    """Reads a command and runs nothing."""
    agent = runtime.agent()
    tools = agent.tools_for(caller) if body.tools is None else runtime.request_tools.load(body.tools)
    reply = agent.interpret(body.message(), tools, caller)
    request.state.status = reply.status  # for the log and the metrics
    return InterpretReply(**vars(reply))


@router.post("/v1/commands")
def act(body: CommandRequest, runtime: Running, storage: Stored, caller: Calling, request: Request) -> CommandReply:
    """Takes one turn of a conversation, and runs the calls that need no further answer."""
    agent = replace(runtime.agent(), audit=storage.store.audit)
    key, reply = take_turn(agent, storage.store.conversations, body.conversation, body.message(), caller)
    request.state.status = reply.status
    named = {name for call in reply.calls for name in (call.name, *call.rivals)}
    tools = [ListedTool.of(tool) for tool in agent.tools_for(caller) if tool.name in named]
    return CommandReply(conversation=key, tools=tools, **vars(reply))


@router.get("/llm_api")
def llm_api(
    command: Annotated[CommandText, Query()],
    runtime: Running,
    storage: Stored,
    caller: Calling,
    request: Request,
    locale: Locale | None = None,
) -> JSONResponse:
    """The system's JSON as it is, or `{"text": message}`. Never runs a call that writes or is in doubt."""
    agent = replace(runtime.agent(), audit=storage.store.audit)
    # Such calls wait for a second turn, and this route has none.
    _, reply = agent.turn(State(), Message(command, locale=locale), caller)
    request.state.status = reply.status
    if reply.status != "done" and any(call.effect == "write" for call in reply.calls):
        return JSONResponse({"text": PHRASEBOOKS[reply.language].writes_refused})
    if reply.status != "done":
        return JSONResponse({"text": reply.message})
    replies: list[Any] = [{"text": one.message} if one.data is None else one.data for one in reply.results]
    marks = {"Despachante-Simulated": "true"} if any(one.simulated for one in reply.results) else None
    return JSONResponse(replies[0] if len(replies) == 1 else replies, headers=marks)
