"""The key of the comment that credits a change from Slack. It tells later runs what was done, by whom."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from onrecord.cards.controls import Control
from onrecord.cards.requests import Click
from onrecord.core.lazy_regex import lazy_regex
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.triggers import SlackThread, digest
from onrecord.records.github import Comment, Issue

_CREDIT = lazy_regex(rf"slack-postback:click:.*:({'|'.join(Control)}):(\w{{8}}):(\w{{8}}):add_comment:")
_BY_REACTION = "reaction"


class Credit(NamedTuple):
    control: Control
    # Digests of what was asked for, and of who asked.
    what: str
    who: str
    thread: SlackThread | None

    @classmethod
    def of(cls, click: Click) -> Self:
        asked = click.model_dump_json(include={"title", "description", "add", "remove", "same_as", "move_to"})
        what = _BY_REACTION if click.by_reaction else digest(asked)[:8]
        return cls(click.control, what, person(click.user_id), click.thread)

    @classmethod
    def parse(cls, key: str) -> Self | None:
        found = _CREDIT.match(key)
        return cls(Control(found[1]), found[2], found[3], Click.thread_in(key)) if found else None

    def key(self, click: Click) -> str:
        return f"{click.key}:{self.control}:{self.what}:{self.who}"


def person(user_id: str) -> str:
    return digest(user_id)[:8]


def credits_on(number: int, github: GitHubSource) -> Iterator[tuple[Credit, Comment]]:
    for comment in github.comments(number):
        if (marker := trusted_marker(comment, github)) and (credit := Credit.parse(marker.key)):
            yield credit, comment


def was_undone(issue: Issue, github: GitHubSource, *, by_reaction: bool = False) -> bool:
    """With `by_reaction`, only an Undo made by removing the reaction counts."""
    return (not issue.is_open and issue.state_reason == "not_planned") and any(
        each.control == Control.UNDO and (each.what == _BY_REACTION or not by_reaction)
        for each, _ in credits_on(issue.number, github)
    )
