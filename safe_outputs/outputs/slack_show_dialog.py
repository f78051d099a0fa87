"""The output that opens a dialog for the person who has just clicked, or draws it again."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from onrecord.services import Services
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Output, Write
from safe_outputs.outputs.on_slack import slack_writer
from safe_outputs.scope import Scope


class SlackShowDialog(Output):
    """It looks nothing up, since Slack allows three seconds. The caller checks who may see what it holds."""

    only_for_rules = True

    type: Literal["slack_show_dialog"] = "slack_show_dialog"
    view: dict[str, Any] = Field(repr=False)
    # `trigger_id` opens a dialog, and `view_id` redraws an open one.
    trigger_id: str | None = Field(None, repr=False)
    view_id: str | None = None

    def plan(self, scope: Scope) -> Write:
        scope.policy.slack_is_on()
        return DialogWrite(scope, self)


@dataclass(frozen=True)
class DialogWrite(Write):
    item: SlackShowDialog = field(metadata=UNLISTED)

    @property
    def needs_slack(self) -> bool:
        return True

    def find(self, services: Services) -> None:
        """A `trigger_id` works once, and drawing it twice is harmless."""

    def perform(self, services: Services) -> Made:
        writer, item = slack_writer(services), self.item
        if item.view_id:
            return Made(view_id=writer.update_dialog(item.view_id, item.view))
        return Made(view_id=writer.open_dialog(item.trigger_id or "", item.view))
