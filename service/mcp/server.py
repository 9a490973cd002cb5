"""Despachante as an MCP server, over either transport. Each tool call is a turn with the one agent."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import anyio
from anyio import to_thread
from fastapi import HTTPException
from mcp import MCPError, types
from mcp.server import Server
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from despachante.agents.command import Command, CommandError
from despachante.agents.conversation import Caller, Message, Reply
from despachante.agents.dialogue.agent import Agent
from despachante.service.access.gate import BadCredential
from despachante.service.access.provider import ProviderDown
from despachante.service.mcp import confirming, replies, tools
from despachante.service.mcp.confirming import Context
from despachante.service.state.runtime import NotReady, Runtime
from despachante.service.state.storage import take_turn
from despachante.store.conversations import BusyConversation, UnknownConversation
from despachante.store.database import StoreError
from despachante.values import detect_language

LOADING_SECONDS = 50  # most clients give a call a minute
_EXPECTED = (CommandError, UnknownConversation, BusyConversation, NotReady, BadCredential, ProviderDown)

Identify = Callable[[Context], Awaitable[Caller]]
Outcome = types.CallToolResult | types.InputRequiredResult

logger = logging.getLogger(__name__)


def create_server(runtime: Runtime, identify: Identify) -> Server[Any]:
    offered = tools.offered(runtime.settings.mcp_confirm_tool)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=offered)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> Outcome:
        if params.name not in (tool.name for tool in offered):
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name[:100]}")
        try:
            agent = await _loaded(runtime)
            return await Visit(runtime, agent, await identify(context), context).serve(params)
        except ValidationError as error:
            places = [(".".join(map(str, one["loc"])), one["msg"]) for one in error.errors()[:5]]
            reasons = (
                f"{place}: {reason.removeprefix('Value error, ')}".removeprefix(": ") for place, reason in places
            )
            return replies.refusal("\n".join(reasons))
        except _EXPECTED as error:
            return replies.refusal(str(error))
        except HTTPException as error:
            return replies.refusal(error.detail)
        except StoreError as error:
            logger.error("%s", error)
            return replies.refusal("The service can't use its database.")

    handlers: dict[str, Any] = {"on_list_tools": list_tools, "on_call_tool": call_tool}
    return Server("despachante", version="1", title="Despachante", instructions=tools.INSTRUCTIONS, **handlers)


async def _loaded(runtime: Runtime) -> Agent:
    """A client that starts the server calls it at once, and a model can't wait and try again."""
    with anyio.move_on_after(LOADING_SECONDS):
        while not runtime.loaded.is_set():
            await anyio.sleep(0.05)
    return runtime.agent()


@dataclass
class Visit:
    """One call of one of our tools."""

    runtime: Runtime
    agent: Agent
    caller: Caller
    context: Context

    async def serve(self, params: types.CallToolRequestParams) -> Outcome:
        given = params.arguments or {}
        if params.name == "find_tools":
            return replies.result(await to_thread.run_sync(self._find, tools.Find.model_validate(given)))
        if params.name == "interpret_command":
            message = Message(**dict(tools.Interpret.model_validate(given)))
            reply = await to_thread.run_sync(self._interpret, message)
            return replies.result(replies.of_reply(reply))
        if params.request_state is not None:
            return await self._converse(*confirming.answered(params))
        if params.name == "confirm_calls":
            if confirming.can_ask(self.context):
                raise CommandError("This client can ask the person, so run_command does, and only they confirm.")
            confirm = tools.Confirm.model_validate(given)
            return await self._converse(confirm.conversation, Message(confirm=confirm.pending))
        request = tools.Run.model_validate(given).request()
        return await self._converse(request.conversation, replace(request.message(), relayed=True))

    def _find(self, find: tools.Find) -> dict[str, Any]:
        need = Command.of(find.need, detect_language(find.need) or self.agent.locale[:2].lower(), datetime.now(UTC))
        found = self.agent.interpreter.search(need, self.agent.tools_for(self.caller))
        return {"tools": [replies.of_tool(tool) for tool in found]}

    def _interpret(self, message: Message) -> Reply:
        return self._noted(self.agent.interpret(message, self.agent.tools_for(self.caller), self.caller))

    async def _converse(self, conversation: str | None, message: Message) -> Outcome:
        conversations = self.runtime.storage().store.conversations
        # A client that hangs up doesn't cut this short, so a write's outcome is always stored.
        key, reply = await to_thread.run_sync(take_turn, self.agent, conversations, conversation, message, self.caller)
        fields = {"conversation": key} | replies.of_reply(self._noted(reply))
        if reply.status != "needs_confirmation":
            return replies.result(fields)
        if not confirming.can_ask(self.context):
            return replies.result(fields | self._without_a_form(reply))
        if not reply.results:  # which the model would otherwise never hear of
            if self.context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return confirming.question(key, reply)
            if decision := await confirming.ask(self.context, reply):
                return await self._converse(key, decision)
        again = "The person has not confirmed `calls`. To ask them, send the command 'yes' in this conversation."
        return replies.result(fields | {"next": again})

    def _without_a_form(self, reply: Reply) -> dict[str, Any]:
        if self.runtime.settings.mcp_confirm_tool:
            return {
                "pending": reply.pending,
                "next": "Show `message` to the person. If they agree, call confirm_calls.",
            }
        return {"next": "This client can't ask the person to confirm, so `calls` are only shown, and can't be sent."}

    def _noted(self, reply: Reply) -> Reply:
        if self.context.request:
            self.context.request.state.status = reply.status  # for the log and the metrics
        return reply
