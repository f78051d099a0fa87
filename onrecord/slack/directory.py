"""Looks up users. Slack describes 100 a minute one by one, and lists 20 pages of 1,000."""

from collections.abc import Mapping
from contextlib import suppress

from slack_sdk import WebClient

from onrecord.core.errors import ServiceError, tolerating
from onrecord.records.slack import User
from onrecord.slack.client import SlackClient

_PAGE = 1000
# So a job about a few people lists nobody, and one about hundreds does not ask after each.
_LOOK_UPS_FOR_A_PAGE = 10


class Directory:
    def __init__(self, client: SlackClient) -> None:
        self._client = client
        self.forget()

    def forget(self) -> None:
        self._listed: dict[str, User] = {}
        self._looked_up: dict[str, User | None] = {}
        # Of the next page. None after the last.
        self._cursor: str | None = ""

    def user(self, user_id: str) -> User | None:
        if user_id not in self._looked_up and user_id not in self._listed:
            self._looked_up[user_id] = self._look_up(user_id)
            if len(self._looked_up) % _LOOK_UPS_FOR_A_PAGE == 0 and self._cursor is not None:
                with suppress(ServiceError):  # Only calls are at stake.
                    self._list_a_page()
        return self._looked_up[user_id] if user_id in self._looked_up else self._listed[user_id]

    def listed(self, at_least: int) -> Mapping[str, User]:
        """Or all, in a smaller workspace."""
        while len(self._listed) < at_least and self._cursor is not None:
            self._list_a_page()
        return self._listed

    def _look_up(self, user_id: str) -> User | None:
        with tolerating("user_not_found", "user_not_visible"):
            return User.from_api(self._client.read(WebClient.users_info, user=user_id)["user"])
        return None

    def _list_a_page(self) -> None:
        page = self._client.read(WebClient.users_list, limit=_PAGE, cursor=self._cursor or None)
        self._listed |= {raw["id"]: User.from_api(raw) for raw in page.get("members") or ()}
        self._cursor = (page.get("response_metadata") or {}).get("next_cursor") or None
