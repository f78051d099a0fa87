"""Tells people that a request waits for the App to be given access."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from actions.runtime.event import Event
from actions.runtime.session import Session
from actions.shared.repositories import tell_maintainers
from onrecord.core.errors import NOT_GRANTED, ServiceError
from onrecord.hub import issue_named
from onrecord.keys.triggers import DispatchInputs, ReactionKey, SlackThread
from onrecord.reactions.every_message import message_named
from onrecord.reactions.requests import allowed_asks
from safe_outputs import notices
from safe_outputs.report import Outcome


@contextmanager
def reporting_missing_access(event: Event, session: Session) -> Iterator[None]:
    """Wraps a job. Its thread hears once. An issue could take no comment, so the maintainers hear instead."""
    try:
        yield
    except ServiceError as error:
        _tell([Outcome.of_error(error)], event, session)
        raise
    failed = session.report.having("failed")
    if key := ReactionKey.parse(str(event.inputs.get("key"))):
        # Another reaction in the thread has a run of its own to tell of it.
        failed = [each for each in failed if ReactionKey.parse(each.key or "") in (None, key)]
    _tell(failed, event, session)


def _tell(failed: Sequence[Outcome], event: Event, session: Session) -> None:
    if (lack := next((each for each in failed if each.code in NOT_GRANTED), None)) is None:
        return
    if "thread_ts" in event.inputs:
        inputs, run = event.inputs_as(DispatchInputs), notices.run_link(session.settings)
        message = message_named(inputs.key)  # Its `thread_ts` is an author's group.
        thread = SlackThread(channel_id=message[0], ts=message[1]) if message else inputs.thread
        notice = notices.waiting_notice(inputs.key, thread, str(lack.code), run)
        session.publisher.publish_quietly(replace(notice, requesters=_reactors(inputs.key, session)))
    elif name := event.number or event.inputs.get("issue"):
        repository, _ = issue_named(str(name), session.settings)
        tell_maintainers(repository, ServiceError(str(lack.code), str(lack.detail)), session)


def _reactors(name: str, session: Session) -> tuple[str, ...]:
    """In a channel with outsiders, only they are told why it waits."""
    key = ReactionKey.parse(name)
    message = key and session.slack.message(key.channel_id, key.ts)
    asks = allowed_asks(key, message, session.settings, session.slack) if key and message else []
    return tuple(ask.user_id for ask in asks if ask.user_id)
