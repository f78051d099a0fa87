"""Carries out the requests that are recorded for a thread, whichever one started the run."""

from collections.abc import Callable
from typing import TypeVar

from actions.runtime.session import Session
from onrecord.cards.recorded import UNREADABLE, RecordedRequest, outstanding
from onrecord.cards.requests import Click, Submission
from onrecord.core.errors import NOT_GRANTED, RateLimited, ServiceError, Unavailable
from onrecord.core.logs import working_on
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.outputs.slack_requests import SlackClearRequest
from safe_outputs.templates.requests import RequestNotice, TypedText

Kind = TypeVar("Kind", Click, Submission)


def carry_out_requests(
    thread: SlackThread,
    session: Session,
    kind: type[Kind],
    carry_out: Callable[[Kind], Skip | None],
    is_mine: Callable[[Kind], bool] = lambda request: True,
) -> int:
    """Returns how many it dealt with. One that must be tried again holds up those after it.

    `carry_out` may get a request again, after a run that stopped halfway. If it turns one down, the person
    is told the skip's detail, and gets back what they typed.
    """
    done = 0
    for recorded in outstanding(session.slack.scheduled(thread.channel_id), session.settings):
        if recorded.thread != thread:
            continue
        request, start = recorded.request, len(session.report.outcomes)
        if request is None:
            skip = UNREADABLE if recorded.is_whole else None
        elif isinstance(request, kind) and is_mine(request):
            with working_on(recorded.key):
                skip = _attempt(carry_out, request, session)
        else:
            continue
        troubles = [each for each in session.report.outcomes[start:] if each.went_wrong]
        if any(each.may_pass for each in troubles):
            break
        if skip:
            session.report.skip(skip.about(recorded.key))
        notice = RequestNotice(code=troubles[0].code or "") if troubles else None
        _clear(recorded, RequestNotice.of(skip) if skip else notice, session)
        done += 1
    return done


def _attempt(carry_out: Callable[[Kind], Skip | None], request: Kind, session: Session) -> Skip | None:
    try:
        return carry_out(request)
    except (RateLimited, Unavailable):
        raise
    except ServiceError as error:
        if error.code in NOT_GRANTED:
            raise
        session.report.fail(error, key=request.key)
    return None


def _clear(recorded: RecordedRequest, notice: RequestNotice | None, session: Session) -> None:
    """Not before the person has been told, unless they never can be."""
    thread, start = recorded.thread, len(session.report.outcomes)
    if notice:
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
