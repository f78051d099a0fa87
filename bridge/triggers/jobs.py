"""The triggers that no Slack event causes: a change on GitHub, or a scheduled time. Each starts one job."""

from typing import ClassVar

from bridge.inbox.trigger import Trigger
from bridge.triggers.base import Kind
from onrecord.hub.issue_jobs import DraftInputs, ForgetInputs
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


class JobKind(Kind):
    file: ClassVar[str]
    # The workflow's inputs besides `key`. The payload holds them.
    fields: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def trigger(cls, key: str, repository: str, at: float, **inputs: str) -> Trigger:
        """A later `at` runs it again. Repositories can share a key, so each stands in as the user."""
        return Trigger(key, repository.lower(), cls.name, "", "", round(at * 10**6), inputs, repository)

    def is_scheduled(self) -> bool:
        return not self.fields

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger:
        return trigger

    def workflow(self, settings: Settings) -> str:
        return self.file

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        return {"key": trigger.key} | {name: trigger.payload[name] for name in self.fields}


class PostbacksJob(JobKind):
    name, dispatch_type, fields = "postbacks", "slack_thread_reply", ("issue",)

    def workflow(self, settings: Settings) -> str:
        return settings.postback_workflow


class ForgetJob(JobKind):
    name, file, dispatch_type, fields = "forget", ForgetInputs.workflow, "slack_forget", ("issue",)


class DraftsJob(JobKind):
    name, file, dispatch_type, fields = "drafts", DraftInputs.workflow, "slack_draft", ("issue",)


class ReportBackJob(JobKind):
    """Only for `local` delivery: in Actions, the end of a run starts the workflow."""

    name, fields = "report-back", ("run-id",)


class RemindersJob(JobKind):
    name, dispatch_type = "reminders", "slack_reminder"

    def workflow(self, settings: Settings) -> str:
        return settings.reminder_workflow


class ContextJob(JobKind):
    name, file, dispatch_type = "context", "slack-context.yml", "slack_context"


class ReconcileJob(JobKind):
    name, file, dispatch_type = "reconcile", "slack-reconcile.yml", "slack_reconcile"


class ReportsJob(JobKind):
    name, file, dispatch_type = "reports", "slack-reports.yml", "slack_reports"


class ReportWatchJob(JobKind):
    name, file, dispatch_type = "report-watch", "slack-report-watch.yml", "slack_report_watch"


class SweepJob(JobKind):
    name, file, dispatch_type = "sweep", "slack-sweep.yml", "slack_sweep"
