"""Decides whether a reaction has been handled, from what Slack and GitHub show."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from onrecord.core.errors import NOT_GRANTED, ServiceError
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import OwnMessage, own_messages
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey, SlackThread
from onrecord.reactions.needs_issue import NEED_AN_ISSUE, signs_of_an_issue
from onrecord.reactions.requests import was_answered_before_a_rename
from onrecord.records import labels
from onrecord.records.slack import Identity, ts_order
from onrecord.records.write_log import WriteLog
from onrecord.settings import Settings
from onrecord.slack.activity import Thread
from onrecord.slack.source import SlackSource
from onrecord.write_log import names
from onrecord.write_log.answered import logged_replies

# After these notices, a reply may have settled which issue is meant.
_ASKS_FOR_A_REPLY = (":no-issue:", ":several-issues:", ":awaits-draft:")
# After these, the work is still to be done once someone has cured the cause.
_TROUBLE = (":failed:", ":refused:")
_VERDICT = f"{DRAFT_SUFFIX}:decided:"


def latest_news(thread: Thread, identity: Identity) -> str:
    """The ts of the last message that may settle an open reaction: a person's, or a draft's verdict."""
    verdicts = [each.ts for each in own_messages(thread, identity).values() if _VERDICT in each.key]
    return max(
        [*verdicts, *(each.ts for each in thread if not identity.wrote(each))], key=ts_order, default="0.0"
    )


@dataclass(frozen=True)
class MissedEvents:
    """GitHub is searched back to `since`."""

    settings: Settings
    slack: SlackSource
    github: GitHubSource
    since: datetime
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def log(self) -> WriteLog:
        with _if_reachable():
            return self.github.write_log()
        return WriteLog()

    def is_left_open(self, key: ReactionKey, thread: Thread) -> bool:
        """Whether the reaction waits for a reply that names an issue.

        Some wait with no notice, as all do where we cannot post.
        """
        if key.meaning in NEED_AN_ISSUE or not self.settings.posts_in(key.channel_id):
            return True
        notices = (reply.key for reply in self.replies_to(key, thread))
        return any(part in notice for notice in notices for part in _ASKS_FOR_A_REPLY)

    def replies_to(self, key: ReactionKey, thread: Thread) -> Iterator[OwnMessage]:
        """The replies in the thread, then the deleted ones, which cost one call for a whole scan."""
        ours = own_messages(thread, self.slack.identity())
        yield from (reply for reply in ours.values() if ReactionKey.parse(reply.key) == key)
        logged = logged_replies(key, thread, self.log)
        yield from (reply for reply in logged.values() if reply.key not in ours)

    def is_handled(self, key: ReactionKey, thread: Thread) -> bool:
        """Whether the reaction has a marker, or had one according to the write log."""
        if key.meaning in NEED_AN_ISSUE and self._has_no_issue(key, thread):
            return True
        identity = self.slack.identity()
        if was_answered_before_a_rename(key, own_messages(thread, identity).values(), self.settings):
            return True
        last_spoken = ts_order(latest_news(thread, identity))
        for reply in self.replies_to(key, thread):
            unsettled = (*_TROUBLE, *_ASKS_FOR_A_REPLY) if ts_order(reply.ts) < last_spoken else _TROUBLE
            if not any(part in reply.key for part in unsettled):
                return True
        with _if_reachable():
            return self._is_on_github(key)
        return False

    def _is_on_github(self, key: ReactionKey) -> bool:
        owes_reply = self.settings.posts_in(key.channel_id)
        logged = [name for name in names.records_of(key) if name in self.github.write_log()]
        if not owes_reply and (logged or names.added(key) in self.github.write_log()):
            return True
        for issue in self.github.own_issues(self.since):
            marker = trusted_marker(issue, self.github)
            if marker and ReactionKey.parse(marker.key) == key:
                return (
                    not owes_reply or issue.has_label(labels.POSTBACK_SENT) or issue.has_label(labels.DRAFT)
                )
        if logged:  # No reply is owed for what was deleted.
            return key not in self._commented
        return not owes_reply and key in self._commented

    def _has_no_issue(self, key: ReactionKey, thread: Thread) -> bool:
        log, signs = self.log, signs_of_an_issue(thread, self.settings, self.slack)
        # The log remembers an issue whose emoji and reply were both removed.
        was_filed = names.filed_from(SlackThread(channel_id=key.channel_id, ts=thread[0].root_ts)) in log
        return not (signs or was_filed) or names.found_no_issue(key, signs) in log

    @cached_property
    def _commented(self) -> set[ReactionKey | None]:
        markers = (trusted_marker(comment, self.github) for comment in self.github.comments_since(self.since))
        return {ReactionKey.parse(marker.key) for marker in markers if marker}


@contextmanager
def _if_reachable() -> Iterator[None]:
    """Where the App has no access, the request's run says so, and the scan goes on with the channel."""
    try:
        yield
    except ServiceError as error:
        if error.code not in NOT_GRANTED:
            raise
