"""Handles clicks, slash commands, stops and archived channels.

Each is recorded in the metadata of one of our own messages, which is the only evidence that a job trusts.
"""

from dataclasses import dataclass, replace

from bridge.deliveries.outcomes import moved, skipped
from bridge.inbox.trigger import SEALED, State, Trigger
from bridge.slack_ui.command_context import CommandContext
from bridge.triggers.mention import mention_trigger
from onrecord.conversation.task_notes import Approval
from onrecord.core.skips import Skip
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import output_key
from onrecord.sealing import unseal_text
from onrecord.slack.source import SlackSource
from safe_outputs.templates.tasks import ApprovalRequest, TaskNote

_NO_APPROVER = Skip(code="not-an-approver", detail="ONRECORD_CODE_APPROVER_IDS does not list the person.")
_NO_CODER = Skip(code="tasks-off", detail="ONRECORD_CODE_USER_IDS does not list the person.")
_TEXT_LOST = Skip(code="text-lost", detail="The command's text was sealed under another SLACK_BOT_TOKEN.")
_STALE = Skip(code="stale-click", detail="The request was answered, expired or superseded.")


@dataclass(frozen=True)
class InteractionHandlers:
    """A handler may run again after a crash, so each looks for its own record first."""

    context: CommandContext
    slack: SlackSource

    def take(self) -> Trigger:
        ways = {"click": self._click, "slash": self._slash, "stop": self._stop, "archive": self._archive}
        return ways[self.context.trigger.payload["act"]](self.context.trigger)

    def _click(self, trigger: Trigger) -> Trigger:
        if not self.context.settings.may_approve(trigger.user_id):
            self.context.notifier.post_ephemeral(trigger, TaskNote(what="not-an-approver"))
            return skipped(trigger, _NO_APPROVER)
        approvals = self.context.conversation.task.approvals
        approval = next((each for each in approvals if each.ts == trigger.message_ts), None)
        if approval and _is_decided_by(trigger, approval):
            return self._record_verdict(trigger, replace(approval, verdict=trigger.payload["name"]))
        self.context.notifier.post_ephemeral(trigger, TaskNote(what="stale"))
        if approval:
            self._remove_buttons(trigger, approval)
        return skipped(trigger, _STALE)

    def _record_verdict(self, trigger: Trigger, decided: Approval) -> Trigger:
        key, verdict = f"slack-approval:{trigger.channel_id}:{decided.ts}:decided", trigger.payload["name"]
        wording = TaskNote.model_validate({"what": verdict, "by": self._persons_name()})
        notes = {"decides": decided.ts, "verdict": verdict, "by": trigger.user_id}
        ts = self.context.notifier.record(trigger, key, wording, notes)
        self._remove_buttons(trigger, decided)
        return self._ask_for_a_turn(trigger, ts)

    def _slash(self, trigger: Trigger) -> Trigger:
        if not self.context.settings.may_code(trigger.user_id):
            self.context.notifier.post_ephemeral(trigger, TaskNote(what="not-a-coder"))
            return skipped(trigger, _NO_CODER)
        name, key = trigger.payload["name"], f"{trigger.key}:{trigger.user_id}"
        text = unseal_text(trigger.payload.get(SEALED, ""), self.context.settings)
        if trigger.payload.get("has_text") and not (text or self._is_recorded(key)):
            self.context.notifier.post_ephemeral(trigger, TaskNote(what="text-lost", command=name))
            return skipped(trigger, _TEXT_LOST)
        wording = TaskNote(what="slash", by=self._persons_name(), command=f"{name} {text}" if text else name)
        ts = self.context.notifier.record(trigger, key, wording, {"runs": name, "by": trigger.user_id})
        return self._ask_for_a_turn(trigger.without(SEALED), ts)

    def _stop(self, trigger: Trigger) -> Trigger:
        wording = TaskNote(what="stopped", by=self._persons_name())
        # The record comes first: a run that cannot be cancelled finds it, and writes nothing.
        self.context.notifier.record(trigger, trigger.key, wording, {"stopped_by": trigger.user_id})
        self.context.stop_runs(self.context.requests_before(trigger.payload["at"]))
        if (approval := self.context.conversation.task.approval) and not approval.verdict:
            self._remove_buttons(trigger, approval)
        self.context.notifier.show_idle(trigger)
        return moved(trigger, State.DONE)

    def _archive(self, trigger: Trigger) -> Trigger:
        self.context.stop_runs(self.context.requests_before(trigger.payload["at"]))
        return moved(trigger, State.WAITING if self.context.conversation.task.number else State.DONE)

    def _ask_for_a_turn(self, trigger: Trigger, ts: str | None) -> Trigger:
        if ts:
            channel_id, user_id, interaction = trigger.channel_id, trigger.user_id, trigger.payload["act"]
            turn = mention_trigger(
                channel_id, ts, user_id, self.context.settings, is_addressed=True, after=interaction
            )
            self.context.inbox.add(turn)
        return moved(trigger, State.DONE)

    def _remove_buttons(self, trigger: Trigger, approval: Approval) -> None:
        wording = ApprovalRequest.of(approval.command, approval.verdict or "void")
        self.context.notifier.reword(trigger, approval.ts, wording)

    def _is_recorded(self, key: str) -> bool:
        ours = own_messages(self.context.conversation.messages, self.slack.identity())
        return output_key(key, "slack_reply") in ours

    def _persons_name(self) -> str:
        user = self.slack.user(self.context.trigger.user_id)
        return (user and user.name) or "Someone"


def _is_decided_by(click: Trigger, approval: Approval) -> bool:
    is_recorded = (approval.verdict, approval.by) == (click.payload["name"], click.user_id)
    return is_recorded or approval.is_open_at(float(click.payload["at"]))
