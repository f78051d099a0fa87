"""The hops, in order. A person adds the reaction, since nothing that the app does may start a run."""

import time
from collections.abc import Callable
from functools import partial

from bridge.inbox import Inbox
from onrecord.access.allowlists import person_denial
from onrecord.core.errors import OnrecordError
from onrecord.keys.markers import OwnMessage
from onrecord.reactions.live_check import is_a_live_check
from onrecord.reactions.requests import Ask
from onrecord.records.github import Issue
from onrecord.records.slack import emoji_name
from onrecord_cli.doctor.findings import (
    Diagnosis,
    Hop,
    Status,
    failed,
    failure_from,
    not_checked,
    not_needed,
    passed,
)
from onrecord_cli.doctor.live.probe import Probe
from onrecord_cli.doctor.live.runs import (
    BridgeRun,
    DispatchedRun,
    has_failed_midway,
    inbox_here,
    wait_for_run,
)
from onrecord_cli.doctor.live.waiter import Waiter

# Slack sends an event within a few seconds, or else not for a minute.
_EVENT_SECONDS = 20
_SAME_SETTINGS = (
    "the jobs have the same allowlists, emoji and SLACK_POSTBACK_ENABLED, and are of this version"
)


class RoundTrip:
    def __init__(
        self, probe: Probe, seconds: float, show: Callable[[Hop], None], say: Callable[[str], None]
    ) -> None:
        self._probe, self._show, self._say = probe, show, say
        self._settings = probe.services.settings
        self._waiter = Waiter(seconds, pause=self._settings.poll_seconds)
        # Each look costs a call to Slack or GitHub, of which the job needs some too.
        self._slow_waiter = Waiter(seconds, pause=2 * self._settings.poll_seconds)
        self._inbox: Inbox | None = None
        self._ask: Ask | None = None
        # None for a bridge on another machine, whose runs cannot be seen from here.
        self._followed: BridgeRun | DispatchedRun | None = None
        self._has_seen_the_end = self._may_have_written = False
        self._filed: Issue | None = None
        self._reacted_at = 0.0
        # For the hops that happened within the run: how long after the reaction.
        self._after_the_reaction: dict[str, float] = {}

    def make(self) -> None:
        try:
            self._run_hops()
        finally:
            self._run_hop("clear-up", self._clear_up)

    def _run_hops(self) -> None:
        broken: str | None = None
        hops = {
            "message": self._message,
            "reaction": self._reaction,
            "event": self._event,
            "run": self._run,
            "issue": self._issue,
            "reply": self._reply,
            "repeat": self._repeat,
        }
        for name, hop in hops.items():
            # After a failed run, the issue and the reply show how far it got.
            if broken and not (broken == "run" and self._may_have_written and name in ("issue", "reply")):
                self._show(Hop(name, not_checked("It was not reached.", f"See {broken}.")))
            elif self._run_hop(name, hop).status == Status.FAILED:
                broken = name

    def _run_hop(self, name: str, hop: Callable[[], Diagnosis]) -> Diagnosis:
        started = time.monotonic()
        try:
            finding = hop()
        except OnrecordError as error:
            finding = failure_from(error)
        self._show(Hop(name, finding, self._after_the_reaction.get(name, time.monotonic() - started)))
        return finding

    def _message(self) -> Diagnosis:
        self._probe.post()
        if not is_a_live_check(self._probe.message(), self._probe.services.slack.identity()):
            return failed("Slack dropped its metadata.", "Give the app the manifest from `onrecord init`.")
        return passed(f"The app posted in {self._probe.channel_id}, and read its metadata back.")

    def _reaction(self) -> Diagnosis:
        probe, slack = self._probe, self._probe.services.slack
        self._say(f"Now add :{probe.emoji}: to {slack.permalink(probe.message())}")

        def people() -> list[str]:
            ours = (each for each in probe.message().reactions if emoji_name(each.name) == probe.emoji)
            users = (slack.user(user_id) for each in ours for user_id in each.users)
            return [user.id for user in users if user and not user.is_bot]

        if not (user_ids := self._slow_waiter.until(people)):
            return failed(f"Nobody added :{probe.emoji}:.", "Run this again and add it, or raise --wait.")
        if denial := person_denial(user_ids[0], self._settings, slack):
            return failed(denial.detail or denial.code, "Allow them, or have an allowed person react.")
        self._ask, self._reacted_at = Ask(probe.key, probe.emoji, user_ids[0]), time.time()
        return passed(f"{user_ids[0]} reacted, and is allowed to.")

    def _event(self) -> Diagnosis:
        settings = self._settings
        assert self._ask
        self._inbox = inbox_here(settings)
        here = BridgeRun(self._inbox, self._ask) if self._inbox else None
        is_expected = here or settings.slack_signing_secret or settings.slack_app_token
        if not (is_expected or settings.delivery == "local"):
            self._followed = DispatchedRun(settings, self._ask)
            return not_needed("No bridge is set up here, so the run is started as the sweep would start it.")
        is_received = self._slow_waiter.until(
            lambda: (here and here.trigger()) or self._has_receipt_emoji(), _EVENT_SECONDS
        )
        if here and (trigger := here.trigger()):
            self._followed, self._reacted_at = here, trigger.event_micros / 10**6
            self._after_the_reaction["event"] = trigger.received_at - self._reacted_at
            return passed("The bridge stored it.")
        if is_received:
            return passed(f"A bridge on another machine added :{settings.receipt_emoji}:.")
        if here is None and settings.receipt_emoji == "none":
            return not_checked("No bridge runs here, and none leaves a receipt.", "Run this where it runs.")
        connection = (
            "Socket Mode is on, and no second bridge uses this app"
            if settings.slack_app_token
            else "the app's Request URL reaches its /slack/events, and SLACK_SIGNING_SECRET is the app's"
        )
        return failed(
            "No bridge took the reaction's event.",
            f"Check that `onrecord serve` runs, that {connection}, and that the app gets reaction_added.",
        )

    def _has_receipt_emoji(self) -> bool:
        app, emoji = self._probe.services.slack.identity().user_id, self._settings.receipt_emoji
        return any(each.name == emoji and app in each.users for each in self._probe.message().reactions)

    def _run(self) -> Diagnosis:
        if self._followed is None:
            self._may_have_written = True
            if self._slow_waiter.until(self._probe.replies):
                return passed("It has answered in the thread.")
            return failed("The thread got no link.", "Run this where the bridge runs, which shows why.")
        if isinstance(self._followed, DispatchedRun):
            self._followed.start()
        finding = self._wait_for_run(self._followed)
        self._has_seen_the_end = finding.status == Status.PASSED
        self._may_have_written = has_failed_midway(self._followed)
        if finding.status == Status.NOT_CHECKED:
            self._slow_waiter.until(self._probe.replies)
        return finding

    def _wait_for_run(self, runs: BridgeRun | DispatchedRun) -> Diagnosis:
        return wait_for_run(
            runs, self._slow_waiter if isinstance(runs, DispatchedRun) else self._waiter, self._settings
        )

    def _issue(self) -> Diagnosis:
        if not (issues := self._probe.issues()):
            return failed(
                f"{self._probe.repository} has no issue with the reaction's marker from a trusted login.",
                f"Check that the job's token has Issues: write there, and that {_SAME_SETTINGS}.",
            )
        self._filed = issues[0]
        if self._filed.created_at:
            self._after_the_reaction["issue"] = self._filed.created_at.timestamp() - self._reacted_at
        return passed(f"It has its marker: {self._filed.html_url}")

    def _reply(self) -> Diagnosis:
        assert self._filed
        reply: OwnMessage | None = next(iter(self._probe.replies()), None)
        if reply is None:
            return failed(
                "The thread has no reply with the reaction's key in its metadata.",
                f"Check that the job's SLACK_BOT_TOKEN is this app's, and that {_SAME_SETTINGS}.",
            )
        if reply.github_url != self._filed.html_url:
            return failed("The reply's metadata names another issue.", "Report this as a bug.")
        self._after_the_reaction["reply"] = float(reply.ts) - self._reacted_at
        return passed("Its metadata has the key and the issue's address.")

    def _repeat(self) -> Diagnosis:
        if self._followed is None or not self._has_seen_the_end:
            return not_checked(
                "A second run could not be followed.", "Run this where the bridge runs, with Actions: read."
            )
        before = self._probe.writes()
        self._followed.start()
        if (finding := self._wait_for_run(self._followed)).status != Status.PASSED:
            return finding
        if (after := self._probe.writes()) != before or after[0] > 1 or after[2] > 1:
            return failed(
                "Something was written twice.",
                "Check that only one install serves this channel, and that ONRECORD_TRUSTED_AUTHORS has each "
                "login that files.",
            )
        return passed("A second run wrote nothing.")

    def _clear_up(self) -> Diagnosis:
        """Each step is tried, whatever became of the one before."""
        probe = self._probe
        steps = [("Delete the test message in Slack.", probe.delete_messages)]
        if probe.ts:
            steps.insert(
                0, (f"Run `onrecord inbox drop {probe.key}`.", partial(self._drop_trigger, str(probe.key)))
            )
            steps.append(
                (f"Close the test issue in {probe.repository}, if there is one.", probe.close_issues)
            )
        left = {}
        for by_hand, step in steps:
            try:
                step()
            except OnrecordError as error:
                left[by_hand] = failure_from(error).detail
        if left:
            return failed(" ".join(left.values()), " ".join(left))
        closed = " The issue is closed." if self._filed else ""
        return passed(f"The app's messages are deleted.{closed}" if probe.ts else "Nothing was written.")

    def _drop_trigger(self, key: str) -> None:
        """Otherwise the bridge would try it again, and /readyz would count it as failed."""
        if inbox := self._inbox or inbox_here(self._settings):
            inbox.drop(key)
            inbox.close()
