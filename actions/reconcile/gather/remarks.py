"""A remark is a Slack message, an issue comment or a turn in a meeting, in one shape."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from onrecord.audience import may_copy_text
from onrecord.keys.triggers import digest
from onrecord.records.github import Repository
from onrecord.records.slack import Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

Source = Literal["slack", "comment", "transcript"]

_SOON_AFTER = 60


def short_id(address: str) -> str:
    return digest(address)[:10]


@dataclass(slots=True, eq=False)
class Remark:
    # The same from one run to the next.
    address: str
    # A Slack id, a login or a speaker's name.
    author: str | None
    text: str = field(repr=False)
    at: datetime
    # In the window, or carried over. The rest is only context.
    is_current: bool
    is_bot: bool = False
    is_marked_done: bool = False
    # Slack's have a message, and the others an address on GitHub.
    message: Message | None = field(default=None, repr=False)
    url: str = ""

    @property
    def id(self) -> str:
        return short_id(self.address)


@dataclass(slots=True, eq=False)
class Exchange:
    source: Source
    # Oldest first.
    remarks: Sequence[Remark]
    # The issue that the comments are on.
    issue_number: int | None = None
    # What someone else had just said in the channel. Not everyone answers in a thread.
    follows: Remark | None = None

    def soon_after(self, remark: Remark) -> list[Remark]:
        """What people said next. Looking no further keeps the work linear."""
        start = bisect_right(self.remarks, remark.at, key=lambda each: each.at)
        return [each for each in self.remarks[start : start + _SOON_AFTER] if not each.is_bot]


def may_copy(remark: Remark, slack: SlackSource, repository: Repository, settings: Settings) -> bool:
    """Comments and transcripts are in the repository already."""
    return remark.message is None or may_copy_text(
        slack.channel(remark.message.channel_id), repository_is_private=repository.private, settings=settings
    )


ZoneOf = Callable[[Remark], tzinfo]


def zones_of_authors(slack: SlackSource, default: tzinfo) -> ZoneOf:
    """Finds an author's time zone, for dates such as "tomorrow"."""

    @cache
    def of_user(user_id: str) -> tzinfo:
        user = slack.user(user_id)
        try:
            return ZoneInfo(user.time_zone) if user and user.time_zone else default
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return default

    return lambda remark: (
        of_user(remark.message.user_id) if remark.message and remark.message.user_id else default
    )
