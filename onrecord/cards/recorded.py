"""Requests, as recorded in Slack's queue of scheduled messages. Slack cannot be asked about a click later.

Only the app can write that queue or list it, and nobody is notified. The bridge schedules each request,
sealed, for months ahead. The job withdraws it once it is dealt with, so those that remain are outstanding.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pydantic import ValidationError

from onrecord.cards.requests import REQUEST, Request
from onrecord.core.errors import InputError, describe_problems
from onrecord.core.lazy_regex import lazy_regex
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread, digest
from onrecord.records.slack import SLACK_ID, TIMESTAMP, Scheduled, time_of, ts_order
from onrecord.sealing import seal_text, unseal_text
from onrecord.settings import Settings

# Slack caps a message's text, so a long description takes more than one message.
_PART = 3000
# Slack reaches 120 days ahead, and takes only 30 messages for any five minutes of one channel.
_AHEAD, _SPREAD_SECONDS = timedelta(days=100), 14 * 86_400
# What the thread would read, if no job ran in all that time.
_IF_POSTED = "I could not finish a request here."
_RECORD = lazy_regex(
    rf"{_IF_POSTED} `(?P<name>\w+) (?P<user_id>{SLACK_ID}) (?P<thread_ts>{TIMESTAMP})"
    r" (?P<nth>[0-9]+)/(?P<count>[0-9]+) (?P<part>[\w=-]+)`"
)
UNREADABLE = Skip(code="text-lost", detail="My Slack token has changed since you asked. Please ask again.")


class RecordedRequest(NamedTuple):
    key: str
    user_id: str
    thread: SlackThread
    # Of its scheduled messages, in the order in which to withdraw them.
    ids: Sequence[str]
    # None where it does not open, or where a run has begun to withdraw it.
    request: Request | None
    is_whole: bool = True


def texts_for(request: Request, settings: Settings) -> list[str]:
    """In the order in which to schedule them. The last one makes it a record."""
    sealed = seal_text(request.model_dump_json(exclude_defaults=True), settings)
    parts = [sealed[at : at + _PART] for at in range(0, len(sealed), _PART)]
    head = f"{digest(sealed)} {request.user_id} {request.thread_ts}"
    return [f"{_IF_POSTED} `{head} {nth}/{len(parts)} {part}`" for nth, part in enumerate(parts, 1)]


def due_at(request: Request) -> datetime:
    return time_of(request.at) + _AHEAD + timedelta(seconds=int(digest(request.key), 16) % _SPREAD_SECONDS)


def outstanding(queue: Iterable[Scheduled], settings: Settings) -> list[RecordedRequest]:
    """Oldest first."""
    parts, found = defaultdict(list), []
    for each in queue:
        if each.request is not None:
            found.append((each.date_created, _as_in_a_fixture(each.id, each.request)))
        elif part := _RECORD.fullmatch(each.text):
            parts[each.channel_id, part["name"]].append((part, each))
    for group in parts.values():
        group.sort(key=lambda each: int(each[0]["nth"]))
        last, message = group[-1]
        if last["nth"] == last["count"]:
            found.append((message.date_created, _read(group, settings)))
    found.sort(key=lambda each: (each[0], ts_order(each[1].request.at if each[1].request else "0.0")))
    return [recorded for _, recorded in found]


def _read(group: Sequence[tuple[re.Match[str], Scheduled]], settings: Settings) -> RecordedRequest:
    last, message = group[-1]
    thread = SlackThread(channel_id=message.channel_id, ts=last["thread_ts"])
    parts = {part["nth"]: part["part"] for part, _ in group}
    request = _opened("".join(parts.values()), thread, settings)
    key, ids = request.key if request else f"slack-request:{last['name']}", [each.id for _, each in group]
    return RecordedRequest(key, last["user_id"], thread, ids, request, len(parts) == int(last["count"]))


def _opened(sealed: str, thread: SlackThread, settings: Settings) -> Request | None:
    try:
        request = REQUEST.validate_json(unseal_text(sealed, settings) or "")
    except ValidationError:
        return None
    return request if request.thread == thread else None


def _as_in_a_fixture(id: str, given: dict[str, Any]) -> RecordedRequest:
    try:
        request = REQUEST.validate_python(given)
    except ValidationError as error:
        raise InputError(f"{id} is neither a click nor a form: {describe_problems(error)}.") from None
    return RecordedRequest(request.key, request.user_id, request.thread, [id], request)
