"""Converts a task's work to batches for the gate.

The agent's tools check each call by building these same ones.
"""

from collections.abc import Sequence
from dataclasses import replace

from actions.mentions.tasks.gather import issue_key
from actions.mentions.turn.brief import Turn
from actions.mentions.turn.task_work import Task, TaskWork
from onrecord.keys.triggers import digest
from onrecord.records import labels
from onrecord.settings import Settings
from safe_outputs.batch import Batch, Step
from safe_outputs.made import NEW
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.create_pull_request import CreatePullRequest, TaskBranch
from safe_outputs.outputs.furnish_code_channel import FurnishCodeChannel
from safe_outputs.outputs.update_issue import UpdateIssue
from safe_outputs.refusals import Refusal
from safe_outputs.templates.conversations import AgentRecord
from safe_outputs.templates.tasks import CommandRun, PullRequestPart, exactly
from safe_outputs.wordless import wordless_subject


def trial_batches(turn: Turn, work: TaskWork, settings: Settings) -> list[Batch]:
    """Every batch that the work leads to, with a stand-in for a task that is not yet filed."""
    if wraps_up_a_closed_task(turn, work):
        return []
    if not turn.may_code or not (turn.task or (work.title and work.plan)):
        raise Refusal(
            "tasks-off", "Only a request from someone in ONRECORD_CODE_USER_IDS can start or change a task."
        )
    task = turn.task or Task(number=NEW, url=settings.github_server_url, title=work.title or "", plan="")
    return [
        record_batch(turn, work),
        pull_batch(turn, task, work),
        furnishing(turn, task, work, None, settings),
    ]


def wraps_up_a_closed_task(turn: Turn, work: TaskWork) -> bool:
    """If so, nothing more is written on GitHub."""
    return turn.closed_task is not None and work.is_finished and not work.title


def record_batch(turn: Turn, work: TaskWork) -> Batch:
    wording = AgentRecord(
        text=(work.plan or "") if turn.may_copy else "", asked_by=_names(turn), permalink=turn.permalink
    )
    title = f"[Task] {_public(work.title, turn)}" if work.title else None
    steps = []
    if turn.task is None:
        issue = CreateIssue(title=title or "", wording=wording, labels=(labels.FROM_SLACK,))
        steps.append(Step(issue, key=issue_key(turn)))
    elif turn.may_copy and (work.plan or title):
        update = UpdateIssue(
            issue_number=turn.task.number,
            title=title,
            wording=wording if work.plan else None,
            operation="replace",
        )
        steps.append(Step(update, key=f"{turn.key}:update_issue:{digest(str(title), str(work.plan))}"))
    return _batch(turn, steps)


def pull_batch(turn: Turn, task: Task, work: TaskWork) -> Batch:
    if not (work.patch or (task.head and (work.ran or work.pull_body or not task.pull_number))):
        return _batch(turn, [])
    commands = [
        CommandRun(
            # A program's name can be made to say anything too, but only a few words of it.
            command=exactly(ran.arguments) if turn.may_copy else exactly(ran.arguments[:1])[:20],
            status=ran.status,
            before_the_last_edit=ran.before_the_last_edit,
        )
        for ran in work.ran
    ]
    text = work.pull_body if turn.may_copy else ""
    wording = PullRequestPart(text=text, asked_by=_names(turn), permalink=turn.permalink, commands=commands)
    title = _public(work.pull_title or work.title or task.title.removeprefix("[Task] "), turn)
    item = CreatePullRequest(title=title, wording=wording, patch=work.patch, task=TaskBranch(task.number))
    return _batch(turn, [Step(item)])


def furnishing(turn: Turn, task: Task, work: TaskWork, diff: str | None, settings: Settings) -> Batch:
    home, branch = f"{settings.github_server_url}/{turn.repository}", str(TaskBranch(task.number))
    bar = [
        ("repository", turn.repository, "folder", home),
        ("task", f"Task #{task.number}", "link", task.url),
    ]
    if task.pull_url:
        bar += [
            ("branch", branch, "branch", f"{home}/tree/{branch}"),
            ("pull", f"#{task.pull_number}", "code", task.pull_url),
        ]
    item = FurnishCodeChannel(
        channel_id=turn.thread.channel_id,
        title=work.title,
        context_bar=bar,
        pull_status=("draft" if task.is_draft else "open") if task.pull_url else None,
        pull_url=task.pull_url,
        html_view=work.html_view,
        plan_text=work.plan,
        diff=diff,
        commands=work.slash_commands,
    )
    return _batch(turn, [Step(item)])


def _batch(turn: Turn, steps: Sequence[Step]) -> Batch:
    """The record's marker names the origin's thread, so that thread gets its post-backs."""
    return replace(turn.batch(steps), thread=turn.origin)


def _public(title: str, turn: Turn) -> str:
    return title if turn.may_copy else wordless_subject(turn.consumes[0], "Request")


def _names(turn: Turn) -> list[str]:
    return [each.name for each in turn.requesters if turn.may_copy]
