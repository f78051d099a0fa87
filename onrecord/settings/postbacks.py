"""What a thread hears about its issue, and the issue about its thread."""

from onrecord.settings.values import SettingsGroup


class PostbackSettings(SettingsGroup):
    pass
