"""Carries out the forms that were submitted in a thread. Each is an intake, worded by a person."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from actions.reactions.gather import gather_ask
from actions.reactions.publish import publish_thread
from actions.runtime.session import Session
from actions.shared.requests import carry_out_requests
from actions.shared.ties import original_at
from onrecord.cards.admission import request_denial
from onrecord.cards.requests import Submission
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread
from onrecord.reactions.requests import Ask

_GONE = Skip(code="message-not-found", detail="The message was deleted.")
_NOW_PUBLIC = Skip(
    code="text-not-copied",
    detail="The repository has become public since you opened the form. Please open it again.",
)


def carry_out_submissions(
    thread: SlackThread, session: Session, is_mine: Callable[[Submission], bool] = lambda _: True
) -> None:
    carry_out_requests(thread, session, Submission, partial(_carry_out, session=session), is_mine)


def _carry_out(submission: Submission, session: Session) -> Skip | None:
    settings, slack = session.settings, session.slack
    if denial := request_denial(submission, settings, slack):
        return denial
    messages = slack.thread(submission.channel_id, submission.thread_ts)
    message = next((each for each in messages if each.ts == submission.message_ts), None)
    if message is None or message.is_deleted:
        return _GONE
    repository = settings.as_configured(submission.repository)
    github = session.github(repository)
    if not (submission.is_public or github.repository().private):
        return _NOW_PUBLIC
    original = (
        original_at(submission.joins, github, message.channel_id, settings) if submission.joins else None
    )
    if submission.joins and original is None:
        return Skip(code="target-not-found", detail=f"#{submission.joins} can no longer take a report.")
    ask = Ask(submission.intake, "", submission.user_id)
    context = gather_ask(ask, message, messages, repository, settings, slack, github)
    context = replace(context, submission=submission, originals={message.ts: original} if original else {})
    if not submission.copies_the_thread:
        requests = [each._replace(asked_by=None) for each in context.requests]
        context = replace(context, requests=requests, rendered=(), images=(), channel_name=None)
    publish_thread(context, session)
    return None
