"""What became of one author's messages in a channel, in earlier runs and in this one."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Literal

from actions.reactions.continuation import said_next
from actions.reactions.every_message.alerts import Alert, alert_in
from actions.reactions.every_message.joins import Join
from actions.shared.thread_record import cited_on
from actions.shared.ties import ties_on
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey
from onrecord.reactions.every_message import intake_key
from onrecord.records.github import Issue
from onrecord.records.slack import CONTINUED_WITHIN, SLACKBOT, Message, time_of, ts_order
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names

Fate = Literal["filed", "joined", "left-out"]
HOUR = timedelta(hours=1)
# Threads tied to one alert's issue. Each is told when it closes, and an alert may repeat for weeks.
_MOST_THREADS = 10


class FilingHistory:
    def __init__(
        self, messages: Sequence[Message], settings: Settings, slack: SlackSource, github: GitHubSource
    ) -> None:
        # Oldest first, from an hour before the first that may need filing.
        self.messages = messages
        self.settings = settings
        self.slack = slack
        self.github = github
        # By ts, for this run only: each message's fate, its new issue, and those copied into another's issue.
        self.fates: dict[str, Fate] = {}
        self.made: dict[str, Join] = {}
        self.copied: set[str] = set()

    @cached_property
    def alerts(self) -> dict[str, Alert]:
        return {each.ts: alert for each in self.messages if (alert := alert_in(each))}

    def fate_of(self, message: Message) -> Fate | None:
        if message.ts in self.fates:
            return self.fates[message.ts]
        log = self.github.write_log()
        issue, comment, draft, _ = names.records_of(intake_key(message))
        if issue in log or draft in log or message.ts in self._listed:
            return "filed"
        if comment in log:
            return "joined"
        return "left-out" if names.left_out(message.channel_id, message.ts) in log else None

    def before(self, message: Message, within: timedelta = HOUR) -> list[Message]:
        since, until = float(message.ts) - within.total_seconds(), float(message.ts)
        return [each for each in self.messages if since < float(each.ts) < until]

    def copies_of(self, message: Message) -> list[Message]:
        """The other messages with the same alert."""
        alert = self.alerts.get(message.ts)
        same = {ts for ts, each in self.alerts.items() if alert and each.fingerprint == alert.fingerprint}
        return [each for each in self.messages if each.ts in same and each.ts != message.ts]

    def join_for(self, message: Message) -> Join | None:
        if alert := self.alerts.get(message.ts):
            logged = self.github.write_log().numbers(names.alert(alert.fingerprint))[-1:]
            join = self._open_issue(self.copies_of(message), logged)
            if join is None or alert.is_over:
                return join and join._replace(ts=message.ts, reason="over")
            has_room = isinstance(join.to, str) or len(ties_on(join.to, self.github)) < _MOST_THREADS
            return join._replace(ts=message.ts, reason="again", is_tied=has_room)
        first = self.start_of(message)
        if not (join := self._open_issue([first] if first else [])):
            return None
        is_cited = isinstance(join.to, Issue) and cited_on(join.to, self.github)(message)
        return join._replace(
            ts=message.ts, reason="copied" if is_cited or message.ts in self.copied else "rest"
        )

    def start_of(self, message: Message) -> Message | None:
        """The filed message that this one continues, if its author reported in several messages."""
        if message.is_from_bot or message.user_id == SLACKBOT:
            return None
        for first in reversed(self.before(message, CONTINUED_WITHIN)):
            if self.fate_of(first) == "filed":
                rest = said_next(first, self.slack, self.settings, but_for=message.ts)
                return first if any(each.ts == message.ts for each in rest) else None
        return None

    def _open_issue(self, messages: Sequence[Message], logged: Sequence[int] = ()) -> Join | None:
        """The newest issue that was filed from any of the messages, if it is open."""
        if made := [self.made[each.ts] for each in messages if each.ts in self.made]:
            return made[-1]
        numbers = [*logged, *(number for each in messages for number in self._numbers(each))]
        issue = self.github.issue(max(numbers)) if numbers else None
        marker = issue and trusted_marker(issue, self.github)
        is_draft = bool(marker and marker.key.endswith(DRAFT_SUFFIX))
        if (
            marker
            and is_draft
            and (sent := self.github.write_log().numbers(marker.key[: -len(DRAFT_SUFFIX)]))
        ):
            issue, is_draft = self.github.issue(sent[-1]), False
        thread = marker.thread if marker else None
        return Join("", "again", issue, is_draft, thread) if issue and issue.is_open else None

    def _numbers(self, message: Message) -> Iterator[int]:
        issue, _, draft, _ = names.records_of(intake_key(message))
        yield from (number for name in (issue, draft) for number in self.github.write_log().numbers(name))
        yield from self._listed.get(message.ts, ())

    @cached_property
    def _listed(self) -> dict[str, list[int]]:
        """Issue numbers by ts, from GitHub's listing. A killed run may have left no write log entry."""
        first, listed = min(self.messages, key=lambda each: ts_order(each.ts)), dict[str, list[int]]()
        for issue in self.github.own_issues(time_of(first.ts)):
            marker = trusted_marker(issue, self.github)
            key = ReactionKey.parse(marker.key) if marker and ":create_issue:" in marker.key else None
            if key and (key.meaning, key.channel_id) == (intake_key(first).meaning, first.channel_id):
                listed.setdefault(key.ts, []).append(issue.number)
        return listed
