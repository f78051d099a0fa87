"""Entry point of the mention job. A turn answers all the messages that wait in one thread."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from actions.mentions.gather import Due, brief_for, held_answers, live_brief, requests_due, turn_of
from actions.mentions.issue_changes import make_changes
from actions.mentions.other_repositories import open_to, writing_to
from actions.mentions.publish import is_closed_by, offer_help, publish_turn
from actions.mentions.reminder_commands import plan_commands, run_commands
from actions.mentions.status import mark_as_answered, show_status
from actions.mentions.tasks.approvals import claim
from actions.mentions.tasks.channels import settle_channel
from actions.mentions.tasks.gather import for_one_turn, with_its_task
from actions.mentions.turn.brief import Brief
from actions.mentions.turn.earlier_issues import with_earlier_issues
from actions.mentions.turn.handed import Handed, PublishSession
from actions.mentions.turn.parts import with_earlier_parts
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.repositories import acting_for, tell_maintainers
from onrecord.conversation.keys import MentionInputs, mention_key, message_of
from onrecord.conversation.location import Location, find_location
from onrecord.conversation.requests import Conversation
from onrecord.core.errors import InputError
from onrecord.core.locks import group_lock
from onrecord.core.logs import working_on
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread
from onrecord.services import Services
from onrecord.slack.code_channels import is_archived
from onrecord.slack.people import Person
from onrecord.write_log.answered import is_answered
from safe_outputs.report import Outcome, Report, log_outcome

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

_NOTHING_DUE = Skip(code="nothing-to-answer", detail="No allowed person's request is waiting in the thread.")
_NO_PROPOSAL = "The agent's job left no proposal. Its log has the cause."
_HELD_UP = "GitHub was down or rate-limited in the agent's job. Run this again."
_CHANGED = "A message of this turn was cancelled or deleted meanwhile. Run this again for the rest."
_MORE = "Those who may change code and those who may not get a turn each."


def gather(event: Event, session: LiveSession) -> Brief | None:
    """The gather stage, the first of three jobs."""
    found = _locate(event, session)
    return _gather(*found, session) if found and session.settings.model else None


def run(event: Event, session: LiveSession) -> None:
    """The publish stage, or all three stages in one process."""
    if (found := _locate(event, session)) is None:
        return
    inputs, location = found
    with working_on(inputs.key), group_lock(f"conversation:{inputs.channel_id}:{inputs.thread_ts}"):
        try:
            _take_turn(inputs, location, session)
        finally:
            home = session.settings.repository_for(location.home_id)
            show_status(inputs.key, inputs.thread, home, session.services, is_working=False)
        if location.code_channel and not session.report.exit_status:
            settle_channel(inputs.thread, location.conversation(inputs.thread), session)


def _take_turn(inputs: MentionInputs, location: Location, session: LiveSession) -> None:
    if not session.settings.model:
        if due := _due(inputs, location, session):
            offer_help(due.turn, session)
            _mark_if_answered(due, session)
    elif isinstance(session, PublishSession):
        if session.handed.turn:
            _publish(inputs, location, session.handed, session)
    elif brief := _gather(inputs, location, session):
        from actions.mentions.agent import propose_turn  # Only a job that runs the agent has its packages.

        proposal = propose_turn(brief, session.settings, session.services)
        session.forget()  # A guest may have joined meanwhile.
        _publish(inputs, location, Handed(brief.turn.consumes, proposal), session)


def _gather(inputs: MentionInputs, location: Location, session: LiveSession) -> Brief | None:
    if (due := _due(inputs, location, session)) is None:
        return None
    show_status(inputs.key, inputs.thread, due.turn.repository, session.services, is_working=True)
    turn, errors = open_to(due.turn, location, session.services)
    for name, error in errors.items():
        # In a report of its own, so that a notice which fails does not fail the turn.
        tell_maintainers(name, error, LiveSession.start(session.settings, Report(log_outcome)))
    brief = live_brief(replace(due, turn=turn), session.services)
    brief.unread_repositories = {name: str(error) for name, error in errors.items()}
    brief.decided = claim(due.turn, due.conversation.task.approval, session)
    return brief


def _publish(inputs: MentionInputs, location: Location, handed: Handed, session: LiveSession) -> None:
    """The thread is read again, since someone may have cancelled while the agent worked."""
    if (due := _due(inputs, location, session, only=handed.turn)) is None:
        return
    if due.turn.consumes != list(handed.turn):
        session.report.add(Outcome("failed", inputs.key, code="turn-changed", detail=_CHANGED))
    elif handed.retry_after is not None:
        outage = Outcome("failed", inputs.key, code="github-unavailable", detail=_HELD_UP)
        session.report.add(replace(outage, retry_after=handed.retry_after))
    elif handed.proposal is None:
        session.report.add(Outcome("failed", inputs.key, code="no-proposal", detail=_NO_PROPOSAL))
    elif run_commands(due.turn, handed.proposal, session):
        named = [item.get("repo") for item in handed.proposal.items]
        turn = writing_to(named, due.turn, location, session.services)
        turn = turn.model_copy(update={"others_given": handed.proposal.others})
        if changed := make_changes(turn, handed.proposal, due.conversation.messages, session):
            publish_turn(changed, handed.proposal, session.services.slack, session)
        _mark_if_answered(due, session)
    if due.is_followed and is_closed_by(due.turn, session.report.outcomes):
        _ask_for_another_run(inputs.key, session)


def _ask_for_another_run(key: str, session: LiveSession) -> None:
    """A run handles one turn. Requests that remain fail the job only if no other run will follow."""
    if session.continues:
        session.report.skip(
            Skip(code="more-to-answer", detail=f"{_MORE} The next run has the other.", key=key)
        )
    else:
        detail = f"{_MORE} Run this again for the other."
        session.report.add(Outcome("failed", key, code="more-to-answer", detail=detail))


def _mark_if_answered(due: Due, session: LiveSession) -> None:
    if is_closed_by(due.turn, session.report.outcomes):
        mark_as_answered(due.turn, session.services)


def _locate(event: Event, session: LiveSession) -> tuple[MentionInputs, Location] | None:
    inputs = event.inputs_as(MentionInputs)
    if (message_of(inputs.key) or [None])[0] != inputs.channel_id:
        raise InputError("The input `key` must be a mention's key, for the channel in `channel_id`.")
    if not session.can_read_slack(for_people=True):
        return None
    location = find_location(inputs.channel_id, session.settings, session.services.slack)
    if isinstance(location, Skip):
        session.report.skip(location.about(inputs.key))
        return None
    return inputs, location


def _due(
    inputs: MentionInputs, location: Location, session: LiveSession, only: Sequence[str] | None = None
) -> Due | None:
    settings, trigger_ts = session.settings, inputs.key.rpartition(":")[2]
    conversation = location.conversation(inputs.thread)
    root_ts = conversation.messages[0].root_ts if conversation.messages else inputs.thread_ts
    if (thread := location.thread_at(root_ts)) != inputs.thread:
        raise InputError(f"The input `thread_ts` is wrong: the conversation starts at {thread.ts}.")
    home = inputs.channel_repository or settings.repository_for(location.home_id)
    repository = _repository(conversation, trigger_ts, home, session.services)
    github = session.services.github(repository)
    github.write_log()  # Even with nothing due, an earlier try may have left its writes to be logged.
    conversation.count_as_answered(held_answers(thread, github))
    waiting = requests_due(conversation, trigger_ts, home, repository)
    waiting = [request for request in waiting if not is_answered(request.message, github)]
    requests = [request for request in waiting if only is None or request.message.ts in only]
    requests = for_one_turn(requests, conversation.task, location)
    if requests and not (location.code_channel and is_archived(session.services.slack, location.channel_id)):
        turn = turn_of(requests, thread, location, github)
        turn = with_earlier_parts(turn, conversation.messages, location.slack.identity())
        turn = with_earlier_issues(turn, github)
        turn = with_its_task(turn, conversation.task, location, github)
        is_followed = len(for_one_turn(waiting, conversation.task, location)) < len(waiting)
        return Due(turn, conversation, location, is_followed)
    session.report.skip(_NOTHING_DUE.about(inputs.key))
    return None


def _repository(conversation: Conversation, trigger_ts: str, home: str, services: Services) -> str:
    named = next((each.repository for each in conversation.requests if each.message.ts == trigger_ts), None)
    if named or home.lower() in map(str.lower, services.settings.repositories):
        return acting_for(named or home, services)
    if services.settings.github_run_id:  # The install that sent it here need not be in these settings.
        return services.settings.repository
    raise InputError("The input `channel_repository` names no configured repository.")


def dry_run(saved: "FixtureData", session: Session) -> None:
    settings, slack = session.settings, saved.slack
    mentions = {(each.channel_id, each.message_ts) for each in saved.events if each.type == "app_mention"}
    for channel_id in slack.channel_ids():
        location = find_location(channel_id, settings, slack)
        if isinstance(location, Location) and location.code_channel:
            thread = location.thread_at("")
            if (conversation := location.conversation(thread)).pending:
                _plan(conversation, thread, location, saved, session)
            continue
        known = {ts for channel, ts in mentions if channel == channel_id and ts}
        for root_ts in dict.fromkeys(message.root_ts for message in slack.all_messages(channel_id)):
            messages = slack.thread(channel_id, root_ts)
            conversation = Conversation(messages, settings, slack, mentions=known)
            asked = [message.ts for message in messages if message.ts in known or conversation.pending]
            if isinstance(location, Location) and conversation.pending:
                _plan(conversation, location.thread_at(root_ts), location, saved, session)
            elif asked:
                skip = location if isinstance(location, Skip) else _NOTHING_DUE
                session.report.skip(skip.about(mention_key(channel_id, asked[0])))


def _plan(
    conversation: Conversation,
    thread: SlackThread,
    location: Location,
    saved: "FixtureData",
    session: Session,
) -> None:
    settings, requests = session.settings, for_one_turn(conversation.pending, conversation.task, location)
    turn = turn_of(requests, thread, location, saved.github)
    if not settings.model:
        offer_help(turn, session)
        return
    turn = with_its_task(turn, conversation.task, location, saved.github)
    from actions.mentions.agent import propose_turn

    brief = brief_for(Due(turn, conversation, location), saved.now, settings, saved.slack, saved.github)
    authors = {line.user_id for line in brief.lines if line.user_id and not line.is_ours}
    brief.people = [Person.of(saved.slack.user(user_id)) for user_id in sorted(authors)]
    proposal = propose_turn(brief, settings, saved.github)
    plan_commands(turn, proposal, saved, session)
    turn = make_changes(turn, proposal, conversation.messages, session) or turn
    publish_turn(turn, proposal, saved.slack, session)
