"""Entry point of the reactions job: handle every reaction in one thread."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from actions.reactions.destinations import Destination, Destinations
from actions.reactions.every_message.filer import MessageFiler
from actions.reactions.every_message.job import (
    due_in_files,
    file_messages,
    filer_around,
    local_group,
    thread_once_filed,
)
from actions.reactions.gather import gather_thread
from actions.reactions.new_reactions import NewReactions
from actions.reactions.nothing_to_do import tidy_up
from actions.reactions.publish import publish_thread, recorded
from actions.reactions.submissions import carry_out_submissions
from actions.reactions.thread_context import ThreadContext
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from onrecord.access.allowlists import channel_denial, reaction_denial
from onrecord.cards.recorded import outstanding
from onrecord.core.errors import InputError, RateLimited, ServiceError, Unavailable
from onrecord.core.locks import group_lock
from onrecord.core.logs import working_on
from onrecord.core.skips import Skip
from onrecord.hub import serves
from onrecord.keys.triggers import DispatchInputs, ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.reactions.every_message import message_named
from onrecord.reactions.live_check import is_a_live_check
from onrecord.reactions.requests import key_for, keys_on, reactors_of
from onrecord.records.slack import Message
from onrecord.related import RelatedIssues
from onrecord.settings import Settings
from onrecord.settings.values import distinct
from onrecord.write_log import names
from onrecord.write_log.transfers import follow
from safe_outputs.notices import closing_of_a_live_check

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData, FixtureEvent


def run(event: Event, session: LiveSession) -> None:
    inputs = event.inputs_as(DispatchInputs)
    message = message_named(inputs.key)
    key = ReactionKey(Meaning.INTAKE, *message) if message else ReactionKey.parse(inputs.key)
    if key is None or not (message or str(key) == inputs.key) or key.channel_id != inputs.channel_id:
        raise InputError("The input `key` must be a reaction's key, for the channel in `channel_id`.")
    if not session.can_read_slack(for_people=True):
        return
    if denial := channel_denial(key.channel_id, session.settings):
        session.report.skip(denial.about(key))
        return
    group = inputs.thread_ts if message else local_group(inputs.thread, session)
    with working_on(inputs.key), group_lock(f"reactions:{inputs.channel_id}:{group}"):
        if message:
            file_messages(key, group, session)
            return
        _run_thread(key, inputs.thread_ts, session)
        _close_live_checks(session)


def _close_live_checks(session: LiveSession) -> None:
    """The job clears up for `onrecord doctor --live`, whose own token may not write to issues."""
    slack = session.services.slack
    for filed in [each for each in session.report.outcomes if each.type == "create_issue"]:
        key, made = ReactionKey.parse(filed.key or ""), filed.made
        message = key and slack.seen.get((key.channel_id, key.ts))
        if message and made.repository and made.number and is_a_live_check(message, slack.identity()):
            session.publisher.publish_quietly(closing_of_a_live_check(str(key), made.repository, made.number))


def _run_thread(key: ReactionKey, thread_ts: str, session: LiveSession) -> None:
    settings, services, slack = session.settings, session.services, session.services.slack
    messages = thread_once_filed(key.channel_id, thread_ts, session)
    message = next((message for message in messages if message.ts == key.ts), None)
    found = message or slack.message(key.channel_id, key.ts)
    if found and found.root_ts != thread_ts:
        # This run is in another thread's concurrency group, where it could race with the right one.
        raise InputError(f"The input `thread_ts` is wrong: the message's thread starts at {found.root_ts}.")
    if not key.form and (skip := _not_asked(key, message, settings)):
        session.report.skip(skip)
    thread = SlackThread(channel_id=key.channel_id, ts=thread_ts)
    if not messages:
        carry_out_submissions(thread, session)  # To say that the message is gone.
        return
    finder = Destinations(messages, settings, slack, services.github, partial(serves, services=services))
    destinations, own = finder.of_all(), finder.of(key).repository
    others = [each for each in _repositories(destinations) if each.lower() != own.lower()]
    try:
        _run_in(own, key, messages, destinations, session)
    finally:
        for repository in others:
            try:
                if serves(repository, services):
                    _run_in(repository, key, messages, destinations, session)
            except (RateLimited, Unavailable) as error:
                session.report.fail(error)
            except ServiceError as error:  # It is for that reaction's own run to fail, and to say so.
                session.report.skip(Skip(code=error.code, detail=str(error)))
        # One for a repository with an install of its own is left to that.
        carry_out_submissions(
            thread, session, lambda each: each.intake == key or serves(each.repository, services)
        )
    tidy_up(key, messages, session)


def _run_in(
    repository: str,
    key: ReactionKey,
    messages: Sequence[Message],
    destinations: Mapping[ReactionKey, Destination],
    session: LiveSession,
) -> None:
    settings, services = session.settings, session.services
    github = services.github(repository)
    new = NewReactions(key, settings, services)
    moved = partial(follow, home=github, services=services)
    context = gather_thread(
        messages,
        repository,
        destinations,
        settings,
        services.slack,
        github,
        RelatedIssues(github),
        new,
        moved,
    )
    try:
        publish_thread(context, session, filer_around(messages[0], context, session))
    finally:
        _log_reactors(context, key, messages, session)


def _repositories(destinations: Mapping[ReactionKey, Destination]) -> Sequence[str]:
    return distinct(each.repository for each in destinations.values())


def dry_run(saved: "FixtureData", session: Session) -> None:
    settings = session.settings
    session.carry_out(
        dict.fromkeys(filter(None, (_event_skip(event, saved, settings) for event in saved.events)))
    )
    related = cache(lambda repository: RelatedIssues(saved.github_for(repository), saved.now))
    planned = set()
    for filer, messages, unasked in due_in_files(saved, session):
        planned.add((messages[0].channel_id, messages[0].ts))
        _plan_thread(messages, saved, related, session, filer, unasked)
    for messages in _threads_with_reactions(saved, settings):
        if denial := channel_denial(messages[0].channel_id, settings):
            keys = (key for message in messages for key in keys_on(message, settings))
            session.carry_out(denial.about(key) for key in keys)
        elif (messages[0].channel_id, messages[0].ts) not in planned:
            _plan_thread(messages, saved, related, session)
    for thread in dict.fromkeys(each.thread for each in outstanding(saved.slack.scheduled(), settings)):
        carry_out_submissions(thread, session)


def _plan_thread(
    messages: Sequence[Message],
    saved: "FixtureData",
    related: Callable[[str], RelatedIssues],
    session: Session,
    filer: MessageFiler | None = None,
    unasked: ReactionKey | None = None,
) -> None:
    settings = session.settings
    finder = Destinations(messages, settings, saved.slack, saved.github_for)
    destinations = ({unasked: finder.of(unasked)} if unasked else {}) | finder.of_all()
    for repository in _repositories(destinations):
        github = saved.github_for(repository)
        context = gather_thread(
            messages,
            repository,
            destinations,
            settings,
            saved.slack,
            github,
            related(repository),
            unasked=unasked,
        )
        publish_thread(context, session, filer)


def _threads_with_reactions(saved: "FixtureData", settings: Settings) -> Iterator[Sequence[Message]]:
    for channel_id in saved.slack.channel_ids():
        marked = (message for message in saved.slack.all_messages(channel_id) if keys_on(message, settings))
        for root_ts in dict.fromkeys(message.root_ts for message in marked):
            yield saved.slack.thread(channel_id, root_ts)


def _event_skip(event: "FixtureEvent", saved: "FixtureData", settings: Settings) -> Skip | None:
    if event.type != "reaction_added" or not (event.channel_id and event.message_ts and event.reaction):
        return event.not_handled
    key = key_for(event.reaction, event.channel_id, event.message_ts, settings)
    if key is None:
        return Skip(code="other-reaction", detail=f":{event.reaction}: is given no meaning.")
    message = saved.slack.message(key.channel_id, key.ts)
    skip = _not_asked(key, message, settings)
    if skip and (denial := reaction_denial(key, settings)):
        return denial.about(key)
    return skip


def _not_asked(key: ReactionKey, message: Message | None, settings: Settings) -> Skip | None:
    if message is None:
        return Skip(code="message-not-found", detail="There is no such message.", key=str(key))
    if key not in keys_on(message, settings):
        return Skip(code="reaction-removed", detail="The reaction is not on the message.", key=str(key))
    return None


def _log_reactors(
    context: ThreadContext, trigger: ReactionKey, messages: Sequence[Message], session: LiveSession
) -> None:
    """Logs who has reacted, so that only another person's reaction files a deleted record again.

    Only for the reactions that this run has dealt with. Another's newest person may have a run of their own.
    """
    settings, log = session.settings, session.publisher.log
    if log is None:
        return
    dealt_with = recorded(context, session)
    if trigger in context.answered or context.repeat:
        dealt_with.add(trigger)
    for message in messages:
        for key in dealt_with.intersection(keys_on(message, settings)):
            people = reactors_of(key, message, settings, session.services.slack)
            for user_id in ("", *(user_id for _, user_id in people if user_id)):
                log.note(names.reacted(key, user_id), context.repository)
