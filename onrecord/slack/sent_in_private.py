"""Lists the private messages that the app has sent, as Slack still has them. No text leaves this module."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from onrecord.core.errors import InputError, tolerating
from onrecord.core.times import EVER
from onrecord.records.slack import SLACK_ID, Message, time_of, ts_order
from onrecord.slack.queue import tag_in
from onrecord.slack.reader import SlackReader

# The gate writes this first line, and text that it is given can hold no mention.
_FROM = re.compile(rf"(?:Message|Reminder) from ((?:<@{SLACK_ID}>(?:, )?)+):")


@dataclass(frozen=True)
class SentMessage:
    at: datetime
    to: str
    kind: str
    asked_by: list[str]
    # Only the recipient can open it.
    link: str


def sent_in_private(slack: SlackReader, since: datetime, to: str | None) -> list[SentMessage]:
    """Newest first. A conversation that cannot be read is an error, since a partial list would mislead."""
    sent = [
        (message, user_id or channel_id)
        for channel_id, user_id in _conversations(slack, to).items()
        for message in _messages(slack, channel_id, since)
        if slack.identity().wrote(message) and time_of(message.ts) >= since
    ]
    sent.sort(key=lambda each: ts_order(each[0].ts), reverse=True)
    return [_described(message, recipient, slack) for message, recipient in sent]


def _conversations(slack: SlackReader, to: str | None) -> Mapping[str, str | None]:
    if to:
        if slack.user(to) is None:
            raise InputError("Slack has nobody with that id. Copy the member id from their profile.")
        return {slack.direct_channel(to): to}
    with tolerating("missing_scope"):
        return slack.direct_channels(with_closed_accounts=True)
    raise InputError("To list everyone's, give the Slack app the scope im:read. Or name a person with --to.")


def _messages(slack: SlackReader, channel_id: str, since: datetime) -> Iterator[Message]:
    """All of its history is read, since an old thread can have a new reply."""
    for message in slack.history(channel_id, EVER):
        if message.root_ts != message.ts:  # Its thread has it too.
            continue
        is_active = message.latest_reply and time_of(message.latest_reply) >= since
        yield from slack.thread(channel_id, message.ts) if is_active else [message]


def _described(message: Message, to: str, slack: SlackReader) -> SentMessage:
    head = _FROM.match(message.text)
    if message.root_ts != message.ts:
        kind, head = "reply", None
    elif tag_in(message.text):
        kind = "reminder"
    else:
        kind = "message" if head else "notice"
    asked_by = re.findall(SLACK_ID, head[1]) if head else []
    return SentMessage(time_of(message.ts), to, kind, asked_by, slack.permalink(message))
