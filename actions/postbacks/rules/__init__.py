"""Decides what to write between an issue and its thread, from their state and not from an event."""

from collections.abc import Iterator
from dataclasses import replace

from actions.postbacks.gather import IssueAndThread
from actions.postbacks.replies import DELETED, Reply
from actions.postbacks.rules.commands import commands_for_thread, how_to_ask
from actions.postbacks.rules.news import News, news_of
from actions.postbacks.rules.triage import answered_label, nudge, stale_label
from onrecord.core.skips import Skip
from onrecord.settings import Settings
from safe_outputs.batch import Batch, Step
from safe_outputs.notices import not_sent_comment
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.outputs.update_synced_comment import UpdateSyncedComment
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.postbacks import NeedsInfoReply, SyncedComment
from safe_outputs.templates.reactions import Quote

_GIVEN_UP = "Slack refused this, and a comment on the issue says so."


def propose_postbacks(
    state: IssueAndThread, settings: Settings, *, again: bool = False
) -> Iterator[Batch | Skip]:
    """`again` also tries the news that was given up. A command's author was told to write it again."""
    yield from _replies_for_issue(state)
    yield from stale_label(state)
    if answered := answered_label(state):
        yield answered
        state = replace(state, is_answered=True)
    channel_id = state.thread.channel_id
    if state.thread_is_gone:
        yield Skip(code="message-not-found", detail=f"The thread of #{state.issue.number} is gone.")
        return
    if not settings.posts_in(channel_id):
        code = "channel-read-only" if settings.slack_postback_enabled else "postback-off"
        yield Skip(code=code, detail=f"The settings allow no post in {channel_id}.")
        if settings.slack_postback_enabled and not state.issue.locked:
            unsent = (
                _told(news, state)
                for news in commands_for_thread(state)
                if not state.was_posted(news.subject)
            )
            yield from (not_sent_comment(each, [code], None) for each in unsent if isinstance(each, Batch))
        return
    fresh = [news for news in news_of(state) if news.at is None or news.at >= state.fresh_since]
    due = []
    for news in (*fresh, *commands_for_thread(state)):
        is_given_up = state.was_given_up(news.subject) and not state.was_posted(news.subject)
        if is_given_up and (news.is_a_command or not again):
            yield Skip(code="given-up", detail=_GIVEN_UP, key=state.key_of(news.subject))
        else:
            due.append(news)
    yield from (_told(news, state) for news in due)
    yield from nudge(state, settings)
    after_a_label = any(
        isinstance(news.wording, NeedsInfoReply) and not (news.was_told or news.is_a_command) for news in due
    )
    if settings.takes_free_text(channel_id) and (hint := how_to_ask(state, after_a_label=after_a_label)):
        yield hint


def _told(news: News, state: IssueAndThread) -> Batch | Skip:
    issue, wording = state.issue, news.wording
    key = state.key_of(news.subject)
    steps = []
    if not (news.was_told or state.was_posted(news.subject)):
        steps.append(Step(SlackPostMessage.in_thread(state.thread, wording, wording.issue.url)))
    if missing := tuple(label for label in news.labels if not issue.has_label(label)):
        steps.append(Step(AddLabels(item_number=issue.number, labels=missing), follows=bool(steps)))
    if not steps:
        return Skip(code="already-written", detail="This was posted to the thread.", key=key)
    return Batch(
        key,
        steps,
        by_rules=True,
        thread=state.thread,
        repository=state.repository,
        since=issue.created_at,
        commanded_on=issue.number if news.is_a_command else None,
    )


def _replies_for_issue(state: IssueAndThread) -> Iterator[Batch]:
    """Turns a thread's replies into comments on its issue."""

    def batch(name: str, item: Output) -> Batch:
        key = f"slack-sync:{state.thread.channel_id}:{name}"
        return Batch(key, [item], by_rules=True, thread=state.thread, repository=state.repository)

    number = state.issue.number
    for copy in state.outdated:
        update = UpdateSyncedComment(
            item_number=number, comment=copy.comment, marker=copy.marker, wording=_wording(copy.reply)
        )
        yield batch(f"{copy.reply.ts}:{copy.reply.version}", update)
    for reply in state.unsynced:
        yield batch(reply.ts, AddComment(item_number=number, wording=_wording(reply)))


def _wording(reply: Reply) -> SyncedComment:
    rendered = reply.rendered
    return SyncedComment(
        permalink=reply.permalink,
        message=Quote.of(rendered.author, rendered.ts, rendered.permalink, rendered.markdown)
        if rendered
        else None,
        is_deleted=reply.version == DELETED,
        version=Footer("version", reply.version) if reply.version else None,
    )
