"""Carries out the requests that are recorded for a thread, whichever one started the run."""

from collections.abc import Callable
from typing import TypeVar

from actions.runtime.session import Session
from onrecord.cards.recorded import UNREADABLE, outstanding
from onrecord.cards.requests import Click, Submission
from onrecord.core.errors import NOT_GRANTED, RateLimited, ServiceError, Unavailable
from onrecord.core.logs import working_on
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread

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
        from actions.shared.request_clearing import clear  # Few jobs need it.

        clear(recorded, skip, troubles, session)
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
