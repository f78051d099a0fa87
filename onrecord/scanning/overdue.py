"""Finds the requests that have waited longer than their channel's `nudge_after_hours`."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from onrecord.github.source import GitHubSource
from onrecord.keys.markers import marker_in
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.records.slack import Message, is_of_the_team, time_of
from onrecord.scanning.changes import channel_of
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

# Older issues get no nudge. Otherwise turning nudges on would send one for each issue of a backlog.
_TOO_LATE = timedelta(days=1)


def overdue_since(issue: Issue, channel_id: str, now: datetime, settings: Settings) -> datetime | None:
    """None unless a nudge is due, as far as the issue itself shows."""
    wait = settings.nudge_after(channel_id)
    is_untriaged = issue.has_label(labels.TRIAGE_NEEDED) and not any(map(issue.has_label, labels.NEWS))
    if not (wait and issue.created_at and issue.is_open and is_untriaged):
        return None
    # An assignee that a route or the channel set is no sign that anyone has looked at it.
    defaults = (settings.channel(channel_id), *settings.routes.values())
    automatic = {name.lower() for each in defaults for name in each.assignees}
    if any(str(name).lower() not in automatic for name in issue.assignees):
        return None
    due = issue.created_at + wait
    return due if due <= now < due + _TOO_LATE else None


def overdue_in(
    github: GitHubSource, now: datetime, settings: Settings
) -> Iterator[tuple[Issue, SlackThread, datetime]]:
    """It costs no call where nudges are off."""
    channel_ids = settings.channels_for(github.repository().full_name) if settings.nudges else ()
    waits = [wait for each in channel_ids if (wait := settings.nudge_after(each))]
    for issue in github.labelled_issues(labels.TRIAGE_NEEDED, now - max(waits) - _TOO_LATE) if waits else ():
        marker = marker_in(issue.body)
        thread = marker.thread if marker and channel_of(issue, github, settings) else None
        if thread and (due := overdue_since(issue, thread.channel_id, now, settings)):
            yield issue, thread, due


def is_answered(issue: Issue, thread: Sequence[Message], settings: Settings, slack: SlackSource) -> bool:
    """By a triager, or since the filing by anyone of the team. Not by its own author, nor by an app."""
    marker = marker_in(issue.body)
    key = ReactionKey.parse(marker.key) if marker else None
    asked = next((n for n, each in enumerate(thread) if key and each.ts == key.ts), 0)
    for reply in thread[asked + 1 :]:
        if reply.is_from_bot or not reply.user_id or reply.user_id == thread[asked].user_id:
            continue
        if reply.user_id in settings.triagers_in(reply.channel_id):
            return True
        is_later = issue.created_at is not None and time_of(reply.ts) >= issue.created_at
        user = slack.user(reply.user_id) if is_later else None
        if user and not user.is_bot and is_of_the_team(user, slack.identity()):
            return True
    return False
