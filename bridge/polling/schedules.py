"""When each job is due: by its workflow's `schedule`, or with `local` delivery by the settings."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bridge.triggers import jobs
from onrecord.core.cron import Cron
from onrecord.github.workflows import list_workflows
from onrecord.hub import runs_in
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.settings.schedules import LOCAL_SCHEDULES, OFF

# A job that quotes or checks another comes after it.
SCHEDULED = (
    jobs.SweepJob,
    jobs.RemindersJob,
    jobs.ContextJob,
    jobs.ReconcileJob,
    jobs.ReportsJob,
    jobs.ReportWatchJob,
)


@dataclass(frozen=True)
class Schedule:
    kind: type[jobs.JobKind]
    cron: Cron
    zone: ZoneInfo

    def last_due(self, now: datetime) -> datetime | None:
        return self.cron.last_due(now.astimezone(self.zone))


def schedules_of(repository: str, services: Services) -> list[Schedule]:
    settings = services.settings
    if settings.delivery == "local":
        return list(_in_settings(settings)) if settings.is_hub(repository) else []
    return list(_in_workflows(repository, services)) if runs_in(repository, services) == repository else []


def _in_settings(settings: Settings) -> Iterator[Schedule]:
    is_on = {"reminders": settings.reminders, "reports": settings.reports}
    lines = {job: line for job, line in LOCAL_SCHEDULES.items() if is_on.get(job)} | settings.schedules
    for kind in SCHEDULED:
        if (line := lines.get(kind.name, OFF)) != OFF:
            yield Schedule(kind, Cron.parse(line), ZoneInfo(settings.report_timezone))


def _in_workflows(repository: str, services: Services) -> Iterator[Schedule]:
    github = services.github(repository)
    # GitHub refuses to start a disabled workflow, even one that it disabled for inactivity.
    active = {each.path for each in list_workflows(github) if each.state == "active"}
    for kind in SCHEDULED:
        if (path := f".github/workflows/{kind().workflow(services.settings)}") in active:
            yield from _in_workflow(kind, github.file(path) or b"")


def _in_workflow(kind: type[jobs.JobKind], text: bytes) -> Iterator[Schedule]:
    """Skips a workflow with no input `key`, whose job would mistake the bridge's run for a manual one."""
    import yaml  # Only a bridge that runs the schedules needs it.

    with suppress(yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
        workflow = yaml.safe_load(text)
        events = workflow.get("on") or workflow[True]  # YAML 1.1 reads a bare `on` as true.
        if "key" in events["workflow_dispatch"]["inputs"]:
            for each in events["schedule"]:
                yield Schedule(kind, Cron.parse(each["cron"]), ZoneInfo(each.get("timezone", "UTC")))
