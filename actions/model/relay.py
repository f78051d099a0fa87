"""The MCP server that a command-line engine starts. It passes each call on to the job's tools."""

import sys
from pathlib import Path

from actions.model.job import Address, EngineJob
from actions.model.quick_imports import make_imports_quick
from actions.model.tool_client import ToolClient

SERVER = "onrecord"


def relay_command(job: EngineJob) -> tuple[str, list[str]]:
    """With `env -i`, since some engines hand the model's key to their servers."""
    address = Path.home() / "tools.json"
    address.write_text(job.tools.model_dump_json())
    return "/usr/bin/env", ["-i", sys.executable, "-I", "-m", "actions.model.relay", str(address)]


if __name__ == "__main__":
    make_imports_quick()
    from actions.model.mcp_server import serve, server_of

    client = ToolClient(Address.model_validate_json(Path(sys.argv[1]).read_bytes()))
    serve(server_of(client.tools, client.call))
