"""The settings that the bridge needs."""

from onrecord.errors import InputError
from onrecord.settings import Settings


def check_settings(settings: Settings) -> None:
    missing = settings.missing_allowlists()
    if not (settings.slack_signing_secret or settings.slack_app_token):
        missing.insert(0, "SLACK_SIGNING_SECRET (on the Slack app's Basic Information page)")
    channels = settings.slack_allowed_channel_ids
    each_has_its_own = channels and all(settings.channel(each).repository for each in channels)
    if not (settings.github_repository or each_has_its_own):
        missing.append("GITHUB_REPOSITORY (where the workflow is, such as acme/app)")
    if missing:
        listed = "".join(f"\n  {name}" for name in missing)
        raise InputError(f"The bridge cannot start. Set these in the environment or in .env:{listed}")


def missing_credentials(settings: Settings) -> list[str]:
    """Without these the bridge still starts: Slack checks its address before the app has a token."""
    present = {"SLACK_BOT_TOKEN": settings.slack_bot_token, "GITHUB_TOKEN": settings.has_github_credentials}
    return [name for name, value in present.items() if not value]
