"""The idempotency keys of a conversation. A turn uses the key of its first message."""

import re
from collections.abc import Mapping, Sequence

from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import DispatchInputs
from onrecord.records.slack import SLACK_ID, TIMESTAMP, ts_order
from onrecord.settings.values import RepositoryName

_MENTION = re.compile(rf"slack-mention:({SLACK_ID}):({TIMESTAMP})")
_CLOSING = re.compile(rf"{_MENTION.pattern}:until:({TIMESTAMP}):")
# Metadata has a size limit. Past this, the range in the key has to do.
_MOST_LISTED = 50
# What follows the turn's key in that of a task's issue.
TASK_ISSUE = ":task:create_issue:1"


class MentionInputs(DispatchInputs):
    # Where a request goes that names no repository. Another repository's run cannot know that by itself.
    channel_repository: RepositoryName | None = None


def mention_key(channel_id: str, ts: str) -> str:
    return f"slack-mention:{channel_id}:{ts}"


def message_of(key: str) -> tuple[str, str] | None:
    """The channel and the ts in a turn's key."""
    found = _MENTION.fullmatch(key)
    return (found[1], found[2]) if found else None


def closing_key(channel_id: str, consumed: Sequence[str]) -> str:
    """What the key of a turn's last write starts with."""
    return f"{mention_key(channel_id, consumed[0])}:until:{consumed[-1]}"


def closing_notes(consumed: Sequence[str]) -> dict[str, str]:
    return {"consumed": ",".join(consumed)} if len(consumed) <= _MOST_LISTED else {}


def is_closing(marked: OwnMessage) -> bool:
    return bool(_CLOSING.match(marked.key))


def consumed_by(key: str, notes: Mapping[str, object]) -> set[tuple[str, str]]:
    """The channel and ts of each message that a turn's last write names. Its key has the first and last."""
    if (found := _CLOSING.match(key)) is None:
        return set()
    listed = str(notes.get("consumed") or "").split(",")
    return {(found[1], ts) for ts in (found[2], found[3], *listed) if ts}


def has_consumed(marked: OwnMessage, ts: str) -> bool:
    """A draft, or a message sent from one, shows this only by its key."""
    if listed := marked.notes.get("consumed"):
        return ts in str(listed).split(",")
    found = _CLOSING.match(marked.key)
    return found is not None and ts_order(found[2]) <= ts_order(ts) <= ts_order(found[3])
