"""The threads of whole channels that have had activity since some time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from actions.gather.said import conversation
from onrecord.errors import ServiceError
from onrecord.messages import Message, time_of
from onrecord.slack.source import SlackSource
from safe_outputs.report import Outcome

# Slack lists a channel by when its roots were sent, so news under an older one must be looked for.
OLDER_ROOTS = timedelta(days=30)

Thread = Sequence[Message]


@dataclass(frozen=True)
class Activity:
    """What one channel held. If it could not be read to the end, there is an error and no thread."""

    channel_id: str
    # Newest first. Each is whole and oldest first, without the app's own messages and deleted ones.
    threads: Sequence[Thread] = ()
    error: ServiceError | None = None

    @property
    def failure(self) -> Outcome | None:
        """For the run's report."""
        if self.error is None:
            return None
        return Outcome("failed", code=self.error.code, detail=f"{self.channel_id}: {self.error}")


def read_channels(
    slack: SlackSource, channel_ids: Iterable[str], since: datetime, *, older_roots: timedelta = OLDER_ROOTS
) -> Iterator[Activity]:
    """A channel that cannot be read holds up no other. Pass only allowlisted ones."""
    slack.identity()  # A bad token is no one channel's fault.
    for channel_id in dict.fromkeys(channel_ids):
        try:
            whole = active_threads(slack, channel_id, since, older_roots=older_roots)
            spoken = (conversation(thread, slack) for thread in whole)
            threads = [thread for thread in spoken if thread and time_of(thread[-1].ts) >= since]
        except ServiceError as error:
            yield Activity(channel_id, error=error)
        else:
            yield Activity(channel_id, threads)


def active_threads(
    slack: SlackSource,
    channel_id: str,
    since: datetime,
    *,
    older_roots: timedelta = OLDER_ROOTS,
    also: Callable[[Message], bool] = lambda _: False,
) -> Iterator[Thread]:
    """Just as Slack has them. `also` picks quiet threads by the message that the channel shows."""
    seen: set[str] = set()
    for shown in slack.history(channel_id, since - older_roots):
        root_ts = shown.root_ts
        if root_ts not in seen and (time_of(shown.latest_reply or shown.ts) >= since or also(shown)):
            seen.add(root_ts)
            is_alone = root_ts == shown.ts and not shown.reply_count
            yield [shown] if is_alone else slack.thread(channel_id, root_ts)
