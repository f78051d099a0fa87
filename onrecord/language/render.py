"""Renders Slack messages as text, with names in place of ids."""

from collections.abc import Callable, Sequence

from onrecord.audience import may_copy_text
from onrecord.core.errors import ServiceError
from onrecord.language.rendered_message import RenderedMessage
from onrecord.markup.from_slack import (
    Names,
    author_of,
    form_fields,
    mentioned_ids,
    subject_of,
    to_markdown_and_plain,
)
from onrecord.records.slack import Channel, Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


def conversation(thread: Sequence[Message], slack: SlackSource) -> list[Message]:
    """What people and other apps said."""
    identity = slack.identity()
    return [each for each in thread if not (each.is_deleted or each.is_forgotten or identity.wrote(each))]


def render_messages(
    messages: Sequence[Message], slack: SlackSource, settings: Settings, *, repository_is_private: bool
) -> list[RenderedMessage]:
    """For messages whose own channel may be copied. What they forward from elsewhere is checked here."""

    def may_quote(channel_id: str | None) -> bool:
        if channel_id is None or channel_id not in settings.slack_allowed_channel_ids:
            return False
        channel = _visible_channel(channel_id, slack)
        return channel is not None and may_copy_text(
            channel, repository_is_private=repository_is_private, settings=settings
        )

    names = names_for(messages, slack)
    return [_render(message, names, slack, may_quote).without(settings.secrets) for message in messages]


def names_for(messages: Sequence[Message], slack: SlackSource) -> Names:
    user_ids, channel_ids = {message.user_id for message in messages if message.user_id}, set[str]()
    has_groups = False
    for ids in map(mentioned_ids, messages):
        user_ids |= ids.users
        channel_ids |= ids.channels
        has_groups |= bool(ids.groups)
    channels = (_visible_channel(each, slack) for each in channel_ids)
    return Names(
        users={user.id: user.name for user in map(slack.user, sorted(user_ids)) if user and user.name},
        channels={channel.id: channel.public_name for channel in channels if channel and channel.public_name},
        groups=dict(slack.group_names()) if has_groups else {},
    )


def _visible_channel(channel_id: str, slack: SlackSource) -> Channel | None:
    try:
        return slack.channel(channel_id)
    except ServiceError as error:
        if error.code not in ("channel_not_found", "missing_scope", "method_not_supported_for_channel_type"):
            raise
        return None


def _render(
    message: Message, names: Names, slack: SlackSource, may_quote: Callable[[str | None], bool]
) -> RenderedMessage:
    markdown, plain = to_markdown_and_plain(message, names, may_quote=may_quote)
    return RenderedMessage(
        ts=message.ts,
        author=author_of(message, names),
        markdown=markdown,
        plain=plain,
        permalink=slack.permalink(message),
        is_bot=message.is_from_bot,
        is_notice=message.subtype == "huddle_thread",
        file_names=tuple(name for file in message.files if isinstance(name := file.get("name"), str)),
        fields=form_fields(message, names),
        subject=subject_of(message, names),
    )
