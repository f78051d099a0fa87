"""Models of what Slack sends for a click, a shortcut or a submitted dialog."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from onrecord.cards.controls import SHORTCUT, CardRef, Control
from onrecord.cards.requests import REQUEST, Click, Request
from onrecord.keys.triggers import SlackId, Timestamp

# The `callback_id` of our dialogs.
DIALOG = "onrecord_dialog"
Json = dict[str, Any]


class _Model(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)


class _Named(_Model):
    id: SlackId


class _Action(_Model):
    action_id: str
    action_ts: Timestamp
    block_id: str = ""
    selected_option: Json | None = None


class _Container(_Model):
    channel_id: str | None = None
    message_ts: str | None = None


class _Message(_Model):
    ts: Timestamp
    thread_ts: Timestamp | None = None


class _State(_Model):
    values: dict[str, dict[str, Json]] = Field({}, repr=False)


class View(_Model):
    """Each input's `action_id` is its name."""

    id: str
    callback_id: str = ""
    private_metadata: str = ""
    blocks: list[Json] = Field([], repr=False)
    state: _State = _State()

    @property
    def request(self) -> Request:
        """The request as it was when the dialog was drawn, with nothing typed."""
        return REQUEST.validate_json(self.private_metadata)

    def has(self, name: str) -> bool:
        return self._element(name) is not None

    def typed(self, name: str) -> str:
        return str(self._state(name).get("value") or "").strip()

    def chosen(self, name: str) -> tuple[str, ...]:
        state = self._state(name)
        options = state.get("selected_options") or filter(None, [state.get("selected_option")])
        return tuple(str(each.get("value")) for each in options)

    def typed_at_first(self, name: str) -> str:
        return str((self._element(name) or {}).get("initial_value", "")).strip()

    def chosen_at_first(self, name: str) -> tuple[str, ...]:
        return tuple(each["value"] for each in (self._element(name) or {}).get("initial_options", ()))

    def _state(self, name: str) -> Json:
        return next((each[name] for each in self.state.values.values() if name in each), {})

    def _element(self, name: str) -> Json | None:
        elements = (block.get("element", {}) for block in self.blocks)
        return next((each for each in elements if each.get("action_id") == name), None)


class Interaction(_Model):
    type: str
    user: _Named
    team: _Named | None = None
    enterprise: _Named | None = None
    trigger_id: str = Field("", repr=False)
    container: _Container = _Container()
    actions: list[_Action] = []
    view: View | None = None
    # Of a shortcut.
    callback_id: str = ""
    action_ts: Timestamp = ""
    channel: _Named | None = None
    message: _Message | None = None

    @classmethod
    def parse(cls, payload: Any) -> Self:
        """It is JSON text over HTTP, and already parsed in Socket Mode."""
        return cls.model_validate_json(payload) if isinstance(payload, str) else cls.model_validate(payload)

    @property
    def workspace(self) -> dict[str, str]:
        named = {"team_id": self.team, "enterprise_id": self.enterprise}
        return {name: each.id for name, each in named.items() if each}

    @property
    def is_the_shortcut(self) -> bool:
        return (self.type, self.callback_id) == ("message_action", SHORTCUT)

    @property
    def our_view(self) -> View | None:
        return self.view if self.view and self.view.callback_id == DIALOG else None

    @property
    def click(self) -> Click | None:
        """The click, if it was on a card or on a private copy of one."""
        for action in self.actions:
            control, card = Control.of_action(action.model_dump()), CardRef.parse(action.block_id)
            if control and card:
                return Click(
                    user_id=self.user.id,
                    channel_id=self.container.channel_id or "",
                    thread_ts=card.thread_ts,
                    at=action.action_ts,
                    control=control,
                    card=card,
                )
        return None
