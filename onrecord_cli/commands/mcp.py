import signal
from typing import Any

import click

from actions.local_tools import local_tools
from actions.model.tool_client import Offered, Result
from actions.model.tool_host import run_tool
from onrecord.core.errors import InputError
from onrecord_cli.startup import start


@click.command("mcp")
def command() -> None:
    """Offer find_people and the gate's outputs to an agent on this machine, as a stdio MCP server.

    Settings and tokens come from the environment and the working directory.

    \b
    Example:
      claude mcp add onrecord -- onrecord mcp
    """
    try:
        from actions.model.mcp_server import serve, server_of
    except ImportError:
        raise InputError("The package mcp is missing. Install onrecord with the extra `agent`.") from None
    tools = {tool.name: tool for tool in local_tools(start())}

    def call(name: str, arguments: dict[str, Any]) -> Result:
        return run_tool(tools[name], arguments) if name in tools else Result("There is no such tool.", True)

    # An orderly exit would wait for ever on the thread that reads standard input.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    offered = [Offered(tool.name, tool.description, tool.schema) for tool in tools.values()]
    serve(server_of(lambda: offered, call))
