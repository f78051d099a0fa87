"""The keys of triggers, and the workflow inputs that carry a trigger to a job."""

import hashlib
import re
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints

from onrecord.meanings import Meaning
from onrecord.records.slack import SLACK_ID, TIMESTAMP

SlackId = Annotated[str, StringConstraints(pattern=rf"^{SLACK_ID}$")]
Timestamp = Annotated[str, StringConstraints(pattern=rf"^{TIMESTAMP}$")]
# Keys stand in HTML comments, run names and logs, so they hold nothing that needs escaping.
KEY = r"[A-Za-z0-9][A-Za-z0-9_.:/-]{0,299}"
Key = Annotated[str, StringConstraints(pattern=rf"^{KEY}$")]

POSTBACK = "slack-postback"
DRAFT_SUFFIX = ":draft"
ON_TIME = ":on-time"
CONTEXT_POSITION_KEY = "slack-context:place"
EVENT_FILES = "slack-events/inbox"
SEALED = "sealed-"
_ISSUE = rf"(?:[A-Za-z0-9-]+/[A-Za-z0-9_.-]+#)?[1-9][0-9]{{0,8}}|{SEALED}[0-9a-f]{{56}}"
_REACTION_KEY = re.compile(
    rf"slack-reaction-({'|'.join(Meaning)}):({SLACK_ID}):({TIMESTAMP}):(?:form-([0-9a-f]+)-)?([\w-]+)",
    re.ASCII,
)
_ROUTE = "route-"


@dataclass(frozen=True)
class ReactionKey:
    meaning: Meaning
    channel_id: str
    ts: str
    # The name of an intake reaction's route. The intake emoji itself has none.
    route: str = ""
    # Set for an intake that came from the form, and not from an emoji.
    form: str = ""

    def __str__(self) -> str:
        # The default emoji, whatever is configured, so that choosing another creates no duplicates.
        end = _ROUTE + self.route if self.route else self.meaning.default_emoji
        if self.form:
            end = f"form-{self.form}-{end}"
        return f"slack-reaction-{self.meaning}:{self.channel_id}:{self.ts}:{end}"

    @classmethod
    def parse(cls, key: str) -> Self | None:
        """The reaction behind a trigger's key, or behind the key of one of its outputs."""
        found = _REACTION_KEY.match(key)
        if not found:
            return None
        is_routed = found[1] == Meaning.INTAKE and found[5].startswith(_ROUTE)
        route = found[5].removeprefix(_ROUTE) * is_routed
        parsed = cls(Meaning(found[1]), found[2], found[3], route, found[4] or "")
        return parsed if str(parsed) == found[0] else None


def output_key(trigger_key: str, output_type: str, ordinal: int = 1) -> str:
    return f"{trigger_key}:{output_type}:{ordinal}"


def postback_key(*parts: str | int) -> str:
    return ":".join(map(str, (POSTBACK, *parts)))


def reply_key(channel_id: str, ts: str, nth: int = 0) -> str:
    """The key of a run that a thread's reply starts, for one of the thread's issues."""
    return postback_key(channel_id, ts, nth) if nth else postback_key(channel_id, ts)


def scheduled_key(job: str) -> str:
    """The key of a run that the bridge starts at its scheduled time."""
    return f"slack-{job}{ON_TIME}"


def digest(*parts: str) -> str:
    """A short stand-in, fit for a key, for something long or free-form."""
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:16]


class SlackThread(BaseModel):
    model_config = ConfigDict(frozen=True)

    channel_id: SlackId
    ts: Timestamp

    @classmethod
    def whole_channel(cls, channel_id: str, created: int) -> Self:
        """A code channel is one conversation. Its ts is its start, in a form that no message's has."""
        return cls(channel_id=channel_id, ts=f"{created}.0")

    @property
    def is_whole_channel(self) -> bool:
        return self.ts.endswith(".0")

    @property
    def root_ts(self) -> str | None:
        """What Slack is told as `thread_ts`."""
        return None if self.is_whole_channel else self.ts


class ThreadInputs(BaseModel):
    """The channel and the root's ts, which together name a concurrency group."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    channel_id: SlackId
    thread_ts: Timestamp

    @property
    def thread(self) -> SlackThread:
        return SlackThread(channel_id=self.channel_id, ts=self.thread_ts)


class PostbackInputs(BaseModel):
    """`issue` names the concurrency group. `onrecord.hub` writes and reads it."""

    model_config = ConfigDict(defer_build=True)

    key: Key = POSTBACK
    # Written in one way only, or one issue would have two groups.
    issue: Annotated[str, BeforeValidator(str), StringConstraints(pattern=rf"^(?:{_ISSUE})$")]


class DispatchInputs(ThreadInputs):
    """What a workflow is started with: ids only. The job checks all of it against Slack."""

    key: Key
