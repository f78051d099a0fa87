"""What every subcommand does first."""

from onrecord.logs import configure_logging
from onrecord.settings import Settings
from onrecord.settings.loading import load_settings


def start() -> Settings:
    configure_logging()
    settings = load_settings()
    configure_logging(settings.log_level)
    return settings
