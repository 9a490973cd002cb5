"""The routes. Those that use the models are plain functions, which FastAPI runs off the event loop."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from despachante.agents.conversation import Message, State
from despachante.languages import PHRASEBOOKS
from despachante.service.native import bodies
from despachante.service.native.article import drawable
from despachante.service.state.runtime import DEMO_NOTICE, Running
from despachante.service.state.storage import take_turn
from despachante.service.web.auth import Calling
from despachante.service.web.refusals import Refusal

# What a load balancer and a monitor ask. None of it needs a credential.
health = APIRouter(responses={403: {"model": Refusal}, 503: {"model": Refusal}})
router = APIRouter(responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}})


@health.get("/")
async def alive(runtime: Running) -> dict[str, str | bool]:
    demo = not runtime.settings.catalog
    return {"status": "alive", "demo": demo, "message": DEMO_NOTICE if demo else "Despachante is running."}


@health.get("/ready")
def ready(runtime: Running) -> dict[str, str]:
    """200 once the models are loaded, and while the database can be read and written."""
    runtime.agent()
    runtime.storage().check()
    return {"status": "ready"}


@health.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(runtime: Running) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(runtime.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/tools", response_model=bodies.ToolList, responses={304: {"description": "The list is unchanged."}})
def list_tools(runtime: Running, caller: Calling, if_none_match: Annotated[str, Header()] = "") -> Response:
    tools = runtime.agent().tools_for(caller)
    who = bodies.ListedCaller(name=caller.name, roles=None if caller.roles is None else sorted(caller.roles))
    digest = hashlib.sha256(f"{who!r}{tools.fingerprint}".encode()).hexdigest()
    tag = f'"{digest}"'
    if tag in if_none_match:
        return Response(status_code=304, headers={"ETag": tag})
    listed = bodies.ToolList(caller=who, tools=[bodies.ListedTool.of(tool) for tool in tools])
    return Response(listed.model_dump_json(by_alias=True), media_type="application/json", headers={"ETag": tag})


@router.post("/v1/interpret", response_model=bodies.InterpretReply)
def interpret(body: bodies.InterpretRequest, runtime: Running, caller: Calling, request: Request) -> Response:
    """Reads a command and runs nothing."""
    agent = runtime.agent()
    tools = agent.tools_for(caller) if body.tools is None else runtime.request_tools.load(body.tools)
    reply = agent.interpret(body.message(), tools, caller)
    request.state.status = reply.status  # for the log and the metrics
    # FastAPI would check a model again, in another thread.
    return Response(bodies.InterpretReply(**vars(reply)).model_dump_json(by_alias=True), media_type="application/json")


@router.post("/v1/commands")
def act(body: bodies.CommandRequest, runtime: Running, caller: Calling, request: Request) -> bodies.CommandReply:
    """Takes one turn of a conversation, and runs the calls that need no further answer."""
    agent = runtime.agent()
    key, reply = take_turn(agent, runtime.storage().store.conversations, body.conversation, body.message(), caller)
    request.state.status = reply.status
    named = {name for call in reply.calls for name in (call.name, *call.rivals)} | {*reply.suggestions}
    tools = [bodies.ListedTool.of(tool) for tool in agent.tools_for(caller) if tool.name in named]
    return bodies.CommandReply(conversation=key, tools=tools, **vars(reply))


@router.get("/llm_api")
def llm_api(
    command: Annotated[bodies.CommandText, Query()],
    runtime: Running,
    caller: Calling,
    request: Request,
    locale: bodies.Locale | None = None,
) -> JSONResponse:
    """One object: the system's own, or `text` and `rows`. Never runs a call that writes or is in doubt."""
    # Such calls wait for a second turn, and this route has none.
    _, reply = runtime.agent().turn(State(), Message(command, locale=locale), caller)
    request.state.status = reply.status
    if reply.status != "done" and any(call.effect == "write" for call in reply.calls):
        return JSONResponse({"text": PHRASEBOOKS[reply.language].writes_refused})
    if reply.status != "done":
        return JSONResponse({"text": reply.message})
    marks = {"Despachante-Simulated": "true"} if any(one.simulated for one in reply.results) else None
    return JSONResponse(drawable(reply.results), headers=marks)
