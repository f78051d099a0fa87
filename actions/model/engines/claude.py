"""The Claude Agent SDK, with Claude Code's own tools, settings and commands off."""

import asyncio
import base64
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from actions.model.job import UNREACHABLE, Ending, EngineJob, Problem, Usage
from actions.model.meter import Meter
from actions.model.relay import SERVER
from actions.model.tool_client import ToolClient

if TYPE_CHECKING:
    from claude_agent_sdk import ClaudeAgentOptions, Message, ResultMessage, SystemMessage
    from mcp.server.lowlevel import Server

PACKAGE = "claude_agent_sdk"
PROVIDER = "anthropic"
TAKES_IMAGES = True
_QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_TELEMETRY",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
)


def run(job: EngineJob) -> Ending:
    from claude_agent_sdk import query

    from actions.model.mcp_server import server_of

    client = ToolClient(job.tools)
    try:
        tools = client.tools()
    except OSError:
        return Ending(problem=UNREACHABLE)
    # Not through the relay, which would spend a second on imports that this process has made.
    messages = query(prompt=_prompt(job), options=_options(job, server_of(lambda: tools, client.call)))
    # Nothing is closed: that would let a run that is over its limit go on for seconds. The job ends it.
    return asyncio.new_event_loop().run_until_complete(_follow(messages, job, has_tools=bool(tools)))


async def _prompt(job: EngineJob) -> AsyncIterator[dict[str, Any]]:
    sources = (
        {"type": "base64", "media_type": image.media_type, "data": base64.b64encode(image.content).decode()}
        for image in job.images
    )
    content = [*({"type": "image", "source": each} for each in sources), {"type": "text", "text": job.prompt}]
    yield {"type": "user", "message": {"role": "user", "content": content}, "parent_tool_use_id": None}


async def _follow(messages: "AsyncIterator[Message]", job: EngineJob, *, has_tools: bool) -> Ending:
    from claude_agent_sdk import AssistantMessage, ResultMessage, SystemMessage

    # One response comes as several messages, each with its usage.
    responses: dict[str | None, Usage] = {}
    meter = Meter(job)
    async for message in messages:
        if isinstance(message, ResultMessage):
            return _ending(message, job)
        if has_tools and isinstance(message, SystemMessage) and _has_lost_its_tools(message):
            return Ending(problem=UNREACHABLE)
        if isinstance(message, AssistantMessage):
            responses[message.message_id] = _usage(message.usage)
            meter.set(sum(responses.values(), Usage()))
    return Ending(problem=Problem.of_the_model("the engine gave no result"))


def _options(job: EngineJob, server: "Server[Any]") -> "ClaudeAgentOptions":
    from claude_agent_sdk import ClaudeAgentOptions

    signing_in = {"ANTHROPIC_BASE_URL": job.base_url, "ANTHROPIC_API_KEY": job.api_key}
    instructions = Path.home() / "instructions.md"  # An argument could be too long.
    instructions.write_text(job.instructions, encoding="utf-8")
    return ClaudeAgentOptions(
        model=job.model.removeprefix("anthropic:"),
        system_prompt={"type": "file", "path": str(instructions)},
        tools=[],
        setting_sources=[],
        strict_mcp_config=True,
        # Otherwise `@file` in Slack's text would be read from disk, and `/command` obeyed.
        verbatim_prompts=True,
        permission_mode="dontAsk",
        allowed_tools=[f"mcp__{SERVER}"],
        mcp_servers={SERVER: {"type": "sdk", "name": SERVER, "instance": server}},
        max_turns=job.limits.requests,
        max_budget_usd=job.limits.cost_usd,
        extra_args={"no-session-persistence": None},
        env={
            **dict.fromkeys(_QUIET, "1"),
            "CLAUDE_CODE_MAX_RETRIES": "2",
            **{name: value for name, value in signing_in.items() if value},
        },
    )


def _has_lost_its_tools(message: "SystemMessage") -> bool:
    return message.subtype == "init" and not message.data.get("tools")


def _ending(result: "ResultMessage", job: EngineJob) -> Ending:
    usage = _usage(result.usage, result.total_cost_usd)
    if result.subtype == "error_max_turns":
        return Ending(usage=usage, problem=job.limits.reached("steps"))
    if result.subtype == "error_max_budget_usd":
        return Ending(usage=usage, problem=job.limits.reached("cost_usd"))
    if result.is_error:  # Its subtype is `success` even then.
        return Ending(usage=usage, problem=Problem.of_status(result.api_error_status))
    return Ending(text=result.result or "", usage=usage)


def _usage(counts: Mapping[str, Any] | None, cost_usd: float | None = None) -> Usage:
    kinds = ("input", "cache_creation_input", "cache_read_input", "output")
    fresh, stored, cached, written = ((counts or {}).get(f"{kind}_tokens") or 0 for kind in kinds)
    return Usage.of(fresh + stored + cached, cached, written, cost_usd)
