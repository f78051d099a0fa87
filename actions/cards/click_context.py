"""One click on a card, with the current state of its issue.

A credit is our comment that says who made a change from Slack. It also marks the click as done.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from actions.runtime.session import LiveSession, Session
from onrecord.cards.credits import Credit, credits_on
from onrecord.cards.requests import Click
from onrecord.github.source import GitHubSource
from onrecord.keys.triggers import output_key
from onrecord.records.github import Issue, IssueEvent
from onrecord.records.slack import time_of
from onrecord.write_log.transfers import Followed, follow
from safe_outputs.issues import find_comment


def locate(repository: str, number: int, session: Session) -> Followed | None:
    """Finds the issue, even if it was transferred to another repository."""
    if issue := session.github(repository).issue(number):
        return Followed(issue, session.github(repository))
    if isinstance(session, LiveSession):
        return follow(number, session.services.github(repository), session.services)
    return None


@dataclass(frozen=True)
class ClickContext:
    click: Click
    issue: Issue
    github: GitHubSource
    session: Session

    @property
    def repository(self) -> str:
        return self.github.repository().full_name

    @property
    def key(self) -> str:
        return Credit.of(self.click).key(self.click)

    @cached_property
    def events(self) -> Sequence[IssueEvent]:
        return self.github.events(self.issue.number)

    def events_since_the_click(self) -> Iterator[IssueEvent]:
        return (each for each in self.events if self._is_since_the_click(each.created_at))

    def was_carried_out(self) -> bool:
        key = output_key(self.key, "add_comment")
        return key in self.github.write_log() or bool(find_comment(self.github, self.issue.number, key))

    def is_a_repeat(self) -> bool:
        """Another click for the same change has been carried out since, as with a double click."""
        mine = Credit.of(self.click)
        return any(
            (credit.control, credit.what, credit.thread) == (mine.control, mine.what, mine.thread)
            and self._is_since_the_click(comment.created_at)
            for credit, comment in credits_on(self.issue.number, self.github)
        )

    def is_uncredited(self, event: IssueEvent) -> bool:
        """Whether onrecord caused the event, and has written no credit since."""
        times = (comment.created_at for _, comment in credits_on(self.issue.number, self.github))
        is_credited = any(at and event.created_at and at >= event.created_at for at in times)
        return self.github.is_ours(event.actor) and not is_credited

    @cached_property
    def by(self) -> str:
        """Who clicked, for the credit. Their Slack name is used only where text may be copied."""
        click, session = self.click, self.session
        login = session.settings.people.get(click.user_id)
        may_name = session.publisher.audiences.may_copy(click.channel_id, self.repository)
        user = session.slack.user(click.user_id) if may_name else None
        if user and user.name:
            return f"{user.name} ({login})" if login else user.name
        return login or f"member {click.user_id}"

    def _is_since_the_click(self, moment: datetime | None) -> bool:
        return moment is not None and moment >= time_of(self.click.at)
