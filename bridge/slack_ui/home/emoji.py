"""Lists what each emoji does."""

from bridge.slack_ui.home.viewer import Viewer
from safe_outputs.templates.conversations import EmojiMeaning
from safe_outputs.templates.home import ChannelEmoji, HomeEmoji


def emoji_part(viewer: Viewer) -> HomeEmoji:
    settings = viewer.settings
    usual = EmojiMeaning.all_in("", settings)  # The emoji of a channel with no settings of its own.
    by_channel = {each: EmojiMeaning.all_in(each, settings) for each in settings.slack_allowed_channel_ids}
    differing = {each: emoji for each, emoji in by_channel.items() if set(emoji) != set(usual)}
    return HomeEmoji(
        reactions=usual if len(differing) < len(by_channel) else [],
        channels=[
            ChannelEmoji(name=viewer.slack.channel(each).name or each, reactions=emoji)
            for each, emoji in differing.items()
            if viewer.sees(each)
        ],
        takes_mentions=settings.mentions,
    )
