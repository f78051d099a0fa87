"""Follows the reaction's run: in the bridge's inbox, or with no bridge by starting the workflow."""

import time
from dataclasses import replace

from bridge.deliveries.outcomes import after_run, delivered
from bridge.deliveries.workflow_dispatch import WorkflowDispatch
from bridge.inbox import Inbox, InboxReader
from bridge.inbox.trigger import UNFINISHED, State, Trigger
from bridge.triggers.reaction import reaction_trigger
from onrecord.core.errors import InputError
from onrecord.reactions.requests import Ask
from onrecord.settings import Settings
from onrecord_cli.doctor.findings import Diagnosis, failed, failure_from, not_checked, passed
from onrecord_cli.doctor.live.waiter import Waiter

_HARMLESS = (None, "paced", "overtaken")


def inbox_here(settings: Settings) -> Inbox | None:
    """None if no bridge has run here. It never creates an inbox."""
    try:
        InboxReader.for_inspection(settings).close()
    except InputError:
        return None
    return Inbox.open(settings)


class BridgeRun:
    def __init__(self, inbox: Inbox, ask: Ask) -> None:
        self._inbox, self._ask = inbox, ask

    def trigger(self) -> Trigger | None:
        key = self._ask.key
        stored = self._inbox.about(key.channel_id, key.ts)
        return next(
            (each for each in stored if (each.key, each.user_id) == (str(key), self._ask.user_id)), None
        )

    def start(self) -> None:
        """Runs it again, as `onrecord inbox retry` does."""
        self._inbox.retry(str(self._ask.key))


class DispatchedRun:
    """Starts the workflow and follows it, as the sweep does."""

    def __init__(self, settings: Settings, ask: Ask) -> None:
        self._settings, self._delivery = settings, WorkflowDispatch(settings)
        trigger = reaction_trigger(ask.key, ask.user_id or "", ask.emoji, ask.key.ts, settings)
        self._trigger = replace(trigger, thread_ts=ask.key.ts)

    def trigger(self) -> Trigger:
        if self._trigger.state == State.RUNNING:
            self._trigger = after_run(self._trigger, self._delivery.follow(self._trigger), self._settings)
        return self._trigger

    def start(self) -> None:
        sent = delivered(self._trigger, time.time(), self._trigger.run_id)
        self._trigger = after_run(sent, self._delivery.deliver([sent])[0], self._settings)


def wait_for_run(runs: BridgeRun | DispatchedRun, waiter: Waiter, settings: Settings) -> Diagnosis:
    """Reports the first failure, and does not wait for the retries."""

    def has_news() -> bool:
        trigger = runs.trigger()
        if trigger and trigger.state == State.FAILING:  # The bridge is about to tell the thread.
            return False
        return trigger is None or trigger.state not in UNFINISHED or trigger.code not in _HARMLESS

    waiter.until(has_news)
    if (trigger := runs.trigger()) is None:
        return failed("The bridge's inbox no longer has it.", "Run this again.")
    where = trigger.run_url(settings) or "the bridge's log"
    if trigger.code == "run-unseen":
        return not_checked("The run was started, and cannot be followed.", "Give the token Actions: read.")
    if trigger.code not in _HARMLESS:
        finding = failure_from(trigger.detail or "It was called off.", trigger.code or "", fallback=" ")
        return failed(finding.detail, f"{finding.fix} See {where}.".strip())
    if trigger.state == State.DONE:
        return passed(f"It succeeded: {where}" if trigger.run_id else "It succeeded.")
    if trigger.state == State.RUNNING:
        return failed(
            f"The run has not ended after {waiter.seconds:g} s.",
            f"See {where}. Check that Actions is on and has a free runner, or raise --wait.",
        )
    return failed(
        f"The bridge has not finished with it after {waiter.seconds:g} s.",
        "Check that it still runs, and that `onrecord inbox list` shows no queue before it.",
    )


def has_failed_midway(runs: BridgeRun | DispatchedRun) -> bool:
    trigger = runs.trigger()
    return trigger is not None and trigger.code in (
        "run-failed",
        "run-cancelled",
        "refused",
        "job-unavailable",
        "app-lacks-access",
    )
