"""Signing in to GitHub."""

from github import Auth

from onrecord.errors import InputError
from onrecord.settings import Settings


def credentials_for(settings: Settings, repository: str | None) -> Auth.Auth:
    if settings.github_token is None:
        raise InputError("GITHUB_TOKEN is not set. Set it to a token for the repository.")
    return Auth.Token(settings.github_token.get_secret_value())
