"""Says where a task stopped, for its requester and for the turn that goes on with it."""

from contextlib import suppress

from actions.mentions.agent.task.progress import Progress
from actions.model.job import Problem
from actions.model.tools import ToolError
from onrecord.git.command import GitError
from onrecord.markup.literal import code_span
from safe_outputs.templates.tasks import exactly

_MOST_NAMED = 10


def where_it_stopped(progress: Progress, problem: Problem, last_tool: str | None) -> str:
    cause = f" {problem.detail}" if problem.code == "limit-reached" else ""
    facts, paths = [], []
    with suppress(GitError, ToolError):
        progress.propose_edits()  # Which also notes the commands that ran before the last edit.
    with suppress(GitError):
        paths = progress.changed_paths()
    if paths:
        more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
        facts.append(f"In this turn I changed {', '.join(map(code_span, paths[:_MOST_NAMED]))}{more}.")
    else:
        facts.append("In this turn I changed no file.")
    for ran in progress.work.ran[-1:]:
        ended = "timed out" if ran.status is None else f"ended with status {ran.status}"
        since = " I have edited since." if ran.before_the_last_edit else ""
        facts.append(f"My last command, {code_span(exactly(ran.arguments))}, {ended}.{since}")
    if last_tool:
        facts.append(f"My last step was {code_span(last_tool)}.")
    listed = "\n".join(f"- {fact}" for fact in facts)
    return (
        f"I had to stop before I was done (`{problem.code}`).{cause}\n\n{listed}\n\n"
        "The work so far is kept. Ask me to go on."
    )
