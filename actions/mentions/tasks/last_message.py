"""The last message of a task's turn. Its metadata links the conversation to the task."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from actions.mentions.tasks.gather import issue_key
from actions.mentions.turn.batch import closing_batch
from actions.mentions.turn.brief import Turn
from actions.mentions.turn.task_work import Task, TaskWork
from onrecord.conversation.task_notes import NO_COMMITS, OVER
from onrecord.settings import Settings
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.slack_ask_approval import SlackAskApproval
from safe_outputs.report import Outcome
from safe_outputs.templates.base import Link
from safe_outputs.templates.tasks import ApprovalRequest, TaskReply


def after_work(turn: Turn, task: Task, work: TaskWork, notes: Mapping[str, str], settings: Settings) -> Batch:
    state = {**_state(turn, task), **({"task": OVER} if work.is_finished else {})}
    batch = closing_batch(turn, _reply(task, is_over=work.is_finished), "task", {**notes, **state})
    if work.asks_to_run and not work.is_finished:
        return _ending_in_buttons(batch, work.asks_to_run, settings.approval_hours)
    return batch


def after_conflict(
    turn: Turn, task: Task, branch: str, notes: Mapping[str, str], settings: Settings
) -> Batch:
    aside = Link(branch, f"{settings.github_server_url}/{turn.repository}/tree/{branch}")
    notes = {**notes, **_state(turn, task), "aside": branch}
    return closing_batch(turn, _reply(task, aside=aside), "task", notes)


def at_the_origin(turn: Turn, task: Task, channel_id: str, address: str) -> Batch:
    notes = {"moved": str(task.number), "channel": channel_id}
    return closing_batch(turn, _reply(task, channel=Link("its own channel", address)), "moved", notes)


def notes_on_untold_task(turn: Turn, outcomes: Iterable[Outcome]) -> dict[str, str]:
    """For a notice of failure. Without them, asking again would file a second task."""
    filed = next((each.made.number for each in outcomes if each.key == issue_key(turn)), None)
    number = turn.task.number if turn.task else filed
    return {"task": f"{turn.repository}#{number}"} if number and turn.opens_the_task else {}


def _ending_in_buttons(batch: Batch, command: list[str], hours: float) -> Batch:
    [last] = [step for step in batch.items if isinstance(step, Step)]
    asking = {"command": json.dumps(command), "expires": f"{time.time() + 3600 * hours:.0f}"}
    buttons = SlackAskApproval(wording=ApprovalRequest.of(command, "open", hours))
    told = Step(last.item, key=f"{batch.key}:slack_reply:task")
    return replace(batch, items=[told, replace(last, item=buttons, notes={**last.notes, **asking})])


def _state(turn: Turn, task: Task) -> dict[str, str]:
    return {"task": f"{turn.repository}#{task.number}", "state": task.head or NO_COMMITS}


def _reply(
    task: Task, *, is_over: bool = False, channel: Link | None = None, aside: Link | None = None
) -> TaskReply:
    def link(number: int | None, url: str) -> Link:
        return Link(f"#{number or 'NEW'}", url, number or "NEW")

    pull = link(task.pull_number, task.pull_url) if task.pull_url else None
    return TaskReply(
        issue=link(task.number, task.url), pull=pull, channel=channel, aside=aside, is_over=is_over
    )
