"""The names of log entries. An issue, a comment or a discussion uses its key, and the rest use these."""

from collections.abc import Sequence

from onrecord.keys.triggers import ReactionKey, SlackThread, output_key


def records_of(key: ReactionKey, round: int = 1) -> list[str]:
    """The keys of all that a reaction can lead to on GitHub, and then of their drafts."""
    keys = [output_key(str(key), kind, round) for kind in ("create_issue", "add_comment")]
    return [*keys, *(f"{each}:draft" for each in keys)]


def posted(channel_id: str, root_ts: str | None, key: str) -> str:
    """A Slack message of ours. With its thread, since keys that hold an issue's number repeat elsewhere."""
    return f"posted {channel_id} {root_ts or ''} {key}"


def posted_in(thread: SlackThread, key: str) -> str:
    return posted(thread.channel_id, thread.root_ts, key)


def cited(channel_id: str, ts: str) -> str:
    """A message that our text on an issue links to."""
    return f"cited {channel_id} {ts}"


def filed_from(thread: SlackThread) -> str:
    return f"filed {thread.channel_id} {thread.ts}"


def answered(channel_id: str, ts: str) -> str:
    """A request that a turn has consumed."""
    return f"answered {channel_id} {ts}"


def added(key: ReactionKey) -> str:
    """One of a message's several intake emoji has added its fields, which leave no marker."""
    return f"added {key}"


def found_no_issue(key: ReactionKey, signs: Sequence[str] = ()) -> str:
    """A run found no issue in the reaction's thread, even after checking the messages in `signs`."""
    return f"no-issue {key} {' '.join(signs)}"


def reacted(key: ReactionKey, user_id: str = "") -> str:
    """A person whose reaction a run has seen. With no person, that a run has noted who they were."""
    return f"reacted {key} {user_id}"


def taken(channel_id: str, ts: str) -> str:
    """A message that `file_every_message` has dealt with, even by writing nothing."""
    return f"taken {channel_id} {ts}"


def left_out(channel_id: str, ts: str) -> str:
    """A message that was not filed because its author was over the hourly limit."""
    return f"left-out {channel_id} {ts}"


def alert(fingerprint: str) -> str:
    """Its numbers are the issues and drafts that the alert has had."""
    return f"alert {fingerprint}"
