"""Environments for the product under test."""

import os

INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")


def product_env(slack, github):
    """Settings that point the product at both fakes. Allowlists are left to the test."""
    return {
        "SLACK_API_URL": slack.api_url,
        "SLACK_BOT_TOKEN": slack.token,
        "SLACK_SIGNING_SECRET": slack.signing_secret,
        "SLACK_POSTBACK_ENABLED": "true",
        "GITHUB_API_URL": github.api_url,
        "GITHUB_GRAPHQL_URL": github.graphql_url,
        "GITHUB_SERVER_URL": github.server_url,
        "GITHUB_TOKEN": github.token,
        "GITHUB_REPOSITORY": github.repo.full_name,
        "ONRECORD_RETRY_SECONDS": "0.01",
    }


def child_env(settings):
    """A child's whole environment: the basics and these settings, less any whose value is None."""
    basics = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return basics | {name: str(value) for name, value in settings.items() if value is not None}
