"""Looks up the threads that are tied to an issue, and the original of a duplicate.

A thread is tied to an issue, and so hears its news, if the issue was filed from it or has our comment with
its report or note. A duplicate's ties are copied to its original.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from actions.shared.issue_comments import people_comments
from onrecord.cards.controls import Control
from onrecord.cards.credits import credits_on
from onrecord.github.issue_references import without_prefix
from onrecord.github.source import GitHubSource, issue_number_in, trusted_marker
from onrecord.github.strangers import Strangers
from onrecord.keys.markers import Marker
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey, SlackThread
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.related.candidates import is_work
from onrecord.related.ties import Tie, tie_in
from onrecord.settings import Settings
from safe_outputs.templates.base import Link
from safe_outputs.templates.ties import GOES_FURTHER

LONGEST_CHAIN = 10
_DUPLICATE_OF = re.compile(r"\bdup(?:licate|e)? of (?:#|(https://\S+?/issues/))([0-9]{1,9})\b", re.IGNORECASE)


class Original(NamedTuple):
    """An issue that a report can join."""

    issue: Issue
    reported_in: frozenset[SlackThread]
    # Empty where the report's channel may not be told it.
    title: str


def original_at(number: int, github: GitHubSource, channel_id: str, settings: Settings) -> Original | None:
    """The issue for a report that says "same as #number". Duplicates are followed to their original."""
    issue = github.issue(number)
    for _ in range(LONGEST_CHAIN):
        further = issue and _original_here(issue, github)
        if not (further and takes_reports(further, github)):
            break
        issue = further
    if issue is None or not takes_reports(issue, github):
        return None
    return Original(issue, reported_in(issue, github), title_to_show(issue, github, channel_id, settings))


def takes_reports(issue: Issue, github: GitHubSource) -> bool:
    """Whether a report can be added to it. GitHub takes no comment from us on a locked issue."""
    return is_work(issue, github) and not issue.locked


def origin_of(issue: Issue, github: GitHubSource) -> tuple[Marker, SlackThread] | None:
    """Its marker, and the thread that it was filed from. For a gh-aw issue, the ts may be a reply's."""
    marker = trusted_marker(issue, github)
    if marker is None or marker.key.endswith(DRAFT_SUFFIX):
        return None
    key = ReactionKey.parse(marker.key)
    thread = marker.thread or (SlackThread(channel_id=key.channel_id, ts=key.ts) if key else None)
    return (marker, thread) if thread else None


def ties_on(issue: Issue, github: GitHubSource, through: Sequence[int] = ()) -> list[Tie]:
    """One tie for each thread, the issue's own first. `through` guards against a loop of duplicates."""
    ties: dict[SlackThread, Tie] = {}
    for tie in _all_ties(issue, github):
        known = ties.get(tie.thread)
        says_more = known is None or (tie.is_a_report and not known.is_a_report)
        if says_more and not tie.is_undone and _still_holds(tie, issue, github, through):
            ties[tie.thread] = tie
    return list(ties.values())


def reported_in(issue: Issue, github: GitHubSource) -> frozenset[SlackThread]:
    return frozenset(tie.thread for tie in ties_on(issue, github) if tie.is_a_report)


def has_left(thread: SlackThread, issue: Issue, github: GitHubSource) -> bool:
    """Whether the thread's report was added to the issue, and then taken back with Undo."""
    ties = [tie for tie in _all_ties(issue, github) if tie.thread == thread and tie.is_a_report]
    return bool(ties) and all(tie.is_undone for tie in ties)


def is_a_duplicate(issue: Issue, github: GitHubSource) -> bool:
    """Whether it is closed or labelled as one. A label from before it was reopened does not count."""
    if issue.state_reason == "duplicate" and not issue.is_open:
        return True
    if not issue.has_label(labels.DUPLICATE):
        return False
    said = [
        each.event
        for each in github.events(issue.number)
        if each.event == "reopened" or (each.label or "").casefold() == labels.DUPLICATE
    ]
    return said[-1:] != ["reopened"]


def original_of(issue: Issue, github: GitHubSource) -> Link | None:
    """A duplicate's original, from GitHub's field, or else from a comment by someone with write access."""
    if issue.state_reason == "duplicate" and (marked := github.duplicate_of(issue.number)):
        return Link.to_issue(*marked)
    is_marked = issue.state_reason == "duplicate" or issue.has_label(labels.DUPLICATE)
    for each in reversed(people_comments(issue, github)) if is_marked else ():
        if each.by_writer and (found := _DUPLICATE_OF.search(each.text)):
            folder = found[1] or issue.html_url.removesuffix(str(issue.number))
            return Link.to_issue(int(found[2]), f"{folder}{found[2]}")
    return None


def marked_at(issue: Issue, github: GitHubSource) -> datetime | None:
    """When it was last closed or labelled as a duplicate, or its original was named."""
    events = (
        each for each in github.events(issue.number) if (each.label or "").casefold() == labels.DUPLICATE
    )
    named = (each.comment for each in people_comments(issue, github) if _DUPLICATE_OF.search(each.text))
    times = [issue.closed_at, *(each.created_at for each in events), *(each.created_at for each in named)]
    return max(filter(None, times), default=None)


def title_to_show(
    issue: Issue, github: GitHubSource, channel_id: str, settings: Settings, *, is_from_there: bool = False
) -> str:
    """The title, or "" if the channel may not get it. One from elsewhere is unreviewed free text."""
    takes_any = settings.takes_free_text(channel_id) and settings.safe_mode_in(channel_id) == "off"
    if not (takes_any or is_from_there) or Strangers(github).wrote(issue):
        return ""
    return without_prefix(issue.title) if github.is_ours(issue.user) else issue.title


def _all_ties(issue: Issue, github: GitHubSource) -> Iterator[Tie]:
    if origin := origin_of(issue, github):
        marker, thread = origin
        key = ReactionKey.parse(marker.key)
        yield Tie(thread, key.ts if key else thread.ts)
    credits = credits_on(issue.number, github)
    undone = {each.thread: comment.id for each, comment in credits if each.control == Control.UNDO_JOIN}
    for comment in github.comments(issue.number):
        if (found := trusted_marker(comment, github)) and (tie := tie_in(found, comment.created_at)):
            is_undone = comment.id < undone.get(tie.thread, 0)
            yield tie._replace(goes_further=str(GOES_FURTHER) in comment.body, is_undone=is_undone)


def _still_holds(tie: Tie, issue: Issue, github: GitHubSource, through: Sequence[int]) -> bool:
    """A tie copied from a duplicate ends when that is reopened, or is given another original."""
    if not tie.through or (duplicate := github.issue(tie.through)) is None:
        return True
    if all(each.thread != tie.thread for each in _all_ties(duplicate, github)):
        return True  # After a transfer, the number is another issue's.
    original = None if tie.through in through else _original_here(duplicate, github)
    if original is None or original.number != issue.number:
        return False
    return any(each.thread == tie.thread for each in ties_on(duplicate, github, (*through, issue.number)))


def _original_here(issue: Issue, github: GitHubSource) -> Issue | None:
    link = original_of(issue, github) if is_a_duplicate(issue, github) else None
    server_url = issue.html_url.rsplit("/", 4)[0]
    number = link and issue_number_in(link.url, server_url=server_url, repository=issue.repository)
    return github.issue(number) if number else None
