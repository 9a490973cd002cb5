"""Tools that MCP servers run. The SDK takes a second to import, so `session` waits until a server is used."""

from despachante.tools.transports.mcp.tool import McpTool, stop_servers, watching

__all__ = ["McpTool", "stop_servers", "watching"]
