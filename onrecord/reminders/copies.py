"""A reminder's scheduled and sent messages. They supply its text once the original has expired."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from onrecord.core.errors import tolerating
from onrecord.core.times import EVER
from onrecord.reminders.ledger import Entry
from onrecord.slack.queue import Tag, queued_reminders, tag_in
from onrecord.slack.reader import SlackReader


@dataclass(frozen=True)
class Copy:
    tag: Tag
    text: str = field(repr=False)


class Copies:
    """Reads lazily, and caches what it reads."""

    def __init__(self, slack: SlackReader) -> None:
        self._slack = slack
        self.shows_anything_before = cache(slack.shows_anything_before)
        self._queued = cache(self._read_queued)
        self._sent = cache(self._read_sent)

    def of(self, entry: Entry) -> Iterator[Copy]:
        """The latest first."""
        yield from (copy for copy in self._queued() if copy.tag.id == entry.id)
        yield from (copy for copy in self._sent(entry.recipient) if copy.tag.id == entry.id)

    def _read_queued(self) -> list[Copy]:
        queue = sorted(queued_reminders(self._slack), key=lambda each: each.at, reverse=True)
        return [Copy(each.tag, each.text) for each in queue]

    def _read_sent(self, user_id: str) -> list[Copy]:
        slack = self._slack
        with tolerating("user_not_found", "user_disabled", "cannot_dm_bot"):
            channel_id = slack.direct_channel(user_id)
            # What was queued has no metadata. What an agent sends does, and could end in any link.
            ours = (each for each in slack.history(channel_id, EVER) if slack.identity().wrote(each))
            return [Copy(tag, each.text) for each in ours if not each.metadata and (tag := tag_in(each.text))]
        return []
