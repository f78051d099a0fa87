"""The requests that came from Slack: new, waiting for triage, and ageing."""

from actions.reports.findings import Figure, Findings, Reading
from actions.reports.phrases import line_for, owners, sentence, so_many
from actions.shared.phrases import count
from onrecord.conversation.keys import TASK_ISSUE
from onrecord.records import labels
from onrecord.records.github import Issue

DAYS = "monday"
_VERDICTS = (labels.TRIAGED, labels.NEEDS_MORE_INFO, labels.DUPLICATE)


def find(reading: Reading) -> Findings:
    limit = reading.options.ageing_days
    requests = [
        each
        for each in reading.work()
        if each.pull_request is None and (reading.options.labels or _is_a_request(each))
    ]
    waiting = sorted(filter(_waits, requests), key=lambda each: each.created_at or reading.now)
    ageing = [each for each in waiting if reading.days_since(each.created_at) >= limit]
    asked = [each for each in requests if each.is_open and _state(each) == "waiting for the reporter"]
    new = [each for each in requests if reading.is_recent(each.created_at)]
    closed = [each for each in requests if not each.is_open]

    def waited(issue: Issue) -> str:
        days = reading.days_since(issue.created_at)
        whose = f", assigned to {owners(issue)}" if issue.assignees else ""
        return f"waiting for {count(days, 'day') if days else 'less than a day'}{whose}"

    others = "Also waiting for triage" if ageing else "Waiting for triage"
    return Findings(
        headline=_headline(len(waiting), len(ageing)),
        attention=[line_for(each, waited(each)) for each in ageing],
        news=sentence(
            f"{count(len(new), 'request')} came in, and {so_many(len(closed), 'was', 'were')} closed"
        ),
        sections={
            others: [line_for(each, waited(each)) for each in waiting[len(ageing) :]],
            "Waiting for the reporter": [line_for(each) for each in asked],
            "New": [line_for(each, _state(each)) for each in new],
            "Closed": [line_for(each, _state(each)) for each in closed],
        },
        in_slack=[others],
        figures={
            "waiting": Figure("Waiting for triage", len(waiting)),
            "ageing": Figure("Ageing", len(ageing)),
        },
        terms=f"Ageing means waiting for triage for {count(limit, 'day')} or more.",
    )


def _is_a_request(issue: Issue) -> bool:
    """A task is being worked on, and nobody triages it."""
    return issue.has_label(labels.FROM_SLACK) and TASK_ISSUE not in issue.body.partition("\n")[0]


def _waits(issue: Issue) -> bool:
    return issue.is_open and not any(map(issue.has_label, _VERDICTS))


def _state(issue: Issue) -> str:
    if issue.has_label(labels.DUPLICATE) or issue.state_reason == "duplicate":
        return "a duplicate"
    if not issue.is_open:
        return "not planned" if issue.state_reason == "not_planned" else "done"
    if issue.has_label(labels.NEEDS_MORE_INFO):
        return "waiting for the reporter"
    return "waiting for triage" if _waits(issue) else "triaged"


def _headline(waiting: int, ageing: int) -> str:
    if waiting == 0:
        return "Nothing is waiting for triage."
    if waiting == 1:
        return f"1 request is waiting for triage{', and it is ageing' if ageing else ''}."
    return f"{waiting} requests are waiting for triage, and {so_many(ageing, 'is', 'are')} ageing."
