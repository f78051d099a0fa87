"""The run that files one author's messages, and helpers that keep a reaction's run from racing it."""

from collections.abc import Iterator, Sequence
from time import sleep
from typing import TYPE_CHECKING

from actions.reactions.destinations import Destination
from actions.reactions.every_message.filer import MessageFiler, authors_in
from actions.reactions.every_message.history import FilingHistory
from actions.reactions.gather import gather_thread
from actions.reactions.new_reactions import is_filing_messages, latest_runs
from actions.reactions.publish import publish_thread
from actions.reactions.thread_context import ThreadContext
from actions.runtime.session import LiveSession, Session
from onrecord.core.errors import Unavailable
from onrecord.core.skips import Skip
from onrecord.core.times import EVER
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.reactions.every_message import group_of, intake_key, is_filed_automatically, message_named
from onrecord.records.slack import Message, time_of, ts_order
from onrecord.related import RelatedIssues

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

_MOST_LOOKS, _PAUSE_SECONDS = 24, 5
_NOT_TAKEN = Skip(code="not-a-request", detail="It is gone, or `file_every_message` does not take it.")
_A_REACTION = Skip(code="has-a-reaction", detail="The run for its reaction files it.")


def file_messages(key: ReactionKey, group: str, session: LiveSession) -> None:
    """Starts at this run's message, or at that of an earlier run that was cancelled or failed."""
    settings, slack = session.settings, session.services.slack
    runs = (each for each in latest_runs(key.channel_id, session.services) if each["conclusion"] != "success")
    named = filter(None, (message_named(each["display_title"]) for each in runs))
    started = {key.ts, *(ts for channel_id, ts in named if channel_id == key.channel_id)}
    messages = authors_in(key.channel_id, time_of(min(started, key=ts_order)), settings, slack).get(group, [])
    if not any(each.ts == key.ts for each in messages):
        session.report.skip(_NOT_TAKEN.about(key))
    repository = settings.repository_for(key.channel_id)
    github = session.services.github(repository)
    filer, related = (
        MessageFiler(FilingHistory(messages, settings, slack, github), session),
        RelatedIssues(github),
    )
    since = min([key.ts, *(each.ts for each in messages if each.ts in started)], key=ts_order)
    for thread, unasked in filer.due(since):
        if unasked is None:
            session.report.skip(_A_REACTION.about(intake_key(thread[0])))
            continue
        destinations = {unasked: Destination(repository)}
        context = gather_thread(
            thread,
            repository,
            destinations,
            settings,
            slack,
            github,
            related,
            unasked=unasked,
        )
        publish_thread(context, session, filer)


def due_in_files(
    saved: "FixtureData", session: Session
) -> Iterator[tuple[MessageFiler, Sequence[Message], ReactionKey | None]]:
    settings = session.settings
    for channel_id in (
        each for each in saved.slack.channel_ids() if settings.channel(each).file_every_message
    ):
        for messages in authors_in(channel_id, EVER, settings, saved.slack).values():
            github = saved.github_for(settings.repository_for(channel_id))
            filer = MessageFiler(FilingHistory(messages, settings, saved.slack, github), session)
            yield from ((filer, *each) for each in filer.due(messages[0].ts))


def filer_around(root: Message, context: ThreadContext, session: LiveSession) -> MessageFiler | None:
    """A filer for a reaction's run, so that an alert's repeat or a report's rest gets no second issue."""
    settings, services = session.settings, session.services
    keys = (each.ask.key for each in context.requests)
    is_asked = any(key.ts == root.ts and key.meaning == Meaning.INTAKE for key in keys)
    is_here = settings.files_in(context.repository, root.channel_id)
    if not (is_asked and is_here and is_filed_automatically(root, settings, services.slack.identity())):
        return None
    return MessageFiler.around(root, session, services.slack, services.github(context.repository))


def local_group(thread: SlackThread, session: LiveSession) -> str:
    """The lock for a reaction's run in local delivery. It is shared with the run for the same message."""
    settings, slack = session.settings, session.services.slack
    if settings.github_run_id or not settings.channel(thread.channel_id).file_every_message:
        return thread.ts
    root = slack.message(thread.channel_id, thread.ts)
    return group_of(root) if root and is_filed_automatically(root, settings, slack.identity()) else thread.ts


def thread_once_filed(channel_id: str, root_ts: str, session: LiveSession) -> Sequence[Message]:
    """Reads the thread for a reaction's run, after waiting for any run that is filing its first message.

    In Actions the two are in different concurrency groups. A message's run that starts later sees the
    reactions that this one saw, and leaves the message alone.
    """
    settings, services, slack = session.settings, session.services, session.services.slack
    for _ in range(_MOST_LOOKS):
        thread = slack.thread(channel_id, root_ts)
        if not (
            settings.github_run_id
            and thread
            and is_filed_automatically(thread[0], settings, slack.identity())
        ):
            return thread
        if not is_filing_messages(channel_id, services):
            services.forget()  # One may have ended just now.
            return thread
        sleep(_PAUSE_SECONDS)
    raise Unavailable("run-under-way", "Another run may be filing this message. Run this again after it.")
