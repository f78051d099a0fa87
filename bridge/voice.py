"""What the bridge itself says in Slack. All of it goes through the gate."""

from collections.abc import Callable
from queue import SimpleQueue

from bridge.inbox import Inbox
from bridge.kinds import KINDS
from bridge.trigger import Trigger
from onrecord.errors import OnrecordError, ServiceError, Unavailable
from onrecord.logs import log
from onrecord.settings import Settings
from onrecord.triggers import SlackThread
from safe_outputs import notices
from safe_outputs.batch import Batch
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.publisher import Publisher
from safe_outputs.templates.base import Link
from safe_outputs.templates.denial import DenialNotice

_DENIAL_EVERY_SECONDS = 600
# Nobody would read a notice to a bot or to a closed account.
_UNTOLD = ("from-bot", "user-unknown")


class Voice:
    def __init__(self, settings: Settings, inbox: Inbox, publisher: Callable[[], Publisher]) -> None:
        self._settings = settings
        self._inbox = inbox
        self._publisher = publisher
        # Tried once, on a thread of their own, so that they and deliveries never wait for each other.
        self.courtesies: SimpleQueue[Batch | None] = SimpleQueue()

    def show_receipt(self, trigger: Trigger) -> None:
        if receipt := KINDS[trigger.kind].receipt(trigger, self._settings):
            self._queue(trigger, "receipt", receipt)

    def tell_person(self, trigger: Trigger, code: str) -> None:
        turn, would_read = (
            f"denial:{trigger.user_id}",
            KINDS[trigger.kind].is_a_request and code not in _UNTOLD,
        )
        if would_read and self._inbox.turns.take(turn, most=1, seconds=_DENIAL_EVERY_SECONDS):
            wording = DenialNotice(code=code)
            notice = SlackPostEphemeral(
                channel_id=trigger.channel_id, user_id=trigger.user_id, wording=wording
            )
            self._queue(trigger, "denied", notice)

    def say(self, courtesy: Batch) -> None:
        try:
            self._publisher().publish_quietly(courtesy)
        except OnrecordError as error:
            log.warning("a courtesy was not written", extra={"key": courtesy.key, "detail": str(error)})

    def tell_thread(self, trigger: Trigger) -> None:
        """Raises Unavailable where it is worth trying again."""
        thread = SlackThread(channel_id=trigger.channel_id, ts=trigger.thread_ts or trigger.message_ts)
        notice = notices.failure_notice(
            trigger.key, thread, trigger.code or "failed", self._run_link(trigger)
        )
        for outcome in self._publisher().publish_quietly(notice):
            if outcome.status == "failed":
                raise (Unavailable if outcome.may_pass else ServiceError)(
                    outcome.code or "", outcome.detail or ""
                )

    def _run_link(self, trigger: Trigger) -> Link | None:
        home = f"{self._settings.github_server_url}/{trigger.repository}"
        return Link("this run", f"{home}/actions/runs/{trigger.run_id}") if trigger.run_id else None

    def _queue(self, trigger: Trigger, purpose: str, output: Output) -> None:
        self.courtesies.put(
            Batch(f"{trigger.key}:{purpose}", [output], by_rules=True, repository=trigger.repository)
        )
