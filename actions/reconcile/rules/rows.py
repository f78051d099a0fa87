"""Formats a finding as a row, with no more Slack text than the report's readers may see."""

import re
from dataclasses import dataclass
from datetime import date, datetime

from actions.reconcile.gather.remarks import Remark, may_copy
from actions.reconcile.gather.trackers import Tracker
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.findings import Finding
from actions.shared.phrases import day_name, quiet_url
from onrecord.language.render import render_messages
from onrecord.markup.redaction import redact
from onrecord.markup.shortening import shorten
from onrecord.records.github import Repository
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.templates.base import Link
from safe_outputs.templates.escaping import Hidden
from safe_outputs.templates.reconciler import IssueState, Row

_STATEMENT, _ABOUT, _EXCERPT, _TITLE, _NAME = 160, 110, 300, 70, 40
_MOST_ISSUES = 3
_SOURCES = {"comment": "comment", "transcript": "meeting"}


def day_shown(day: date, now: datetime) -> str:
    return day_name(day) + (f" {day.year}" if day.year != now.year else "")


@dataclass(frozen=True)
class Rows:
    settings: Settings
    slack: SlackSource
    repository: Repository
    now: datetime

    def row(self, finding: Finding, *, is_carried: bool = False) -> Row:
        commitment, remark = finding.commitment, finding.commitment.remark
        day = day_shown(remark.at.astimezone(commitment.zone).date(), self.now)
        url = self.slack.permalink(remark.message) if remark.message else quiet_url(remark.url)
        row = Row(
            mark=Hidden("finding", commitment.id),
            finding=finding.kind,
            reason=finding.reason,
            priority=finding.priority,
            signal="done_reaction" if commitment.is_reaction else commitment.kind,
            is_carried=is_carried,
            is_overdue=finding.is_overdue,
            source=Link(f"Slack message, {day}", url),
            in_slack=remark.message is not None,
            issues=[self._issue(each) for each in finding.trackers[:_MOST_ISSUES]],
            is_guess=finding.match.by == "title",
        )
        if not self._may_copy(remark):
            return row
        place = _SOURCES.get(commitment.conversation.source) or self._channel_name(remark)
        return row.model_copy(
            update=self._words(commitment) | {"source": Link(self._label(remark, day), url), "place": place}
        )

    def _words(self, commitment: Commitment) -> dict[str, object]:
        remark, about = commitment.remark, commitment.about
        whole = self._plain(remark, remark.text)
        # A secret may begin in one sentence and end in the next.
        is_clean = commitment.statement in redact(remark.text, self.settings.secrets)
        statement = self._plain(remark, commitment.statement) if is_clean else whole
        return {
            "statement": shorten(statement, _STATEMENT, at="clause"),
            "about": shorten(self._plain(about, about.text), _ABOUT, at="clause")
            if about is not remark and self._may_copy(about)
            else None,
            "excerpt": shorten(whole, _EXCERPT, at="clause")
            if len(whole) > min(len(statement), _STATEMENT)
            else None,
            "owner": self._name(commitment.owner, remark) if not commitment.is_reaction else None,
            "days": [day_shown(day, self.now) for day in commitment.days],
            "first_days": [day_shown(day, self.now) for day in commitment.first_days],
        }

    def _may_copy(self, remark: Remark) -> bool:
        return may_copy(remark, self.slack, self.repository, self.settings)

    def _plain(self, remark: Remark, text: str) -> str:
        text = redact(text, self.settings.secrets)
        if remark.message:
            bare = remark.message.model_copy(
                update={"text": text, "blocks": (), "attachments": (), "files": ()}
            )
            [rendered] = render_messages(
                [bare], self.slack, self.settings, repository_is_private=self.repository.private
            )
            # With its @, a name would have to be shown as code.
            text = re.sub(r"(?<!\S)@(?=\w)", "", redact(rendered.plain, self.settings.secrets))
        return " ".join(text.split())

    def _label(self, remark: Remark, day: str) -> str:
        unnamed = "Slack app" if remark.is_bot else "Slack participant" if remark.message else "Notes"
        return f"{self._name(remark.author, remark) or unnamed}, {day}"

    def _name(self, who: str | None, remark: Remark) -> str | None:
        message = remark.message
        if message and who and (who == message.user_id or f"<@{who}" in remark.text):
            if login := self.settings.people.get(who):
                return login
            user = self.slack.user(who)
            who = (user and user.name) or (message.author_name if who == message.user_id else None)
        return who and shorten(who, _NAME, at="clause")

    def _channel_name(self, remark: Remark) -> str | None:
        name = self.slack.channel(remark.message.channel_id).public_name if remark.message else None
        return name and f"#{name}"

    def _issue(self, tracker: Tracker) -> IssueState:
        issue = tracker.issue
        last_change = issue.closed_at or issue.updated_at
        return IssueState(
            link=Link.to_issue(issue.number, quiet_url(issue.html_url)),
            title=shorten(redact(issue.title, self.settings.secrets), _TITLE, at="clause"),
            assignees=[login for login in issue.assignees if login][:_MOST_ISSUES],
            due=tracker.due and day_shown(tracker.due, self.now),
            due_from=tracker.due_from,
            changed=last_change and day_shown(last_change.astimezone(self.now.tzinfo).date(), self.now),
        )
