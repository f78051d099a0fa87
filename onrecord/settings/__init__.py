"""All settings. Each group has a module; docs/settings.md explains them to users."""

from datetime import timedelta
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, SecretStr, model_validator

from onrecord.core.errors import InputError
from onrecord.settings.agent import AgentSettings
from onrecord.settings.bridge import BridgeSettings
from onrecord.settings.conversations import ConversationSettings
from onrecord.settings.gate import GateSettings
from onrecord.settings.reactions import ReactionSettings
from onrecord.settings.reconciler import ReconcilerSettings
from onrecord.settings.reminders import ReminderSettings
from onrecord.settings.reports import ReportSettings
from onrecord.settings.routes import IssueFields, layered
from onrecord.settings.schedules import ScheduleSettings
from onrecord.settings.services import RunnerSettings, ServiceSettings
from onrecord.settings.tasks import TaskSettings
from onrecord.settings.values import distinct, lower_case

_NO_ROUTE = IssueFields.model_construct()


class Settings(
    ServiceSettings,
    RunnerSettings,
    ReactionSettings,
    GateSettings,
    BridgeSettings,
    ScheduleSettings,
    ReconcilerSettings,
    ReportSettings,
    ConversationSettings,
    AgentSettings,
    ReminderSettings,
    TaskSettings,
):
    model_config = ConfigDict(validate_default=True)

    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(lower_case)] = "info"

    @model_validator(mode="after")
    def _guards_name_real_channels(self) -> Self:
        """A typo in one of these lists would leave the intended channel unguarded."""
        known = {*self.slack_allowed_channel_ids, *self.slack_write_channel_ids}
        for name, listed in (
            ("ONRECORD_SAFE_MODE_CHANNEL_IDS", self.safe_mode_channel_ids),
            ("ONRECORD_NO_FREE_TEXT_CHANNEL_IDS", self.no_free_text_channel_ids),
        ):
            if known and (unknown := sorted(set(listed) - known)):
                raise ValueError(
                    f"{name} lists {unknown[0]}, which is no allowed channel. Correct or remove it"
                )
        return self

    @model_validator(mode="after")
    def _the_model_has_its_own_key(self) -> Self:
        if self.engine == "copilot" and self.model_api_key and self.model_api_key == self.github_token:
            raise ValueError(
                "ONRECORD_MODEL_API_KEY is the same as GITHUB_TOKEN, which can write. "
                "Give Copilot a token with only the permission Copilot Requests"
            )
        return self

    @property
    def repository(self) -> str:
        if not self.github_repository:
            raise InputError("GITHUB_REPOSITORY is not set. Set it to the repository, such as acme/app.")
        return self.github_repository

    @property
    def repositories(self) -> list[str]:
        """Every configured repository."""
        routed = (each.repository for each in (*self.channels.values(), *self.routes.values()))
        return list(distinct(filter(None, (self.github_repository, *self.allowed_repositories, *routed))))

    def is_hub(self, repository: str) -> bool:
        return repository.lower() == (self.github_repository or "").lower()

    def as_configured(self, repository: str) -> str:
        """GitHub's names ignore case, and this is how `repositories` spells it."""
        return next((each for each in self.repositories if each.lower() == repository.lower()), repository)

    def repository_for(self, channel_id: str, route: str = "") -> str:
        return (
            self.route(channel_id, route).repository or self.channel(channel_id).repository or self.repository
        )

    def repositories_for(self, channel_id: str) -> list[str]:
        """Where the channel's messages can be filed: its own repository, then its routes'."""
        routes = ("", *self.routes_in(channel_id))
        return list(distinct(self.repository_for(channel_id, route) for route in routes))

    def files_in(self, repository: str, channel_id: str, route: str = "") -> bool:
        """Whether that is the channel's own repository, or the route's."""
        return repository.lower() == self.repository_for(channel_id, route).lower()

    def unless_usual(self, repository: str, channel_id: str) -> str:
        """A message names a repository only where it is not the channel's own."""
        return "" if self.files_in(repository, channel_id) else repository

    def channels_for(self, repository: str) -> list[str]:
        allowed = dict.fromkeys(self.slack_allowed_channel_ids)
        return [each for each in allowed if repository.lower() in map(str.lower, self.repositories_for(each))]

    def route(self, channel_id: str, name: str = "") -> IssueFields:
        """What the route itself says. With no name, that of the channel's intake emoji."""
        return self.routes.get(name or self.intake_route(channel_id)) or _NO_ROUTE

    def issue_fields(self, channel_id: str, route: str = "") -> IssueFields:
        """The channel's defaults, with the route on top."""
        home = self.channel(channel_id).repository or self.github_repository or ""
        return layered(self.channel(channel_id), self.route(channel_id, route), home)

    def posts_in(self, channel_id: str) -> bool:
        writable = self.slack_write_channel_ids or self.slack_allowed_channel_ids
        return self.slack_postback_enabled and channel_id in writable

    def nudge_after(self, channel_id: str) -> timedelta | None:
        """None where nobody is nudged."""
        hours = self.nudge_hours_in(channel_id)
        return timedelta(hours=hours) if hours and self.posts_in(channel_id) else None

    @property
    def nudges(self) -> bool:
        return any(map(self.nudge_after, self.slack_allowed_channel_ids))

    def takes_free_text(self, channel_id: str) -> bool:
        return channel_id not in self.no_free_text_channel_ids and self.channel(channel_id).free_text

    def takes_tasks(self, channel_id: str) -> bool:
        """A plan, a diff and a command cannot wait as drafts."""
        is_open = self.safe_mode_in(channel_id) == "off" and self.takes_free_text(channel_id)
        return bool(self.code_user_ids) and is_open

    @cached_property
    def secrets(self) -> tuple[str, ...]:
        values = (getattr(self, name) for name in type(self).model_fields)
        return tuple(value.get_secret_value() for value in values if isinstance(value, SecretStr))

    def missing_allowlists(self) -> list[str]:
        missing = []
        if not self.slack_allowed_channel_ids:
            missing.append("SLACK_ALLOWED_CHANNEL_IDS (the channels that onrecord may read)")
        if not (self.slack_allowed_user_ids or self.slack_allowed_trigger_usergroups):
            missing.append(
                "SLACK_ALLOWED_USER_IDS or SLACK_ALLOWED_TRIGGER_USERGROUPS "
                "(who may trigger it; * is every full member)"
            )
        return missing
