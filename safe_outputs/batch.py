"""A batch: outputs that pass or fail the gate together, and who asked for them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from onrecord.keys.triggers import SlackThread
from onrecord.records.slack import time_of
from onrecord.settings import Settings

if TYPE_CHECKING:
    from safe_outputs.outputs.base import Output

# GitHub allows a rerun for 30 days.
_RERUN_WINDOW = timedelta(days=31)


@dataclass(frozen=True)
class Step:
    """An output with instructions that only our own code can give."""

    item: Output
    # Only if the step before it is written, or was already.
    follows: bool = False
    # Make a draft of it, for this reason.
    hold: str | None = None
    # Instead of the batch's key, the type and the ordinal, which suit only what our rules put in order.
    key: str | None = None
    # Only if no step before it has failed.
    concludes: bool = False
    # Facts for a Slack message's metadata, which later runs trust. Ids and numbers, never text.
    notes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    key: str
    # An agent's items come as parsed JSON, and the gate types them.
    items: Sequence[Step | Output | Any] = field(repr=False)
    # Made by onrecord's rules from settings and checked context. Anything else is held to an agent's limits.
    by_rules: bool = False
    # Someone with write access has approved it, so it needs no further review.
    reviewed: bool = False
    # A person typed the title into a form that said who would read it.
    title_is_meant: bool = False
    # A notice, which must get out even if the trouble is with GitHub.
    tells_of_trouble: bool = False
    # It is written even if a person has deleted it before.
    ignores_the_log: bool = False
    # The trigger's thread: where `slack_reply` goes, and where a refusal is told.
    thread: SlackThread | None = None
    # Channels, other than its thread's, whose words or images it holds.
    copies_from: tuple[str, ...] = ()
    # By default the one that the thread's channel files into, else GITHUB_REPOSITORY.
    repository: str | None = None
    # The issue that started the run, for items that name none.
    triggering_number: int | None = None
    # The issue on which a comment asked for it. A refusal is told there, and not in the thread.
    commanded_on: int | None = None
    # No earlier run can have written these outputs before this time. By default the thread's start.
    since: datetime | None = None
    # Who asked, as Slack says.
    requesters: tuple[str, ...] = ()
    # A conversation's own channel, which our code has checked, though no allowlist names it.
    admitted: str | None = None
    # The agent that wrote its free text had read its thread, and nothing of the team's.
    from_the_thread_alone: bool = False
    # The repositories that this agent was given. Its readers may have changed since.
    draws_on: tuple[str, ...] = ()
    # Beside those in ONRECORD_ALLOWED_LINK_HOSTS.
    link_hosts: tuple[str, ...] = ()

    @property
    def is_a_turn(self) -> bool:
        """Whether the batch is a conversation's turn, in which an agent talks about code."""
        return self.admitted is not None

    def repositories(self, settings: Settings) -> list[str]:
        """The repositories that the batch may write to or cite."""
        return [*filter(None, [self.repository]), *settings.repositories]

    @property
    def look_back_to(self) -> datetime:
        if self.since:
            return self.since
        return time_of(self.thread.ts) if self.thread else datetime.now(UTC) - _RERUN_WINDOW
