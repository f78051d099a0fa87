"""Reads from Slack what the message requests now, and what the app replied."""

from collections.abc import Sequence
from typing import NoReturn

from onrecord.access.allowlists import channel_denial, conversation_denial, speaker_denial
from onrecord.conversation.addressing import Addressing
from onrecord.conversation.keys import has_consumed, is_closing
from onrecord.conversation.location import Location, find_location, may_be_a_code_channel
from onrecord.conversation.requests import Conversation
from onrecord.core.errors import InputError
from onrecord.core.skips import Skip
from onrecord.keys.markers import OwnMessage, own_messages
from onrecord.meanings import Meaning
from onrecord.reactions.every_message import is_filed_automatically
from onrecord.reactions.needs_issue import NEED_AN_ISSUE, NO_ISSUE, may_have_an_issue
from onrecord.reactions.requests import check_ask, key_for, subject_denial
from onrecord.records.slack import Message, emoji_name, is_direct, time_of
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord_cli.trace.request import TracedRequest, TraceOutcome, TraceStep
from onrecord_cli.trace.story import Story, reactions_on

_GONE = Skip(code="message-not-found", detail="Slack has no such message. It may have been deleted.")
_NOT_A_REQUEST = Skip(code="not-a-request", detail="It has no reaction, and is no mention or follow-up.")
_CANCELLED = TraceStep(
    "skipped", "slack", "Someone stopped it in the thread.", TraceOutcome.SKIPPED, "cancelled"
)
_NO_ISSUE = TraceStep("skipped", "slack", NO_ISSUE.detail, TraceOutcome.NEEDS_AN_ISSUE, NO_ISSUE.code)
_ANSWER = ("The thread has the answer.", TraceOutcome.ANSWERED)
_INTERIM = ("The app wrote in the thread.", TraceOutcome.UNKNOWN)
# By a part of the key.
_NOTICES = {
    "failed": ("The thread was told of a failure.", TraceOutcome.FAILED),
    "refused": ("The thread was told of a refusal.", TraceOutcome.FAILED),
    "denied": ("The thread was told that the person is over the hourly limit.", TraceOutcome.SKIPPED),
    "held": ("The thread was told that the answer waits for review.", TraceOutcome.HELD),
    "no-issue": ("The thread was asked for an issue's link.", TraceOutcome.NEEDS_AN_ISSUE),
    "several-issues": ("The thread was asked which issue is meant.", TraceOutcome.NEEDS_AN_ISSUE),
    "issue-moved": ("The thread was told that its issue was moved out of reach.", TraceOutcome.SKIPPED),
    "awaits-draft": ("The thread was told that its issue is still a draft.", TraceOutcome.NEEDS_AN_ISSUE),
}


def read(story: Story, services: Services) -> None:
    location = _readable_location(story, services)
    if message := services.slack.message(story.address.channel_id, story.address.ts):
        _read_message(message, location, story, services)
        return
    story.skip = _GONE
    for request in story.candidates.values():
        request.objection = _GONE


def _readable_location(story: Story, services: Services) -> Location | Skip:
    """A skip here means that the channel takes reactions, but no mentions."""
    settings, channel_id = services.settings, story.address.channel_id
    if missing := settings.missing_allowlists():
        raise InputError(f"Set {' and '.join(missing)}, as the bridge has it.")
    denial = (conversation_denial if is_direct(channel_id) else channel_denial)(channel_id, settings)
    if denial and not may_be_a_code_channel(channel_id, settings):
        _leave_unread(story, denial)
    location = find_location(channel_id, settings, services.slack)
    if denial and isinstance(location, Skip):
        _leave_unread(story, location)
    return location


def _leave_unread(story: Story, denial: Skip) -> NoReturn:
    story.skip = denial
    raise InputError("onrecord does not read a channel that its settings leave out.")


def _read_message(message: Message, location: Location | Skip, story: Story, services: Services) -> None:
    slack, mention = services.slack, story.candidates["mention"]
    story.skip = subject_denial(message, slack) or _other_reactions(message) or _NOT_A_REQUEST
    _read_reactions(message, story, services.settings, slack)
    if isinstance(location, Skip):
        mention.objection, thread = location, slack.thread(message.channel_id, message.root_ts)
    else:
        conversation = location.conversation(location.thread_at(message.root_ts))
        _read_conversation(message, conversation, location, mention)
        thread = conversation.messages
    if not mention.objection or Addressing(message.text, slack.identity().user_id).mentions_the_app:
        asked = f"{message.user_id or 'An app'} wrote to the app."
        mention.steps.append(TraceStep("asked", "slack", asked, at=time_of(message.ts)))
    _read_replies(thread, story, slack)
    if thread and not may_have_an_issue(thread, services.settings, slack):
        for request in (story.candidates[meaning] for meaning in NEED_AN_ISSUE):
            if request.steps and not request.objection:
                request.steps.append(_NO_ISSUE)


def _other_reactions(message: Message) -> Skip | None:
    emoji = " ".join(f":{emoji_name(reaction.name)}:" for reaction in message.reactions)
    return Skip(code="other-reaction", detail=f"No meaning is set for {emoji}.") if emoji else None


def _read_reactions(message: Message, story: Story, settings: Settings, slack: SlackSource) -> None:
    for name, key in reactions_on(story.address, settings).items():
        verdict = check_ask(key, message, settings, slack)
        story.candidates[name].objection = verdict if isinstance(verdict, Skip) else None
    if is_filed_automatically(message, settings, slack.identity()):
        intake = story.candidates[Meaning.INTAKE]
        intake.objection = None
        intake.steps.append(TraceStep("asked", "settings", "The channel files every message."))
    for reaction in slack.reactions(message):
        meant = key_for(reaction.name, message.channel_id, message.ts, settings)
        if request := meant and story.request_for(str(meant)):
            asked = f"{', '.join(reaction.users) or 'Someone'} added :{emoji_name(reaction.name)}:."
            request.steps.append(TraceStep("asked", "slack", asked))


def _read_conversation(
    message: Message, conversation: Conversation, location: Location, mention: TracedRequest
) -> None:
    request = next((each for each in conversation.requests if each.message.ts == message.ts), None)
    if request:
        mention.repository = mention.repository or request.repository
        is_consumed = _turn_of(message.ts, conversation.messages, location.slack)
        if not (is_consumed or request in conversation.pending):
            mention.steps.append(_CANCELLED)
    elif message.ts not in conversation.commands:
        mention.objection = _speaker_denial(message, location) or _NOT_A_REQUEST


def _speaker_denial(message: Message, location: Location) -> Skip | None:
    if message.user_id is None:
        return None
    return speaker_denial(message.user_id, location.home_id, location.settings, location.slack)


def _read_replies(thread: Sequence[Message], story: Story, slack: SlackSource) -> None:
    """A reply's key says what it is, so its text is not read."""
    if turn := _turn_of(story.address.ts, thread, slack):
        story.candidates["mention"].keys.append(turn)
    by_ts = {message.ts: message for message in thread}
    for reply in own_messages(thread, slack.identity()).values():
        if request := story.request_for(reply.key):
            request.steps.append(_reply_step(reply, slack.permalink(by_ts[reply.ts])))


def _turn_of(ts: str, thread: Sequence[Message], slack: SlackSource) -> str | None:
    """The key of the turn that answered the message. A turn uses the key of its first message."""
    closings = filter(is_closing, own_messages(thread, slack.identity()).values())
    return next((each.key.partition(":until:")[0] for each in closings if has_consumed(each, ts)), None)


def _reply_step(reply: OwnMessage, permalink: str) -> TraceStep:
    notices = (_NOTICES[part] for part in reply.key.split(":") if part in _NOTICES)
    detail, outcome = next(notices, _INTERIM if _is_interim(reply) else _ANSWER)
    if reply.github_url:
        detail = f"{detail} It links to {reply.github_url}"
    return TraceStep("reply", "slack", detail, outcome, at=time_of(reply.ts), url=permalink)


def _is_interim(reply: OwnMessage) -> bool:
    """Of a turn's writes, only the last says that it is over. A command has one."""
    return reply.key.startswith("slack-mention:") and not (is_closing(reply) or ":answered:" in reply.key)
