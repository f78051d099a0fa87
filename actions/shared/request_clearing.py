"""Withdraws a recorded request that has been dealt with, and tells the person if it was not carried out."""

from collections.abc import Sequence

from actions.runtime.session import Session
from onrecord.cards.recorded import RecordedRequest
from onrecord.core.skips import Skip
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.outputs.slack_requests import SlackClearRequest
from safe_outputs.report import Outcome
from safe_outputs.templates.requests import RequestNotice, TypedText


def clear(
    recorded: RecordedRequest, skip: Skip | None, troubles: Sequence[Outcome], session: Session
) -> None:
    """Not before the person has been told, unless they never can be."""
    thread, start = recorded.thread, len(session.report.outcomes)
    if skip or troubles:
        notice = RequestNotice.of(skip) if skip else RequestNotice(code=troubles[0].code or "")
        typed = TypedText.of(
            recorded.request.typed if recorded.request else "", session.settings.slack_text_limit
        )
        # Slack does not show a private reply under a message that has no others.
        thread_ts = thread.ts if len(session.slack.thread(thread.channel_id, thread.ts)) > 1 else None
        for nth, wording in enumerate((notice, *typed)):
            told = SlackPostEphemeral(
                channel_id=thread.channel_id, thread_ts=thread_ts, user_id=recorded.user_id, wording=wording
            )
            _publish(f"{recorded.key}:refused:{nth}", told, session)
    if not any(each.may_pass for each in session.report.outcomes[start:]):
        cleared = SlackClearRequest(channel_id=thread.channel_id, ids=tuple(recorded.ids))
        _publish(f"{recorded.key}:cleared", cleared, session)


def _publish(key: str, item: SlackPostEphemeral | SlackClearRequest, session: Session) -> None:
    session.publisher.publish(Batch(key, [item], by_rules=True, tells_of_trouble=True))
