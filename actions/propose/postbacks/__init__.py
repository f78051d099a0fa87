"""All that is outstanding between an issue and its thread, judged by their state and not by an event."""

from collections.abc import Iterator

from actions.gather.postbacks import IssueAndThread
from actions.propose.postbacks.news import News, news_of
from actions.propose.postbacks.sync import comments_for_thread, replies_for_issue
from onrecord.settings import Settings
from onrecord.skips import Skip
from onrecord.triggers import output_key
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.slack_post_message import SlackPostMessage


def propose_postbacks(state: IssueAndThread, settings: Settings) -> Iterator[Batch | Skip]:
    if state.syncs:
        yield from replies_for_issue(state)
    if not settings.posts_in(state.thread.channel_id):
        code = "channel-read-only" if settings.slack_postback_enabled else "postback-off"
        yield Skip(code=code, detail=f"The settings allow no post in {state.thread.channel_id}.")
        return
    for news in (*news_of(state, settings), *comments_for_thread(state)):
        if news.at is None or news.at >= state.fresh_since:
            yield _told(news, state)


def _told(news: News, state: IssueAndThread) -> Batch | Skip:
    issue = state.issue
    key = state.key_of(news.subject)
    steps = []
    if not (news.was_told or output_key(key, "slack_post_message") in state.heard):
        steps.append(Step(SlackPostMessage.in_thread(state.thread, news.wording, news.wording.issue.url)))
    if news.label and not issue.has_label(news.label):
        steps.append(Step(AddLabels(item_number=issue.number, labels=(news.label,)), follows=bool(steps)))
    if not steps:
        return Skip(code="already-written", detail="The thread has heard this.", key=key)
    return Batch(
        key, steps, by_rules=True, thread=state.thread, repository=state.repository, since=issue.created_at
    )
