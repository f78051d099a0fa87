"""Reads the live workspace."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any

from slack_sdk import WebClient

from onrecord.core.errors import tolerating
from onrecord.keys.markers import OwnMessage, own_messages
from onrecord.records.slack import (
    Channel,
    Identity,
    Message,
    MessageReaction,
    Scheduled,
    User,
    is_of_the_team,
    time_of,
    ts_order,
)
from onrecord.slack.client import SlackClient
from onrecord.slack.directory import Directory
from onrecord.slack.sealed_address import with_address_opened
from onrecord.slack.source import permalink_at

_PAGE = 200
# The most that Slack gives. Its limit counts calls, and not messages.
HISTORY_PAGE = 999
# With no `latest`, pages may run oldest first. The time now would hide a new message if our clock is slow.
_END_OF_TIME = "9999999999.000000"
# Of a channel. The members of a larger one are looked for in the list of the workspace.
_FEW_MEMBERS, _PEOPLE_PER_PAGE, _MOST_PEOPLE = 25, 1000, 3000


class _LastThread:
    """Caches the markers in the thread that a reader read last."""

    def __init__(self) -> None:
        self.start(())

    def start(self, thread: Sequence[Message]) -> None:
        """With all of a thread, oldest first."""
        self.address = (thread[0].channel_id, thread[0].ts) if thread else None
        self.latest_ts = thread[-1].ts if thread else "0.0"
        self._unsearched = thread
        self._markers: dict[str, OwnMessage] = {}

    def extended(self, news: Sequence[Message], identity: Identity) -> Mapping[str, OwnMessage]:
        self._markers |= own_messages([*self._unsearched, *news], identity)
        self._unsearched = ()
        self.latest_ts = max(self.latest_ts, *(message.ts for message in news), key=ts_order)
        return self._markers


class SlackReader:
    """Remembers who people and channels are until `forget`. Messages are always read afresh."""

    def __init__(self, client: SlackClient) -> None:
        self.client = client
        self._identity = cache(self._read_identity)
        self._channel = cache(self._read_channel)
        self._directory = Directory(client)
        self._has_outsiders = cache(self._look_for_outsiders)
        self._last_thread = _LastThread()
        self._group_members = cache(self._read_group_members)
        self._group_names = cache(self._read_group_names)
        # By channel and ts, those that may carry markers, for the write log.
        self.seen: dict[tuple[str, str], Message] = {}

    def see(self, message: Message) -> Message:
        if message.metadata:
            message = with_address_opened(message, self.client.settings)
            self.seen[message.channel_id, message.ts] = message
        return message

    def forget(self) -> None:
        """Who people are, and who is in each channel and group."""
        self._channel.cache_clear()
        self._has_outsiders.cache_clear()
        self._group_members.cache_clear()
        self._directory.forget()

    def identity(self) -> Identity:
        return self._identity()

    def channel(self, channel_id: str) -> Channel:
        return self._channel(channel_id)

    def channel_info(self, channel_id: str) -> dict[str, Any]:
        """All that Slack says of it now. `channel` remembers its first answer."""
        return dict(self.client.read(WebClient.conversations_info, channel=channel_id)["channel"])

    def channel_members(self, channel_id: str) -> Iterator[str]:
        return self.client.read_pages(
            WebClient.conversations_members, "members", channel=channel_id, limit=_PEOPLE_PER_PAGE
        )

    def user(self, user_id: str) -> User | None:
        return self._directory.user(user_id)

    def has_outsiders(self, channel_id: str) -> bool | None:
        return self._has_outsiders(channel_id)

    def group_members(self, group_id: str) -> frozenset[str]:
        return self._group_members(group_id)

    def group_names(self) -> Mapping[str, str]:
        return self._group_names()

    def message(self, channel_id: str, ts: str) -> Message | None:
        # History omits replies, and answers with a neighbour instead. Replies takes any ts, but may
        # start at the root.
        return next((message for message in self._replies(channel_id, ts) if message.ts == ts), None)

    def thread(self, channel_id: str, root_ts: str) -> Sequence[Message]:
        # Every page starts with the root again.
        by_ts = {message.ts: message for message in self._replies(channel_id, root_ts)}
        thread = sorted(by_ts.values(), key=lambda message: ts_order(message.ts))
        self._last_thread.start(thread)
        return thread

    def markers_under(self, channel_id: str, root_ts: str) -> Mapping[str, OwnMessage] | None:
        """Of the thread that was read last, for which only what is newer is fetched. Else None.

        So a run that posts many replies to a long thread does not read all of it before each.
        """
        last = self._last_thread
        if last.address != (channel_id, root_ts):
            return None
        news = list(self._replies(channel_id, root_ts, after=last.latest_ts))
        if not news or news[0].ts != root_ts or news[0].is_deleted:
            return None
        return last.extended(news, self.identity())

    def history(self, channel_id: str, since: datetime) -> Iterator[Message]:
        for raw in self.client.read_pages(
            WebClient.conversations_history,
            "messages",
            channel=channel_id,
            oldest=f"{max(0, int(since.timestamp()))}.000000",
            latest=_END_OF_TIME,
            inclusive=True,
            limit=HISTORY_PAGE,
            include_all_metadata=True,
        ):
            yield self.see(Message.from_api(channel_id, raw))

    def following(self, message: Message, within: timedelta) -> Sequence[Message]:
        pages = self.client.read_pages(
            WebClient.conversations_history,
            "messages",
            channel=message.channel_id,
            oldest=message.ts,
            latest=f"{int((time_of(message.ts) + within).timestamp())}.000000",
            limit=HISTORY_PAGE,
        )
        return [Message.from_api(message.channel_id, raw) for raw in pages][::-1]

    def direct_channel(self, user_id: str) -> str:
        return str(self.client.read(WebClient.conversations_open, users=user_id)["channel"]["id"])

    def direct_channels(self, *, with_closed_accounts: bool = False) -> Mapping[str, str | None]:
        pages = self.client.read_pages(
            WebClient.users_conversations, "channels", types="im", limit=HISTORY_PAGE
        )
        return {
            raw["id"]: raw.get("user")
            for raw in pages
            if with_closed_accounts or not raw.get("is_user_deleted")
        }

    def scheduled(self, channel_id: str | None = None) -> Iterator[Scheduled]:
        pages = self.client.read_pages(
            WebClient.chat_scheduledMessages_list, "scheduled_messages", channel=channel_id, limit=100
        )
        return (Scheduled.model_validate({**raw, "id": str(raw["id"]), "request": None}) for raw in pages)

    def shows_anything_before(self, channel_id: str, ts: str) -> bool:
        """If not, a message that is missing there may have expired, and need not have been deleted.

        The free plan hides all that is over 90 days old, and a retention policy removes the oldest too.
        """
        older = self.client.read_pages(
            WebClient.conversations_history, "messages", channel=channel_id, latest=ts, limit=10
        )
        return any(not Message.from_api(channel_id, raw).is_deleted for raw in older)

    def reactions(self, message: Message) -> Sequence[MessageReaction]:
        if all(len(reaction.users) >= reaction.count for reaction in message.reactions):
            return message.reactions
        full = self.client.read(
            WebClient.reactions_get, channel=message.channel_id, timestamp=message.ts, full=True
        )
        return [MessageReaction.model_validate(raw) for raw in full["message"].get("reactions", ())]

    def permalink(self, message: Message) -> str:
        # The same link that chat.getPermalink gives, without a call for each message.
        return permalink_at(self.identity().url, message)

    def _replies(self, channel_id: str, ts: str, after: str | None = None) -> Iterator[Message]:
        with tolerating("thread_not_found", "message_not_found"):
            for raw in self.client.read_pages(
                WebClient.conversations_replies,
                "messages",
                channel=channel_id,
                ts=ts,
                oldest=after,
                limit=_PAGE,
                include_all_metadata=True,
            ):
                yield self.see(Message.from_api(channel_id, raw))

    def _read_identity(self) -> Identity:
        return Identity.model_validate(self.client.read(WebClient.auth_test))

    def _read_channel(self, channel_id: str) -> Channel:
        return Channel.from_api(self.channel_info(channel_id))

    def _look_for_outsiders(self, channel_id: str) -> bool | None:
        members = set(islice(self.channel_members(channel_id), _MOST_PEOPLE))
        is_whole = len(members) < _MOST_PEOPLE
        listed = self._directory.listed(_MOST_PEOPLE) if len(members) > _FEW_MEMBERS else {}
        unlisted = members - listed.keys()
        if any(self._is_outsider(listed[each]) for each in members - unlisted):
            return True
        if len(unlisted) > _FEW_MEMBERS:
            return None
        if any(self._is_outsider(self.user(each)) for each in sorted(unlisted)):
            return True
        return False if is_whole else None

    def _is_outsider(self, member: User | None) -> bool:
        return not (member and member.is_deleted) and not is_of_the_team(member, self.identity())

    def _read_group_members(self, group_id: str) -> frozenset[str]:
        return frozenset(self.client.read(WebClient.usergroups_users_list, usergroup=group_id)["users"])

    def _read_group_names(self) -> Mapping[str, str]:
        # Only teams with a group allowlist need this scope, and a name is not worth failing for.
        with tolerating("missing_scope", "plan_upgrade_required"):
            groups = self.client.read(WebClient.usergroups_list)["usergroups"]
            return {group["id"]: group.get("handle") or group["name"] for group in groups}
        return {}
