"""The commitment reconciler."""

from onrecord.settings.values import SettingsGroup


class ReconcileSettings(SettingsGroup):
    pass
