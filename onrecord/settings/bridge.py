"""How the bridge receives, stores and delivers."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, PositiveInt, SecretStr

from onrecord.settings.values import SettingsGroup, lower_case

Delivery = Literal["workflow_dispatch", "repository_dispatch", "event_file", "local"]


class BridgeSettings(SettingsGroup):
    slack_signing_secret: SecretStr | None = None
    delivery: Annotated[Delivery, BeforeValidator(lower_case)] = "workflow_dispatch"
    database_url: SecretStr | None = None
    dispatch_per_hour: PositiveInt = 100
