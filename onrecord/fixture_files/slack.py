"""A Slack source that reads from fixture files."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache

from onrecord.fixture_files.directory import FixtureDirectory
from onrecord.fixture_files.timeline import Address
from onrecord.records.slack import (
    Channel,
    Identity,
    Message,
    MessageReaction,
    Scheduled,
    User,
    is_direct,
    is_of_the_team,
    ts_order,
)
from onrecord.slack.source import permalink_at


class FixtureSlack:
    def __init__(
        self, directory: FixtureDirectory, identity: Identity, messages: dict[Address, Message]
    ) -> None:
        self._directory = directory
        self._identity = identity
        self._messages = messages
        self._has_outsiders = cache(self._look_for_outsiders)
        self._channel, self._user = cache(directory.channel), cache(self._describe)
        self._replies: dict[Address, list[Message]] = {}
        self._in_channel: dict[str, list[Message]] = {name: [] for name in sorted(directory.channel_names)}
        self._shown: dict[str, list[Message]] = {}
        # Newest first, so that a root's replies have been counted when it comes.
        for message in sorted(messages.values(), key=lambda message: ts_order(message.ts), reverse=True):
            self._index(message)
        for listed in (*self._replies.values(), *self._in_channel.values(), *self._shown.values()):
            listed.reverse()

    def channel_ids(self) -> Sequence[str]:
        """Every channel that the files list, or that a message or an event is in."""
        return list(self._in_channel)

    def all_messages(self, channel_id: str) -> Sequence[Message]:
        """Replies too, oldest first."""
        return self._in_channel.get(channel_id, ())

    def identity(self) -> Identity:
        return self._identity

    def channel(self, channel_id: str) -> Channel:
        return self._channel(channel_id)

    def user(self, user_id: str) -> User:
        return self._user(user_id)

    def has_outsiders(self, channel_id: str) -> bool:
        """Files list no members, so this goes by who wrote there."""
        return self._has_outsiders(channel_id)

    def group_members(self, group_id: str) -> frozenset[str]:
        return self._directory.group_members.get(group_id, frozenset())

    def group_names(self) -> Mapping[str, str]:
        return self._directory.group_names

    def message(self, channel_id: str, ts: str) -> Message | None:
        return self._messages.get((channel_id, ts))

    def thread(self, channel_id: str, root_ts: str) -> Sequence[Message]:
        """Only the replies, where the root was not saved."""
        root = self.message(channel_id, root_ts)
        return [*([root] if root else []), *self._replies.get((channel_id, root_ts), ())]

    def history(self, channel_id: str, since: datetime) -> Iterable[Message]:
        """A reply whose root was not saved is shown too, as nothing else would lead to it."""
        shown = self._shown.get(channel_id, [])
        start = bisect_left(shown, int(since.timestamp()), key=lambda message: ts_order(message.ts)[0])
        return (shown[index] for index in range(len(shown) - 1, start - 1, -1))

    def following(self, message: Message, within: timedelta) -> Sequence[Message]:
        shown, (seconds, part) = self._shown.get(message.channel_id, []), ts_order(message.ts)
        start, end = (
            bisect_right(shown, place, key=lambda each: ts_order(each.ts))
            for place in ((seconds, part), (seconds + int(within.total_seconds()), part))
        )
        return shown[start:end]

    def direct_channels(self) -> Mapping[str, str | None]:
        return dict.fromkeys(filter(is_direct, self._in_channel))

    def scheduled(self, channel_id: str | None = None) -> Sequence[Scheduled]:
        return [each for each in self._directory.requests if channel_id in (None, each.channel_id)]

    def reactions(self, message: Message) -> Sequence[MessageReaction]:
        return message.reactions

    def permalink(self, message: Message) -> str:
        return message.permalink or permalink_at(self._identity.url, message)

    def _describe(self, user_id: str) -> User:
        """Someone whom the files do not describe is an ordinary member."""
        user = self._directory.users.get(user_id) or User.from_api({"id": user_id})
        name = user.name or self._directory.author_names.get(user_id)
        return user.model_copy(update={"name": name, "team_id": user.team_id or self._identity.team_id})

    def _look_for_outsiders(self, channel_id: str) -> bool:
        authors = {each.user_id for each in self.all_messages(channel_id) if each.user_id and not each.bot_id}
        return not all(is_of_the_team(self.user(author), self._identity) for author in authors)

    def _index(self, message: Message) -> None:
        channel_id = message.channel_id
        root = channel_id, message.root_ts
        is_reply = root[1] != message.ts
        if is_reply:
            self._replies.setdefault(root, []).append(message)
        elif root in self._replies:
            message = self._messages[root] = _counting(message, self._replies[root])
        self._in_channel[channel_id].append(message)
        if not is_reply or message.subtype == "thread_broadcast" or root not in self._messages:
            self._shown.setdefault(channel_id, []).append(message)


def _counting(root: Message, replies_newest_first: list[Message]) -> Message:
    """Fixtures leave out what tells a job that there is a thread to read."""
    latest = max(replies_newest_first[0].ts, root.latest_reply or root.ts, key=ts_order)
    count = max(root.reply_count, len(replies_newest_first))
    return root.model_copy(update={"thread_ts": root.ts, "reply_count": count, "latest_reply": latest})
