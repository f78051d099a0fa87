"""The made-up repository: its issues, and what people and workflows did to them in the week."""

from datetime import UTC, datetime
from random import Random
from typing import Any

from onrecord.github.source import ACTIONS_BOT
from onrecord.keys.markers import Marker
from onrecord.records import labels
from onrecord.records.github import api_time
from safe_outputs.drafts.form import write_form

Record = dict[str, Any]
NAME = "example/made-up"
HOUR, DAY = 3600, 86_400
_MAINTAINER = "made-up-maintainer"


def moment(seconds: float) -> str:
    return api_time(datetime.fromtimestamp(seconds, UTC))


class MadeUpRepository:
    def __init__(self, chance: Random, now: int, server_url: str) -> None:
        self._chance, self._now, self._server_url = chance, now, server_url
        self.issues: list[Record] = []

    def url_of(self, issue: Record) -> str:
        return f"{self._server_url}/{NAME}/issues/{issue['number']}"

    def add(self, title: str, at: float, **fields: Any) -> Record:
        issue = {"number": len(self.issues) + 1, "title": title, "user": _MAINTAINER}
        self.issues.append(issue | {"created_at": moment(at), "updated_at": moment(at)} | fields)
        return self.issues[-1]

    def add_older(self, title: str) -> None:
        """The first is a launch, some of the rest belong to it, and two still wait for triage."""
        at = self._now - self._chance.randrange(8 * DAY, 90 * DAY)
        if not self.issues:
            self.add("[Launch] Version 2", self._now - 91 * DAY, labels=["launch"])
            return
        issue = self.add(title, at, labels=["bug"], assignees=[_MAINTAINER] * self._chance.randrange(2))
        if issue["number"] <= 4:
            issue["parent_issue_url"] = self.url_of(self.issues[0])  # Only its number is read.
        elif issue["number"] <= 6:
            issue["labels"] = [labels.FROM_SLACK, labels.TRIAGE_NEEDED]

    def add_filed(self, title: str, at: float, marker: Marker, permalink: str, turn: int) -> Record:
        """In turn, a maintainer triages, closes, asks about or leaves one. Its thread has not heard."""
        names = [labels.FROM_SLACK, labels.POSTBACK_SENT]
        body = f"{marker}\n> {title}\n\n**Source:** [Slack message]({permalink})"
        issue = self.add(f"[Slack Intake] {title}", at, body=body, user=ACTIONS_BOT)
        later = moment(min(at + self._chance.randrange(HOUR, 2 * DAY), self._now - HOUR))
        act = {"id": issue["number"], "created_at": later}
        event = act | {"actor": _MAINTAINER}
        outcomes: list[Record] = [
            {
                "labels": [*names, labels.TRIAGED],
                "events": [event | {"event": "labeled", "label": "triaged"}],
            },
            {"state": "closed", "closed_at": later, "events": [event | {"event": "closed"}]},
            {"comments": [act | {"user": _MAINTAINER, "body": "/ask Which account is this for?"}]},
            {"updated_at": moment(at)},
        ]
        issue |= {"labels": [*names, labels.TRIAGE_NEEDED], "updated_at": later} | outcomes[turn % 4]
        return issue

    def add_approved_draft(self, channel_id: str) -> None:
        item = {"type": "slack_post_message", "channel_id": channel_id}
        form = write_form(
            item | {"github_source_url": self.url_of(self.issues[0])}, "Version 2 is on staging."
        )
        self.add(
            f"[Draft] Approve a message to Slack channel {channel_id}",
            self._now - 2 * HOUR,
            body=f"{Marker(key='made-up:slack_post_message:1:draft')}\n{form}",
            user=ACTIONS_BOT,
            labels=[labels.DRAFT],
            comments=[{"id": len(self.issues) + 1, "user": _MAINTAINER, "body": "/send"}],
        )

    def as_fixture(self) -> Record:
        """With a nightly workflow, whose last run filed an issue."""
        runs: list[Record] = [
            {
                "id": night,
                "name": "Nightly",
                "conclusion": "failure" if night < 7 and self._chance.random() < 0.3 else "success",
                "created_at": moment(at := self._now - (7 - night) * DAY - 3 * HOUR),
                "updated_at": moment(at + 600),
                "receipt": [],
            }
            for night in range(1, 8)
        ]
        made = self.add("Nightly check", at + 300, body="Two tests are slow.", user=ACTIONS_BOT)
        runs[-1]["receipt"] = [{"type": "create_issue", "url": self.url_of(made), "number": made["number"]}]
        return {
            "repository": {"full_name": NAME, "private": True},
            "collaborators": [_MAINTAINER],
            "issues": self.issues,
            "workflows": [{"name": "Nightly", "path": ".github/workflows/nightly.yml"}],
            "workflow_runs": runs,
        }
