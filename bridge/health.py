"""The health check. It is public, so the answer holds no ids."""

import time
from dataclasses import dataclass, field
from typing import Literal

from bridge.inbox import Inbox, StoreError
from bridge.inbox.trigger import State
from bridge.required_settings import missing_credentials
from onrecord.core.logs import log
from onrecord.settings import Settings

_LATE_SECONDS = 300


@dataclass(frozen=True)
class Readiness:
    # Degraded still stores events, so a load balancer should keep sending them.
    status: Literal["ready", "degraded", "unhealthy"]
    reasons: list[str]
    # Of the triggers that are not yet delivered.
    queue_depth: int | None = None
    oldest_age_seconds: int | None = None
    triggers: dict[str, int] = field(default_factory=dict)
    # Those that catch-up is trying again.
    unread_channels: int = 0


def readiness(
    settings: Settings, inbox: Inbox, is_listening: bool, unread_channels: int, others: list[str]
) -> Readiness:
    try:
        inbox.database.check_writable()
        tallies = inbox.tallies()
    except StoreError as error:
        log.error("the inbox cannot be written", extra={"detail": str(error)})
        return Readiness("unhealthy", ["store-unwritable"])
    queued = [tallies[State.NEW], tallies[State.WAITING]]
    age = max((round(time.time() - each.oldest) for each in queued if each.oldest), default=0)
    conditions = {
        "credentials-missing": missing_credentials(settings),
        "socket-disconnected": not is_listening,
        "retrying": any(each.setbacks for each in queued),
        "queue-late": age > _LATE_SECONDS,
        "triggers-failed": tallies[State.FAILED].triggers,
        "channel-unreadable": unread_channels,
    }
    reasons = [reason for reason, applies in conditions.items() if applies] + others
    counts = {str(state): tally.triggers for state, tally in tallies.items()}
    depth = sum(each.triggers for each in queued)
    return Readiness("degraded" if reasons else "ready", reasons, depth, age, counts, unread_channels)
