"""Opens a dialog at once, and fills it in afterwards.

Nothing here is stored: a `trigger_id` lasts three seconds, and the person can click again.
"""

import threading
from dataclasses import dataclass

from bridge.background import log_crash
from bridge.slack_ui.dialogs import blocks, for_cards, form
from bridge.slack_ui.dialogs.payloads import Json, View
from bridge.slack_ui.dialogs.private_card import private_card
from bridge.slack_ui.notifier import live_publisher
from bridge.triggers.base import MESSAGE_GONE
from onrecord.cards.admission import request_denial
from onrecord.cards.requests import Click, Request, Submission
from onrecord.core.errors import OnrecordError, RateLimited, ServiceError, Unavailable
from onrecord.core.logs import log, working_on
from onrecord.core.skips import Skip
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.failures import OUT_OF_REACH
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_show_dialog import SlackShowDialog

_ATTEMPTS = 2


@dataclass(frozen=True)
class Dialog:
    request: Request
    settings: Settings
    # Either it is to be opened, or it is open and is to be drawn again.
    trigger_id: str | None = None
    before: View | None = None

    def show_soon(self) -> None:
        """On a thread of its own, so that one which waits for GitHub holds up no other."""
        threading.Thread(target=self.show, daemon=True).start()

    def show(self) -> None:
        with working_on(self.request.key):
            try:
                view_id = self.before.id if self.before else self._send(self._notice("One moment…"))
                if view_id:
                    view = self._drawn()
                    any(self._send(view, view_id) for _ in range(_ATTEMPTS))
            except OnrecordError as error:
                log.warning("a dialog was not shown", extra={"detail": str(error)})
            except Exception as error:
                log_crash(error)

    def _drawn(self) -> Json:
        request, services = self.request, Services(self.settings, RetryPolicy(_ATTEMPTS))
        try:
            drawn = request_denial(request, self.settings, services.slack) or (
                for_cards.draw(request, services)
                if isinstance(request, Click)
                else self._form(request, services)
            )
        except ServiceError as error:
            if self.before:  # What the person has typed must stay.
                raise
            log.warning("a dialog could not be filled in", extra={"code": error.code, "detail": str(error)})
            return self._notice(_trouble(error))
        return self._notice(drawn.detail) if isinstance(drawn, Skip) else drawn

    def _form(self, submission: Submission, services: Services) -> Json | Skip:
        message = services.slack.message(submission.channel_id, submission.message_ts)
        if message is None or message.is_deleted:
            return MESSAGE_GONE
        if services.slack.identity().wrote(message):
            return self._notice(private_card(message, submission.user_id, services))
        return form.Form(submission, services, self.before).draw()

    def _notice(self, text: str) -> Json:
        request = self.request
        return blocks.notice(for_cards.title_of(request) if isinstance(request, Click) else form.TITLE, text)

    def _send(self, view: Json, view_id: str | None = None) -> str | None:
        item = SlackShowDialog(view=view, view_id=view_id, trigger_id=None if view_id else self.trigger_id)
        [outcome] = live_publisher(self.settings).publish_quietly(
            Batch(self.request.key, [item], by_rules=True)
        )
        return outcome.made.view_id


def _trouble(error: ServiceError) -> str:
    if isinstance(error, Unavailable | RateLimited):
        return "Slack or GitHub is not answering. Nothing has changed. Please try again in a moment."
    if error.code in OUT_OF_REACH:
        return "I am not in this channel. Add me with /invite, and try again."
    return f"I could not do that ({error.code}). Whoever runs onrecord for your team can look that code up."
