"""Lists a whole workspace's channels, people and user groups, to find one by its name."""

from dataclasses import dataclass

from slack_sdk import WebClient

from onrecord.core.errors import tolerating
from onrecord.records.slack import User
from onrecord.slack.client import SlackClient

_PAGE = 999


@dataclass(frozen=True)
class NamedId:
    id: str
    # The first is the one to show.
    names: tuple[str, ...]
    is_private: bool = False


def list_channels(client: SlackClient) -> list[NamedId]:
    """Slack lists a private one only if the app is in it, and has groups:read."""
    with tolerating("missing_scope"):
        return _channels(client, "public_channel,private_channel")
    return _channels(client, "public_channel")


def list_people(client: SlackClient) -> list[NamedId]:
    people = []
    for raw in client.read_pages(WebClient.users_list, "members", limit=_PAGE):
        user, profile = User.from_api(raw), raw.get("profile") or {}
        if not (user.is_bot or user.is_deleted or user.is_stranger):
            names = (user.name, profile.get("display_name"), raw.get("name"))
            people.append(NamedId(user.id, tuple(filter(None, names))))
    return people


def list_groups(client: SlackClient) -> list[NamedId] | None:
    """None if the app or the plan does not allow it."""
    with tolerating("missing_scope", "plan_upgrade_required"):
        groups = client.read(WebClient.usergroups_list)["usergroups"]
        return [NamedId(raw["id"], tuple(filter(None, (raw.get("handle"), raw["name"])))) for raw in groups]
    return None


def _channels(client: SlackClient, types: str) -> list[NamedId]:
    found = client.read_pages(
        WebClient.conversations_list, "channels", types=types, exclude_archived=True, limit=_PAGE
    )
    return [NamedId(raw["id"], (raw["name"],), bool(raw.get("is_private"))) for raw in found]
