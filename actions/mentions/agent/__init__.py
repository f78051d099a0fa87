"""Runs the agent: a brief (its input) goes in, and a proposal comes out. It writes nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from actions.mentions.agent.answer import answer_for_the_model
from actions.mentions.agent.checkout import fetch_checkout, find_checkout
from actions.mentions.agent.prompts import instructions_for, prompt_for
from actions.mentions.agent.routing import choose_route
from actions.mentions.agent.task.progress import Progress
from actions.mentions.agent.task.resume import resume
from actions.mentions.agent.tool_context import ToolContext
from actions.mentions.agent.tools import tools_for
from actions.mentions.turn.brief import Brief
from actions.mentions.turn.proposal import Proposal
from actions.model.job import Ending
from actions.model.run import run_model
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource
from onrecord.services import Services
from onrecord.settings import Settings


def propose_turn(brief: Brief, settings: Settings, source: Services | GitHubSource) -> Proposal:
    """`source` is a repository's saved files in a dry run."""
    turn, (route, routing_usage) = brief.turn, choose_route(brief, settings)
    services, github = (
        (source, source.github(turn.repository)) if isinstance(source, Services) else (None, source)
    )
    proposal = Proposal(route=route, unread=brief.attachments.notices[:10])
    with TemporaryDirectory(prefix="onrecord-task-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        context = ToolContext(brief, settings, github, None, proposal, services, folder)
        if route == "code":
            context.checkout = find_checkout(turn.repository, settings)
            # A task has a clone of its own, and a hub's job has checked out only the hub.
            if turn.repository.lower() != settings.repository.lower() and not (context.checkout or turn.task):
                context.checkout = fetch_checkout(github, folder, settings)
        if route == "code" and turn.may_code and (services or context.checkout):
            context.progress = Progress(context, github if isinstance(github, GitHubReader) else None, folder)
            resume(context.progress)
        ending = _run(context)
        problem = None if context.proposal.answer else answer_for_the_model(context, ending)
    proposal = Proposal(route=route, problem=problem) if problem else context.proposal
    return proposal.model_copy(update={"usage": routing_usage + ending.usage, "others": list(turn.others)})


def _run(context: ToolContext) -> Ending:
    tools = tools_for(context)  # Tools may add to the instructions, so they come first.
    instructions, prompt, images = (
        instructions_for(context),
        prompt_for(context),
        context.brief.attachments.images,
    )
    return run_model(context.settings, instructions, prompt, tools, images, is_task=bool(context.progress))
