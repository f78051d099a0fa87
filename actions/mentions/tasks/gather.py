"""Finds a conversation's task, and whether this turn may work on one."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from actions.mentions.turn.brief import Turn
from actions.mentions.turn.task_work import Canvas, Task
from onrecord.conversation.keys import TASK_ISSUE
from onrecord.conversation.location import Location
from onrecord.conversation.requests import Request
from onrecord.conversation.task_notes import TaskNotes
from onrecord.forget.end_mark import without_end_mark
from onrecord.github.pulls import pulls_from
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.markup.redaction import redact
from onrecord.records.slack import SLACK_ID, TIMESTAMP, time_of, ts_order
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack import code_channels
from onrecord.slack.people import Person
from safe_outputs import issues
from safe_outputs.outputs.create_pull_request import TaskBranch

_MARKERS = re.compile(r"\A(?:<!-- onrecord:.*?-->\s*)+")
_ISSUE_KEY = re.compile(rf"slack-mention:({SLACK_ID}):({TIMESTAMP}){TASK_ISSUE}")
_NOT_LISTED = "The person who asks is not in ONRECORD_CODE_USER_IDS. Someone who is can ask."
_WOULD_BE_PUBLIC = (
    "The repository is public, and this conversation is not. Ask in a public channel of the team's own, "
    'or have a maintainer set copy_text = "always" for this channel.'
)
_MOVED = "Task #{number} goes on in its own channel: {address}. Another task needs another thread."


def issue_key(turn: Turn) -> str:
    return f"{turn.key}{TASK_ISSUE}"


def with_its_task(turn: Turn, notes: TaskNotes, location: Location, github: GitHubSource) -> Turn:
    if not (location.settings.takes_tasks(location.home_id) and turn.has_repository):
        return turn
    # Code can say anything that the agent has read.
    is_confidential = turn.is_outside or location.audience.is_private
    if is_confidential and not (turn.may_copy or github.repository().private):
        return turn.model_copy(update={"why_no_task": _WOULD_BE_PUBLIC})
    return turn.model_copy(update=_standing(turn, notes, location, github))


def for_one_turn(requests: Sequence[Request], notes: TaskNotes, location: Location) -> list[Request]:
    """The oldest request, and those like it.

    A model cannot be trusted to use a tool for only one of two people.
    """
    if not (location.settings.model and location.settings.takes_tasks(location.home_id)):
        return list(requests)
    rights = [_may_go_on(each.user_id, [each.message.ts], notes, location.settings) for each in requests]
    return [request for request, right in zip(requests, rights, strict=True) if right == rights[0]]


def find_task(turn: Turn, number: int | None, github: GitHubSource) -> Task | None:
    """The task that the conversation names, unless it is closed and this turn has filed another."""
    task = _read_task(number, github) if number else None
    if task and task.is_open:
        return task
    filed = issues.find_issue(github, issue_key(turn), time_of(turn.consumes[0]))
    return _read_task(filed.number, github) if filed else task


def canvas_of(channel_id: str, people: Iterable[Person], services: Services) -> Canvas:
    names, secrets = {person.id: person.name for person in people}, services.settings.secrets
    plan, comments = code_channels.read_canvas(services.slack, channel_id)
    shown = ({"from": names.get(by, "someone"), "on": words, "text": text} for by, words, text in comments)
    return Canvas(plan=redact(plan, secrets), comments=[redact(json.dumps(each), secrets) for each in shown])


def _standing(turn: Turn, notes: TaskNotes, location: Location, github: GitHubSource) -> dict[str, Any]:
    settings = location.settings
    if not all(_may_go_on(each.id, turn.consumes, notes, settings) for each in turn.requesters):
        return {"why_no_task": _NOT_LISTED}
    if reason := _goes_on_elsewhere(notes, github, location):
        return {"why_no_task": reason}
    task = find_task(turn, _untold_task(turn, notes, location, github) or notes.number, github)
    if task and task.is_open:
        task.aside_branch = notes.aside if notes.aside and _head_of(notes.aside, github) else None
        is_known = task.number == notes.number and notes.is_announced
        return {"may_code": True, "task": task, "opens_the_task": not is_known}
    # A verdict starts no new task.
    if not all(settings.may_code(person.id) for person in turn.requesters):
        return {"why_no_task": _NOT_LISTED}
    return {"may_code": True, "closed_task": task}


def _untold_task(turn: Turn, notes: TaskNotes, location: Location, github: GitHubSource) -> int | None:
    """The newest task filed since the conversation last named one. Its message was deleted."""
    for issue in github.own_issues(time_of(turn.origin.ts)):
        marker = trusted_marker(issue, github)
        found = _ISSUE_KEY.fullmatch(marker.key) if marker and marker.thread == turn.origin else None
        if found is None or not issue.is_open or ts_order(found[2]) <= ts_order(notes.told_ts or "0.0"):
            continue
        # A code channel has the task that it was made for, and none that its origin began later.
        is_later = location.origin is not None and ts_order(found[2]) > ts_order(location.origin.ts)
        if found[1] == turn.thread.channel_id or (location.origin and not is_later):
            return issue.number
    return None


def _may_go_on(user_id: str, asked: Sequence[str], notes: TaskNotes, settings: Settings) -> bool:
    """A verdict lets the work go on, whether or not its approver may ask for work."""
    approval = notes.approval
    by = approval.by if approval and approval.decided_ts in asked else None
    return settings.may_code(user_id) or (user_id == by and settings.may_approve(user_id))


def _goes_on_elsewhere(notes: TaskNotes, github: GitHubSource, location: Location) -> str | None:
    if notes.moved is None or not location.settings.uses_code_channels:
        return None
    number, channel_id = notes.moved
    task, slack = _read_task(number, github), location.slack
    if task and task.is_open and code_channels.is_in_use(slack, channel_id):
        return _MOVED.format(number=number, address=code_channels.address_of(slack, channel_id))
    return None


def _head_of(branch: str, github: GitHubSource) -> str | None:
    """Saved files have no branches."""
    return github.head_of(branch) if isinstance(github, GitHubReader) else None


def _read_task(number: int, github: GitHubSource) -> Task | None:
    issue, branch = github.issue(number), str(TaskBranch(number))
    if issue is None:
        return None
    # People delete the branch of a pull request that they close.
    pull = next(iter(pulls_from(github, branch)), None) if isinstance(github, GitHubReader) else None
    return Task(
        number=number,
        url=issue.html_url,
        title=issue.title,
        plan=_MARKERS.sub("", without_end_mark(issue.body)),
        is_open=issue.is_open and (pull is None or pull["state"] == "open"),
        head=_head_of(branch, github),
        pull_number=pull["number"] if pull else None,
        pull_url=pull["html_url"] if pull else None,
        is_draft=pull is None or pull.get("draft", True),
    )
