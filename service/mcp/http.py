"""The MCP server over streamable HTTP, for callers whom the service has already let in."""

import anyio
from anyio.abc import TaskStatus
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp, Receive, Scope, Send

from despachante.agents.conversation import Caller
from despachante.service.mcp.confirming import Context
from despachante.service.mcp.server import create_server
from despachante.service.state.runtime import Runtime


async def serve(runtime: Runtime, *, task_status: TaskStatus[ASGIApp]) -> None:
    sessions = StreamableHTTPSessionManager(
        create_server(runtime, _caller),
        session_idle_timeout=60 * runtime.settings.conversation_minutes,
        max_request_body_size=runtime.settings.max_body_bytes,
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK keeps a session for whoever opened it, so nobody else can answer its forms.
        owner = AuthenticatedUser(AccessToken(token="", client_id=scope["state"]["caller"].name, scopes=[]))
        await sessions.handle_request({**scope, "user": owner}, receive, send)

    async with sessions.run():
        task_status.started(app)
        await anyio.sleep_forever()


async def _caller(context: Context) -> Caller:
    assert context.request
    caller: Caller = context.request.state.caller
    return caller
