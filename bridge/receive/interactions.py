"""Converts clicks, submitted dialogs and slash commands to events, or to a dialog to show."""

import time
from dataclasses import dataclass

from pydantic import BaseModel, Field

from bridge.slack_ui.dialogs import for_cards, form
from bridge.slack_ui.dialogs.blocks import Incomplete
from bridge.slack_ui.dialogs.dialog import Dialog
from bridge.slack_ui.dialogs.payloads import Interaction, Json, View
from bridge.slack_ui.dialogs.submissions import submitted
from bridge.triggers.envelopes import Envelope
from bridge.triggers.request import kind_of
from onrecord.cards.requests import Request, Submission
from onrecord.settings import Settings
from safe_outputs.outputs.slack_ask_approval import VERDICT_OF_ACTION


class SlashCommand(BaseModel):
    command: str
    channel_id: str
    user_id: str
    team_id: str | None = None
    enterprise_id: str | None = None
    text: str = Field("", repr=False)

    def as_event(self, sent_at: str | None = None) -> Envelope:
        """Uses the signed timestamp, so that a replayed request is a duplicate."""
        event = {
            "type": "slash_command",
            "channel": self.channel_id,
            "user": self.user_id,
            "name": self.command.removeprefix("/"),
            "event_ts": f"{sent_at}.000000" if sent_at else f"{time.time():.6f}",
            "text": self.text.strip(),
        }
        return Envelope(
            type="event_callback", team_id=self.team_id, enterprise_id=self.enterprise_id, event=event
        )


@dataclass(frozen=True)
class Handling:
    event: Json | None = None
    dialog: Dialog | None = None
    # What goes back with the ack.
    answer: Json | None = None


def handling_of(given: Interaction, settings: Settings) -> Handling:
    if view := given.our_view:
        is_submitted = given.type == "view_submission"
        return _submission(view, settings) if is_submitted else Handling(dialog=_redrawn(view, settings))
    if given.is_the_shortcut:
        return Handling(dialog=Dialog(_blank_form(given, settings), settings, given.trigger_id))
    if click := given.click:
        has_a_dialog = click.control in for_cards.SUBMIT_LABELS
        return Handling(dialog=Dialog(click, settings, given.trigger_id)) if has_a_dialog else _stored(click)
    return Handling(_approval(given))


def _stored(request: Request) -> Handling:
    return Handling({"type": kind_of(request), "request": request})


def _submission(view: View, settings: Settings) -> Handling:
    try:
        request = submitted(view)
    except Incomplete as error:
        answer = {"response_action": "errors", "errors": {error.name: error.reason}}
        return Handling(dialog=_redrawn(view, settings), answer=answer)
    return _stored(request) if request else Handling()


def _redrawn(view: View, settings: Settings) -> Dialog | None:
    """The form for the destination that is now chosen, if it was drawn for another."""
    submission = view.request
    if not (isinstance(submission, Submission) and view.has(form.DESTINATION)):
        return None
    offered = form.destinations(submission.channel_id, settings)
    # The settings may have lost the chosen one since.
    chosen = offered.get("".join(view.chosen(form.DESTINATION))) or next(iter(offered.values()))
    if view.chosen(form.DESTINATION) == (
        form.DestinationOption(submission.repository, submission.route).value,
    ):
        return None
    return Dialog(submission.model_copy(update=vars(chosen)), settings, before=view)


def _blank_form(given: Interaction, settings: Settings) -> Submission:
    channel_id, message = given.channel.id if given.channel else "", given.message
    is_allowed = channel_id in settings.slack_allowed_channel_ids  # Another may have no repository.
    return Submission(
        user_id=given.user.id,
        channel_id=channel_id,
        thread_ts=(message.thread_ts or message.ts) if message else "",
        message_ts=message.ts if message else "",
        at=given.action_ts,
        repository=settings.repository_for(channel_id) if is_allowed else settings.repositories[0],
        title="",
    )


def _approval(given: Interaction) -> Json | None:
    action = next((each for each in given.actions if each.action_id in VERDICT_OF_ACTION), None)
    if given.type != "block_actions" or action is None:
        return None
    return {
        "type": "block_actions",
        "channel": given.container.channel_id,
        "thread_ts": given.container.message_ts,
        "user": given.user.id,
        "name": VERDICT_OF_ACTION[action.action_id],
        "event_ts": action.action_ts,
    }
