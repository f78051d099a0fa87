"""The model, its engine, its tools and its limits."""

from onrecord.settings.values import SettingsGroup


class AgentSettings(SettingsGroup):
    pass
