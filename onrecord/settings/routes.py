"""The bridge's other ways in and out, and the sweep."""

from onrecord.settings.values import SettingsGroup


class RouteSettings(SettingsGroup):
    pass
