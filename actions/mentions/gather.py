"""Finds the turn that is due in a thread, and reads what the agent needs for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from actions.mentions.attachments import gather_attachments
from actions.mentions.issue_changes import denials
from actions.mentions.tasks.gather import canvas_of
from actions.mentions.turn.brief import Brief, ThreadLine, Turn, Written
from actions.mentions.turn.earlier_issues import filed_from_the_thread
from actions.model.engines import takes_images
from onrecord.audience import may_copy_text
from onrecord.audience.lookup import Audiences
from onrecord.conversation.keys import has_consumed
from onrecord.conversation.location import Location
from onrecord.conversation.requests import FOLLOW_UPS_FOR, Conversation, Request
from onrecord.core.errors import ServiceError
from onrecord.core.logs import log
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import DRAFT_SUFFIX, SlackThread
from onrecord.language.render import render_messages
from onrecord.markup.redaction import redact
from onrecord.records.slack import Message, is_direct, is_of_the_team, time_of, ts_order
from onrecord.reminders.schedule import zones
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.people import Person, members
from onrecord.slack.reader import SlackReader
from onrecord.slack.source import SlackSource

# Each message can cost a look-up of its author.
_MOST_REMEMBERED = 500


@dataclass(frozen=True)
class Due:
    turn: Turn
    conversation: Conversation
    location: Location
    # Other requests wait for a turn of their own.
    is_followed: bool = False


def held_answers(thread: SlackThread, github: GitHubSource) -> list[OwnMessage]:
    """In safe mode, a turn's last write is a draft."""
    markers = (trusted_marker(issue, github) for issue in github.own_issues(time_of(thread.ts)))
    ours = (marker for marker in markers if marker and marker.thread == thread)
    return [OwnMessage(key=marker.key, ts=thread.ts) for marker in ours if marker.key.endswith(DRAFT_SUFFIX)]


def requests_due(conversation: Conversation, trigger_ts: str, home: str, repository: str) -> list[Request]:
    """The unanswered requests for this repository, except those that are long overdue."""
    since = time_of(trigger_ts) - FOLLOW_UPS_FOR
    return [
        request
        for request in conversation.pending
        if (request.repository or home).lower() == repository.lower() and time_of(request.message.ts) >= since
    ]


def turn_of(
    requests: Sequence[Request], thread: SlackThread, location: Location, github: GitHubSource
) -> Turn:
    settings, slack, repository = location.settings, location.slack, github.repository()
    audiences = Audiences(settings, lambda: slack)
    is_outside = audiences.is_outside(thread.channel_id, thread.root_ts)
    users = [slack.user(user_id) for user_id in dict.fromkeys(request.user_id for request in requests)]
    turn = Turn(
        thread=thread,
        origin=location.origin_of(thread),
        repository=repository.full_name,
        consumes=[request.message.ts for request in requests],
        requesters=[Person.of(user) for user in users if user],
        permalink=slack.permalink(requests[0].message),
        may_copy=may_copy_text(
            location.audience, repository_is_private=repository.private, settings=settings
        ),
        is_outside=is_outside,
        has_repository=not is_outside or audiences.shares(thread.channel_id, [repository.full_name]),
        is_for_guests=not all(is_of_the_team(user, slack.identity()) for user in users),
    )
    if turn.is_for_guests:
        turn.own_issues = [issue.number for issue, _ in filed_from_the_thread(turn, github)]
    return turn


def messages_for(due: Due) -> list[Message]:
    """The remembered messages and the requests. A request from before a reset still needs an answer."""
    asking = [each.message for each in due.conversation.requests if each.message.ts in due.turn.consumes]
    # Shown a part of its answer, the agent would build on what is about to be withdrawn.
    left_out = {*due.conversation.commands, *(part.ts for part in due.turn.earlier_parts)}
    spoken = (each for each in due.conversation.memory if each.ts not in left_out)
    before = () if due.conversation.was_reset else due.location.origin_messages()
    by_ts = {message.ts: message for message in (*[*before, *spoken][-_MOST_REMEMBERED:], *asking)}
    return [by_ts[ts] for ts in sorted(by_ts, key=ts_order)]


def brief_for(due: Due, now: datetime, settings: Settings, slack: SlackSource, github: GitHubSource) -> Brief:
    turn, messages, identity = due.turn, messages_for(due), slack.identity()
    rendered = render_messages(messages, slack, settings, repository_is_private=github.repository().private)
    lines = [
        ThreadLine(
            ts=message.ts,
            author=each.author,
            user_id=message.user_id,
            is_ours=identity.wrote(message),
            text=redact(each.markdown, settings.secrets),
        )
        for message, each in zip(messages, rendered, strict=True)
    ]
    routes = [notes["route"] for each in due.conversation.turns if "route" in (notes := each.notes)]
    on_the_web = [each for each in due.conversation.turns if each.notes.get("route") == "web"]
    brief = Brief(
        turn=turn,
        now=now.astimezone(_zone_of(turn.requesters[-1].id, slack)),
        lines=lines,
        people=turn.requesters,
        previous_route=routes[-1] if routes else None,
        web_history=[
            line.ts
            for line in lines
            if any(line.ts == each.ts or has_consumed(each, line.ts) for each in on_the_web)
        ],
    )
    _add_issues(brief, turn, due, github)
    return brief


def _add_issues(brief: Brief, turn: Turn, due: Due, github: GitHubSource) -> None:
    """What the thread has in one repository."""
    location = due.location
    brief.written += _written(turn, github)
    if found := denials(turn, due.conversation.messages, location.settings, location.slack, github):
        brief.denials[turn.repository] = found


def _zone_of(user_id: str, slack: SlackSource) -> ZoneInfo:
    user = slack.user(user_id)
    return ZoneInfo(zones().get(((user and user.time_zone) or "").lower(), "UTC"))


def _written(turn: Turn, github: GitHubSource) -> Iterator[Written]:
    for issue, marker in filed_from_the_thread(turn, github):
        is_new = marker.key.startswith(f"{turn.key}:")
        # The team may have renamed an earlier one.
        title = issue.title if is_new or turn.has_repository else ""
        url = issue.html_url if turn.has_repository else ""
        yield Written(kind="issue", url=url, title=title, by_this_turn=is_new)


def _comments_by(turn: Turn, github: GitHubReader) -> Iterator[Written]:
    for comment in github.comments_since(time_of(turn.consumes[0])):
        if (marker := trusted_marker(comment, github)) and marker.key.startswith(f"{turn.key}:"):
            yield Written(
                kind="comment", url=comment.html_url if turn.has_repository else "", by_this_turn=True
            )


def _out_of_reach(turn: Turn, people: Sequence[Person], slack: SlackReader) -> dict[str, str]:
    """The gate would refuse these only when it is too late for the agent to answer in another way."""
    channel_id = turn.thread.channel_id
    found = {each.id: "They are a guest." for each in people if each.is_guest and not turn.is_outside}
    if not is_direct(channel_id) and slack.channel(channel_id).is_private:
        inside = {*slack.channel_members(channel_id), *(each.id for each in turn.requesters)}
        found |= {
            each.id: "They are not in this private channel." for each in people if each.id not in inside
        }
    return found


def live_brief(due: Due, services: Services) -> Brief:
    """The brief, with the parts that fixture files do not hold."""
    settings, slack, github = services.settings, services.slack, services.github(due.turn.repository)
    brief = brief_for(due, datetime.now(UTC), settings, slack, github)
    brief.written += _comments_by(due.turn, github)
    # Only where the app has linked to, which spares a call for each of the others.
    said = " ".join(each.text for each in due.conversation.messages if slack.identity().wrote(each)).lower()
    for name in (each for each in due.turn.others if f"/{each.lower()}/" in said):
        _add_issues(brief, due.turn.at(name), due, services.github(name))
    messages = messages_for(due)
    last_answer = max((ts_order(turn.ts) for turn in due.conversation.turns), default=(0, ""))
    new = [each.ts for each in messages if each.ts in due.turn.consumes or ts_order(each.ts) > last_answer]
    brief.attachments = gather_attachments(
        messages, new, settings, takes_images=takes_images(settings.engine)
    )
    try:
        brief.people = members(slack) if due.turn.has_repository else brief.people
    except ServiceError as error:  # Few answers need them.
        log.warning("the workspace's members could not be listed", extra={"code": error.code})
    if settings.send_dms and due.turn.has_repository:
        brief.out_of_reach = _out_of_reach(due.turn, brief.people, slack)
    if due.turn.task and due.location.code_channel:
        brief.canvas = canvas_of(due.location.channel_id, brief.people, services)
    return brief
