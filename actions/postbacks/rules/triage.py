"""Nudges the triagers about a request that waits, and takes off labels that no longer hold."""

from collections.abc import Iterator

from actions.postbacks.gather import IssueAndThread
from actions.postbacks.replies import ends_the_wait
from onrecord.core.skips import Skip
from onrecord.keys.triggers import digest, output_key
from onrecord.records import labels
from onrecord.settings import Settings
from onrecord.write_log import names
from safe_outputs.batch import Batch
from safe_outputs.outputs.remove_label import RemoveLabel
from safe_outputs.outputs.slack_nudge import SlackNudge
from safe_outputs.templates.base import Link
from safe_outputs.templates.postbacks import Nudge

_NOWHERE = (
    "Outsiders would read a nudge there. Set ONRECORD_MAINTAINERS_CHANNEL_ID, and it goes to that channel."
)


def stale_label(state: IssueAndThread) -> Iterator[Batch]:
    """If a person has put it back since, it stays."""
    issue, both = state.issue, (labels.TRIAGE_NEEDED, labels.TRIAGED)
    added = [each for each in state.events if each.event == "labeled" and str(each.label).casefold() in both]
    is_put_back = len(added) > 1 and str(added[-1].label).casefold() == labels.TRIAGE_NEEDED
    if all(map(issue.has_label, both)) and not (is_put_back or state.tie):
        item = RemoveLabel(item_number=issue.number, label=labels.TRIAGE_NEEDED)
        yield Batch(state.key_of("triage-needed"), [item], by_rules=True, repository=state.repository)


def answered_label(state: IssueAndThread) -> Batch | None:
    """Takes `needs-more-info` off once the thread has answered. If a person puts it back, it stays."""
    issue, asked_at = state.issue, state.answered_question_at
    if asked_at is None or issue.locked or not (issue.is_open and issue.has_label(labels.NEEDS_MORE_INFO)):
        return None
    asks = [each for each in state.commands if each.command == "ask" and each.text]
    if any(
        not (state.was_posted(each.subject) or state.was_refused(each) or state.was_given_up(each.subject))
        for each in asks
    ):
        return None
    changes = [each for each in state.events if str(each.label).casefold() == labels.NEEDS_MORE_INFO]
    since = asked_at.replace(microsecond=0)
    if any(ends_the_wait(each) and each.created_at and each.created_at >= since for each in changes):
        return None
    item, subject = (
        RemoveLabel(item_number=issue.number, label=labels.NEEDS_MORE_INFO),
        f"answered:{asked_at.timestamp():.6f}",
    )
    return Batch(state.key_of(subject), [item], by_rules=True, repository=state.repository)


def nudge(state: IssueAndThread, settings: Settings) -> Iterator[Batch | Skip]:
    # With the repository, since another's issue can have the same number.
    issue, subject = state.issue, f"nudge:{digest(state.repository.lower())}"
    if not state.is_overdue or state.was_posted(subject) or state.was_given_up(subject):
        return
    key, elsewhere = state.key_of(subject), settings.maintainers_channel_id
    if names.posted(elsewhere or "", None, output_key(key, "slack_post_message")) in state.log:
        return
    channel_id, is_outside = state.thread.channel_id, state.is_outside()
    if is_outside and elsewhere is None:
        yield Skip(code="outside-channel", detail=_NOWHERE, key=key)
        return
    hours = settings.nudge_hours_in(channel_id)
    item = SlackNudge(
        channel_id=elsewhere if is_outside and elsewhere else channel_id,
        thread_ts=None if is_outside else state.thread.ts,
        user_ids=settings.triagers_in(channel_id),
        wording=Nudge(issue=Link.to_issue(issue.number, issue.html_url), hours=f"{hours:g}"),
        github_source_url=issue.html_url,
    )
    thread = None if is_outside else state.thread
    yield Batch(
        key, [item], by_rules=True, thread=thread, repository=state.repository, since=issue.created_at
    )
