"""Which threads of a channel go into a fixture."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from onrecord.markup.from_slack.message import linked_urls, mentioned_ids, to_plain
from onrecord.markup.from_slack.names import Names
from onrecord.messages import Message, time_of
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

# Slack lists a channel by when its roots were sent, so news under an older one must be looked for.
OLDER_ROOTS = timedelta(days=30)

_ISSUE_NUMBER = re.compile(r"(?<![\w&/])#[1-9][0-9]{0,6}\b|\b(?:issue|ticket) [0-9]{1,7}\b", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    slack: SlackSource
    settings: Settings
    since: datetime
    everything: bool

    def threads(self, channel_id: str, captured: Collection[str]) -> Iterator[Sequence[Message]]:
        """`captured` holds the roots that the fixture has already, which are brought up to date."""
        seen: set[str] = set()
        for shown in self.slack.history(channel_id, self.since - OLDER_ROOTS):
            root_ts, is_known = shown.root_ts, shown.root_ts in captured
            if root_ts in seen or not (is_known or self._may_be_news(shown)):
                continue
            seen.add(root_ts)
            is_alone = root_ts == shown.ts and not shown.reply_count
            thread = [shown] if is_alone else self.slack.thread(channel_id, root_ts)
            if is_known or self.everything or any(map(self.reasons, thread)):
                yield thread

    def reasons(self, message: Message) -> list[str]:
        """Generous: the jobs that read the fixture decide what is a real reference."""
        issue_url = rf"{re.escape(self.settings.github_server_url)}/[^/]+/[^/]+/issues/[0-9]"
        found = {
            "reaction": self.has_our_reaction(message),
            "mention": self.slack.identity().user_id in mentioned_ids(message).users,
            "issue_url": any(re.match(issue_url, url, re.IGNORECASE) for url in linked_urls(message)),
            "issue_number": _ISSUE_NUMBER.search(to_plain(message, Names(), may_quote=lambda _: False)),
        }
        return [reason for reason, holds in found.items() if holds]

    def has_our_reaction(self, message: Message) -> bool:
        on = self.settings.reactions_in(message.channel_id)
        return any(self.settings.meaning_of(reaction.name) in on for reaction in message.reactions)

    def _may_be_news(self, shown: Message) -> bool:
        # Slack does not say when a reaction was added.
        return time_of(shown.latest_reply or shown.ts) >= self.since or self.has_our_reaction(shown)
