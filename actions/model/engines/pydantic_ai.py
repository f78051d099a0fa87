"""pydantic-ai, which takes the tools as functions."""

import asyncio
from typing import TYPE_CHECKING, Any

from actions.model.job import UNREACHABLE, Ending, EngineJob, Problem, Usage
from actions.model.meter import Meter
from actions.model.tool_client import Offered, ToolClient

if TYPE_CHECKING:
    from pydantic_ai import Agent, RunUsage, Tool
    from pydantic_ai.messages import ModelMessage
    from pydantic_ai.providers import Provider

PACKAGE = "pydantic_ai"
TAKES_IMAGES = True
_MISNAMED = Problem(
    code="model-failed",
    detail="The model cannot be set up. Write ONRECORD_MODEL like anthropic:NAME or openai-chat:NAME, "
    "and set ONRECORD_MODEL_API_KEY.",
)
_TOO_LONG = Problem(code="limit-reached", detail="The model was stopped at the limit of its context window.")
# For a model that it does not know.
_USUAL_WINDOW = 128_000
# A longer context costs more with each step, even cached.
_LONGEST_CONTEXT = 150_000
_CLEARED = "[Cleared to make room. Read it again if you need it.]"


def run(job: EngineJob) -> Ending:
    from pydantic_ai import Agent, UserError
    from pydantic_ai.models import infer_model

    client = ToolClient(job.tools)
    try:
        tools = [_tool(client, offered) for offered in client.tools()]
    except OSError:
        return Ending(problem=UNREACHABLE)
    try:
        model = infer_model(job.model, lambda name: _provider(name, job))
    except (UserError, ValueError, TypeError):
        return Ending(problem=_MISNAMED)
    # With None, a model that has answered through its tool may end without a word.
    agent = Agent(model, instructions=job.instructions, tools=tools, retries=5, output_type=str | None)  # type: ignore[arg-type]
    return _follow(agent, job, min((model.context_window or _USUAL_WINDOW) * 3 // 4, _LONGEST_CONTEXT))


def _follow(agent: "Agent[None, Any]", job: EngineJob, room: int) -> Ending:
    from pydantic_ai import BinaryContent, ModelHTTPError, RunUsage, UsageLimitExceeded, UsageLimits
    from pydantic_ai.capabilities import ProcessHistory
    from pydantic_ai.exceptions import ModelContextWindowExceededError

    images = [BinaryContent(image.content, media_type=image.media_type) for image in job.images]
    prompt: Any = [job.prompt, *images] if images else job.prompt
    text, problem, used, meter = "", None, RunUsage(), Meter(job)

    async def before_a_request(messages: Any) -> Any:
        meter.set(_usage(used))
        _make_room(messages, room)
        return messages

    running = agent.run(
        prompt,
        model_settings={"cache": True},
        usage_limits=UsageLimits(request_limit=job.limits.requests),
        usage=used,
        capabilities=[ProcessHistory(before_a_request)],
    )
    try:
        text = asyncio.run(running).output
    except UsageLimitExceeded:
        problem = job.limits.reached("steps")
    except ModelContextWindowExceededError:
        problem = _TOO_LONG
    except ModelHTTPError as error:
        problem = Problem.of_status(error.status_code, error.body)
    return Ending(text=text or "", usage=_usage(used), problem=problem)


def _usage(used: "RunUsage") -> Usage:
    return Usage.of(used.input_tokens, used.cache_read_tokens, used.output_tokens, float(used.cost or 0))


def _make_room(messages: "list[ModelMessage]", room: int) -> None:
    """Clears the older results and long arguments. Many go at once, since each change costs the cache."""
    latest = next((each for each in reversed(messages) if each.kind == "response"), None)
    if latest is None or latest.usage.total_tokens <= room:
        return
    kept = 0  # In characters, so about a third of the room stays in use.
    for part in reversed([part for message in messages[:-2] for part in message.parts]):
        if part.part_kind == "tool-return":
            kept += len(part.model_response_str())
            if kept > room and len(part.model_response_str()) > 200:
                part.content = _CLEARED
        elif part.part_kind == "tool-call":
            kept += len(part.args_as_json_str())
            if kept > room:
                given = part.args_as_dict().items()
                part.args = {name: _CLEARED if len(str(value)) > 1000 else value for name, value in given}


def _provider(name: str, job: EngineJob) -> "Provider[Any]":
    from pydantic_ai.providers import infer_provider, infer_provider_class

    given = {name: value for name, value in (("base_url", job.base_url), ("api_key", job.api_key)) if value}
    return infer_provider_class(name)(**given) if given else infer_provider(name)


def _tool(client: ToolClient, offered: Offered) -> "Tool[None]":
    from pydantic_ai import Tool

    # It blocks, but nothing runs beside it. A plain function would cost a thread.
    async def call(**arguments: Any) -> str:
        text, is_error = client.call(offered.name, arguments)
        return f"Error: {text}" if is_error else text

    return Tool.from_schema(call, offered.name, offered.description, offered.schema, sequential=True)
