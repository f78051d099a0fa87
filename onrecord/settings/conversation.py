"""Mentions, follow-ups and direct messages."""

from onrecord.settings.values import SettingsGroup


class ConversationSettings(SettingsGroup):
    pass
