"""The jobs that read whole channels."""

from onrecord.settings.values import SettingsGroup


class ContextSettings(SettingsGroup):
    pass
