"""Carries out what the gate decided. With no services, this is a dry run."""

from dataclasses import replace

from onrecord.audience.lookup import Audiences
from onrecord.audience.rule import TEAM
from onrecord.core.errors import ServiceError, Unavailable
from onrecord.core.logs import log, working_on
from onrecord.services import Services
from onrecord.settings import Settings
from safe_outputs import notices
from safe_outputs.batch import Batch
from safe_outputs.drafts.hold import earlier_draft
from safe_outputs.gate import Decision, Gate
from safe_outputs.made import Made
from safe_outputs.outputs.base import Write
from safe_outputs.refusals import NotNeeded, Refusal
from safe_outputs.report import Outcome, Report
from safe_outputs.scope import UnknownReference
from safe_outputs.write_log.check import LogChecker

_NO_TOKEN = "missing-slack-token"


class Publisher:
    def __init__(
        self,
        settings: Settings,
        report: Report,
        services: Services | None,
        audiences: Audiences | None = None,
    ) -> None:
        self._settings = settings
        self._report = report
        self._services = services
        self.is_dry = services is None
        self.audiences = audiences or (Audiences.live(services) if services else Audiences(settings))
        self._gate = Gate(settings, settings.templates_dir, self.audiences)
        # A later batch may refer to what an earlier one made.
        self._made: dict[str, Made] = {}
        self._stand_ins: dict[str, Made] = {}
        self.log = LogChecker(services, report) if services else None

    def publish(self, batch: Batch) -> list[Outcome]:
        """The whole batch is checked before any is written. A failure is posted to the thread, once."""
        with working_on(batch.key):
            outcomes, lasting_failure = self._publish(batch, self._gate)
            refused = [outcome.code or "" for outcome in outcomes if outcome.status == "refused"]
            run = notices.run_link(self._settings)
            if _NO_TOKEN in refused:
                self.ask_for_slack_token()
            elif batch.commanded_on and refused:
                self._notify(notices.not_sent_comment(batch, refused, run if self._may_link(batch) else None))
            elif batch.thread and refused:
                notice = notices.refusal_notice(batch.key, batch.thread, refused, run)
                self._notify(replace(notice, requesters=batch.requesters))
            elif batch.thread and lasting_failure:
                notice = notices.failure_notice(batch.key, batch.thread, lasting_failure, run)
                self._notify(replace(notice, requesters=batch.requesters))
        return outcomes

    def publish_quietly(self, batch: Batch) -> list[Outcome]:
        """For a caller that reports failures itself."""
        with working_on(batch.key):
            return self._publish(batch, self._gate)[0]

    def find_written(self, batch: Batch) -> Made | None:
        """What the batch's one item wrote earlier. It writes nothing."""
        write = self._gate.decide(batch, {})[0].verdict
        if isinstance(write, ServiceError):
            raise write
        return _made_before(write, self._services) if self._services and isinstance(write, Write) else None

    def preview_of(self, batch: Batch) -> Made:
        """What the batch's one item would make."""
        write = self._gate.decide(batch, {})[0].verdict
        return write.preview() if isinstance(write, Write) else Made()

    def ask_for_slack_token(self) -> None:
        if self._services is None or not self._settings.has_github_credentials:
            return
        issue = notices.missing_token_issue(self._services.github(), notices.run_link(self._settings))
        if isinstance(issue, Batch):
            self._notify(issue)
        else:
            made = Made(issue.html_url, self._settings.repository, issue.number)
            detail = "An open issue says how to set SLACK_BOT_TOKEN."
            self._report.add(Outcome("skipped", code="already-written", detail=detail, made=made))

    def _may_link(self, batch: Batch) -> bool:
        """To this run, whose address would tell a public repository's readers of the hub."""
        name = batch.repository or self._settings.repository
        return name.lower() == self._settings.repository.lower() or self.audiences.of_repository(name) == TEAM

    def _notify(self, notice: Batch) -> None:
        # Where a team's templates are the trouble, the built-in ones can still say so.
        broken = any(outcome.code == "bad-template" for outcome in self._report.outcomes)
        self._publish(notice, Gate(self._settings, None, self.audiences) if broken else self._gate)

    def _publish(self, batch: Batch, gate: Gate) -> tuple[list[Outcome], str | None]:
        """The outcomes, and the code of a GitHub failure that a retry cannot fix."""
        decisions = gate.decide(batch, self._stand_ins | self._made)
        # Should one of them not be written, a later batch that refers to it fails, and is not refused.
        names = (decision.step.item.refers_as for decision in decisions if decision.step)
        self._stand_ins |= {name: Made() for name in names if name}
        if not _any_refused(decisions):
            decisions = [self._verified(decision) for decision in decisions]
        if _any_refused(decisions):
            return [self._report.add(_withheld(decision)) for decision in decisions], None
        outcomes: list[Outcome] = []
        lasting_failure = None
        for decision in decisions:
            try:
                outcome = self._carry_out(batch, gate, decision, outcomes)
            except UnknownReference:
                detail = "It refers to an earlier item that was not written."
                outcome = Outcome("failed", decision.key, decision.type, "dependency-failed", detail)
            except Refusal as refusal:
                outcome = Outcome("failed", decision.key, decision.type, refusal.code, str(refusal))
            except ServiceError as error:
                outcome = Outcome.of_error(error, decision.key, decision.type)
                if error.code.startswith("github-") and not outcome.may_pass:
                    lasting_failure = error.code
            outcomes.append(self._report.add(outcome))
            if self.log and outcome.status == "written":
                self.log.count_a_write()
        return outcomes, lasting_failure

    def _verified(self, decision: Decision) -> Decision:
        write = decision.verdict
        if self._services is None or not isinstance(write, Write):
            return decision
        try:
            if write.needs_slack and self._settings.slack_bot_token is None:
                raise Refusal(_NO_TOKEN, "SLACK_BOT_TOKEN is not set. Add it to the repository's secrets.")
            if not write.needs_slack:
                self._services.github(write.scope.policy.home)  # Without a token, fail before any write.
            write.verify(self._services)
        except Refusal as refusal:
            return decision._replace(verdict=refusal)
        return decision

    def _carry_out(self, batch: Batch, gate: Gate, decision: Decision, before: list[Outcome]) -> Outcome:
        step, write = decision.step, decision.verdict
        if isinstance(write, ServiceError):
            raise write
        if step is None or not isinstance(write, Write):
            return _withheld(decision)
        is_early = step.concludes and any(outcome.status == "failed" for outcome in before)
        if is_early or (step.follows and not (before and _stands(before[-1]))):
            detail = "It records an output that was not written."
            return Outcome("skipped", decision.key, decision.type, "nothing-to-record", detail)
        # A turn's answer goes out in any case, or its request would stay open.
        if not step.concludes and any(
            self._made.get(name, Made()).is_gone for name in write.scope.referred_to
        ):
            if name := step.item.refers_as:
                self._made[name] = Made(is_gone=True)
            return Outcome(
                "skipped", decision.key, decision.type, "deleted", "What it refers to was deleted."
            )
        if write.scope.referred_to:  # Now with the real numbers.
            write = gate.plan(batch, step, self._made)
        if self._services is None:
            made = write.preview()
        else:
            made = earlier_draft(write, self._services) or _write_once(write, self._services)
        if self.log and made.repository and made.repository.lower() != write.scope.policy.home.lower():
            self.log.note(decision.key, write.scope.policy.home)  # Its own entry is in that repository's log.
        if name := step.item.refers_as:
            self._made[name] = made
        return _outcome(decision, write, made, is_written=self._services is not None)


def _outcome(decision: Decision, write: Write, made: Made, *, is_written: bool) -> Outcome:
    is_draft = made.kind == "draft"
    outcome = Outcome(
        "written" if is_written else "planned",
        decision.key,
        "create_issue" if is_draft else decision.type,
        made=made if is_written else Made(),
        redirected_from=decision.type if is_draft else None,
    )
    if made.is_gone:
        detail = "It was written before, and a person has deleted or moved it."
        return replace(outcome, status="skipped", code="deleted", detail=detail)
    if made.was_there:
        return replace(outcome, status="skipped", code="already-written", detail="Its marker is there.")
    if made.left_out:
        outcome = replace(outcome, code=made.left_out.code, detail=made.left_out.detail)
    return replace(outcome, plan=write.describe())


def _stands(outcome: Outcome) -> bool:
    is_there = outcome.status in ("planned", "written") or outcome.code == "already-written"
    return is_there and outcome.redirected_from is None


def _any_refused(decisions: list[Decision]) -> bool:
    return any(isinstance(decision.verdict, Refusal) for decision in decisions)


def _withheld(decision: Decision) -> Outcome:
    verdict = decision.verdict
    if isinstance(verdict, Refusal):
        return Outcome("refused", decision.key, decision.type, verdict.code, verdict.detail)
    if isinstance(verdict, NotNeeded):
        return Outcome("skipped", decision.key, decision.type, verdict.code, verdict.detail)
    return Outcome("skipped", decision.key, decision.type, "batch-refused", "Another item was refused.")


def _made_before(write: Write, services: Services) -> Made | None:
    # The log is read in any case, so that a marker which it lacks is added to it.
    logged = write.logged(services)
    found = write.find(services) or logged
    return found and replace(found, was_there=True)


def _write_once(write: Write, services: Services) -> Made:
    """Neither service takes an idempotency key, so this looks first.

    The caller is alone in its concurrency group, so nothing can write between the check and the write.
    """
    if found := _made_before(write, services):
        return found
    attempt = 0
    while True:
        try:
            return write.perform(services)
        except Unavailable as error:
            log.warning("the outcome of a write is unknown, so it is read back", extra={"cause": str(error)})
            services.retry_policy.pause(attempt)
            services.forget()
            if found := write.find(services):
                return found
            attempt += 1
            if attempt >= services.retry_policy.attempts:
                raise
