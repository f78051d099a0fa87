"""Serves tools over MCP."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from actions.model.tool_client import Offered, Result
from onrecord import __version__


def server_of(
    listing: Callable[[], Sequence[Offered]], call: Callable[[str, dict[str, Any]], Result]
) -> Server[Any]:
    async def list_tools(*_: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=name, description=about, input_schema=schema) for name, about, schema in listing()
        ]
        return types.ListToolsResult(tools=tools)

    one_at_a_time = asyncio.Lock()

    async def call_tool(_: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:
            text, is_error = await asyncio.to_thread(call, request.name, request.arguments or {})
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)

    return Server("onrecord", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)


def serve(server: Server[Any]) -> None:
    """On standard input and output."""

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
