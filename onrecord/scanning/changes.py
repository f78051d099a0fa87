"""Decides whether a change on GitHub can lead to a write, and which job would make it.

The `if` of slack-postback.yml, slack-draft.yml and slack-reminders.yml does the same for GitHub's own events.
"""

import re
from datetime import timedelta
from typing import Literal

from onrecord.access.allowlists import channel_denial
from onrecord.core.errors import tolerating
from onrecord.decisions import proposes_a_decision
from onrecord.github.linked_pulls import closed_by
from onrecord.github.source import GitHubSource, command_in
from onrecord.keys.markers import legacy_marker_in, marker_in
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey
from onrecord.records import labels
from onrecord.records.github import Comment, Issue, IssueEvent
from onrecord.related.ties import tie_in
from onrecord.settings import Settings

JobName = Literal["postbacks", "forget", "drafts", "reminders"]

_COMMANDS = ("ask", "slack", "forget", "send", "discard")
_FILING_TIME = timedelta(seconds=10)
_NAMES_AN_ORIGINAL = re.compile(r"\bdup(?:licate|e)? of ", re.IGNORECASE)


def jobs_for_event(event: IssueEvent, issue: Issue, github: GitHubSource, settings: Settings) -> set[JobName]:
    jobs: set[JobName] = set()
    if event.event == "closed" and issue.has_label(labels.WATCHED) and settings.reminders:
        jobs.add("reminders")
    if channel_id := channel_of(issue, github, settings):
        frees_replies = event.event == "unlocked"  # They wait while an issue is locked.
        is_shown = _is_news(event, issue, github) or _changes_the_card(event, issue, github)
        is_triaged = (
            issue.has_label(labels.TRIAGE_NEEDED) and (event.label or "").casefold() == labels.TRIAGED
        )
        if frees_replies or is_triaged or (settings.posts_in(channel_id) and is_shown):
            jobs.add("postbacks")
    is_for_all = event.event in ("closed", "reopened") or (event.label or "").casefold() == labels.DUPLICATE
    if is_for_all and issue.has_label(labels.TIED) and settings.slack_postback_enabled:
        jobs.add("postbacks")
    return jobs


def cards_showing(pull: Issue, github: GitHubSource, settings: Settings) -> list[int]:
    """The issues that it says it closes, and whose threads may have a card."""
    channels = (
        (each, channel_of(each, github, settings))
        for each in filter(None, map(github.issue, closed_by(pull)))
    )
    return [issue.number for issue, channel_id in channels if channel_id and settings.posts_in(channel_id)]


def jobs_for_comment(comment: Comment, github: GitHubSource, settings: Settings) -> set[JobName]:
    """Only a command, a tie, or a comment that names an original, costs a call."""
    word, _ = command_in(comment, github) or (None, "")
    if _adds_a_report(comment, github, settings):
        return {"postbacks"} if settings.slack_postback_enabled else set()
    if not (word in _COMMANDS or _NAMES_AN_ORIGINAL.search(comment.body)):
        return set()
    with tolerating(403):  # As on a pull request that the token cannot read. A run will name the remedy.
        return _jobs_for(word, comment, github, settings)
    return {"forget"} if word == "forget" else set()


def _jobs_for(word: str | None, comment: Comment, github: GitHubSource, settings: Settings) -> set[JobName]:
    if (issue := github.issue(comment.issue_number)) is None:
        return set()
    if word in ("send", "discard"):  # Someone who may not is told so.
        return {"drafts"} if issue.is_open and issue.has_label(labels.DRAFT) else set()
    if not (comment.user and github.can_write(comment.user)):
        return set()
    if word == "forget":
        return {"forget"}
    can_be_told = settings.slack_postback_enabled and (
        issue.has_label(labels.TIED) or channel_of(issue, github, settings)
    )
    is_a_duplicate = issue.has_label(labels.DUPLICATE) or issue.state_reason == "duplicate"
    return {"postbacks"} if can_be_told and (word in _COMMANDS or is_a_duplicate) else set()


def _adds_a_report(comment: Comment, github: GitHubSource, settings: Settings) -> bool:
    """Whether it ties a thread to the issue, so that the card's count or that thread needs an update."""
    tie = (marker := marker_in(comment.body)) and tie_in(marker)
    if not (tie and ((comment.user or "").endswith("[bot]") or github.is_ours(comment.user))):
        return False
    issue = github.issue(comment.issue_number)
    if issue is None or not issue.has_label(labels.TIED):
        return False
    return not issue.is_open or (tie.is_a_report and channel_of(issue, github, settings) is not None)


def _is_news(event: IssueEvent, issue: Issue, github: GitHubSource) -> bool:
    label = (event.label or "").casefold()
    if event.event in ("closed", "reopened"):
        return True
    if event.event == "labeled" and label == labels.NEEDS_MORE_INFO and github.is_ours(event.actor):
        return issue.is_open and not issue.has_label(labels.NEEDS_INFO_POSTBACK_SENT)  # `/ask` adds both.
    if event.event == "labeled":
        return label == labels.DUPLICATE or (issue.is_open and label in labels.NEWS)
    # Removing one of these labels can make another the news.
    return event.event == "unlabeled" and label in labels.NEWS and any(map(issue.has_label, labels.NEWS))


def _changes_the_card(event: IssueEvent, issue: Issue, github: GitHubSource) -> bool:
    if issue.pull_request:  # A pull request has no card.
        return False
    if event.event in ("renamed", "transferred", "connected"):
        return True
    if event.event not in ("labeled", "unlabeled", "assigned", "unassigned"):
        return False
    # The card is drawn with what the issue was filed with.
    is_filing = event.created_at and issue.created_at and event.created_at <= issue.created_at + _FILING_TIME
    is_drawn = is_filing and (event.actor == issue.user or github.is_ours(event.actor))
    return not is_drawn and (event.label or "").casefold() not in labels.BOOKKEEPING


def channel_of(issue: Issue, github: GitHubSource, settings: Settings) -> str | None:
    """The allowed channel that it was filed from. Any bot counts, since jobs may write as another App."""
    marker = marker_in(issue.body) or legacy_marker_in(issue.body)
    if marker is None or marker.key.endswith(DRAFT_SUFFIX):
        return None
    if issue.pull_request and not proposes_a_decision(issue):
        return None
    origin = marker.thread or ReactionKey.parse(marker.key)
    if origin is None or channel_denial(origin.channel_id, settings):
        return None
    return origin.channel_id if (issue.user or "").endswith("[bot]") or github.is_ours(issue.user) else None
