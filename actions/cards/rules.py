"""Decides what a click changes, or why it may not. Each reason is worded for the person who clicked."""

from collections.abc import Callable

from actions.cards.click_context import ClickContext
from actions.forget.texts import Text
from onrecord.audience import may_go
from onrecord.cards.controls import Control, as_seen
from onrecord.cards.credits import Credit, person
from onrecord.cards.rights import settable_labels
from onrecord.core.skips import Skip
from onrecord.github.issue_fields import can_be_assigned
from onrecord.github.reader import GitHubReader
from onrecord.github.source import trusted_marker
from onrecord.keys.triggers import ReactionKey
from onrecord.markup.for_github import github_title
from onrecord.reactions.every_message import is_asked_for
from onrecord.records import labels
from onrecord.records.github import IssueEvent
from safe_outputs.outputs.change_issue import Change

_STALE = Skip(
    code="changed-meanwhile", detail="Someone has changed that meanwhile. Look again, then ask again."
)
LOCKED = Skip(code="not-possible", detail="The issue is locked, so it can be changed only on GitHub.")
_CLOSED = Skip(code="not-possible", detail="The issue is closed already.")
# GitHub records these events for people who have not touched the issue.
_PASSIVE = ("mentioned", "subscribed", "unsubscribed")
_KINDS = {
    Control.EDIT: ("renamed",),
    Control.MOVE: ("transferred",),
    **dict.fromkeys((Control.CLOSE, Control.SAME_AS, Control.UNDO), ("closed", "reopened")),
}


def decide(context: ClickContext) -> Change | Skip:
    """Returns the change to make, or why not. For a move it is empty, since `TransferIssue` does that."""
    if context.issue.locked:
        return LOCKED
    if any(not context.github.is_ours(each.actor) for each in _competing_events(context)):
        return _STALE
    return _RULES[context.click.control](context)


def was_begun(context: ClickContext) -> bool:
    """Whether a run made the change, and stopped before it gave the credit."""
    return any(map(context.is_uncredited, _competing_events(context)))


def _competing_events(context: ClickContext) -> list[IssueEvent]:
    """The issue's events since the click that touch the same field, label or assignee."""
    click = context.click
    names, kinds = {name.casefold() for name in (*click.add, *click.remove)}, _KINDS.get(click.control, ())
    return [
        each
        for each in context.events_since_the_click()
        if each.event in kinds or (each.label or each.assignee or "").casefold() in names
    ]


def _edit(context: ClickContext) -> Change | Skip:
    click, issue = context.click, context.issue
    if not (click.is_public or context.github.repository().private):
        return _not_possible(
            "Anyone can read that issue, and the dialog did not say so. Please open it again."
        )
    if click.title is None:
        return Change()
    if not (title := github_title(click.title, secrets=context.session.settings.secrets)):
        return _not_possible("A title needs some text.")
    is_current = title == issue.title or click.card.seen in ("", as_seen(issue.title))
    return Change(title=title) if is_current else _STALE


def _assign(context: ClickContext) -> Change | Skip:
    click, github = context.click, context.github
    for login in click.add:
        if isinstance(github, GitHubReader) and not can_be_assigned(github, login):
            return _not_possible(f"{login} cannot be assigned in that repository.")
    return Change(assign=click.add, unassign=click.remove)


def _label(context: ClickContext) -> Change | Skip:
    click = context.click
    for name in (*click.add, *click.remove):
        if not settable_labels([name], context.session.settings):
            return _not_possible(f"The label {name} can be changed only on GitHub.")
    return Change(add_labels=click.add, remove_labels=click.remove)


def _same_as(context: ClickContext) -> Change | Skip:
    number = context.click.same_as
    has_moved = context.repository.lower() != context.click.card.repository.lower()
    if has_moved:  # The number was one of the other repository's.
        return _STALE
    original = context.github.issue(number) if number and number != context.issue.number else None
    if original is None or original.pull_request is not None or original.has_label(labels.DRAFT):
        return _not_possible(f"There is no other issue #{number} in that repository.")
    if original.state_reason == "duplicate":
        return _not_possible(f"#{number} is itself a duplicate. Choose the issue that it points to.")
    return _closing(context, Change(close_as="duplicate", duplicate_of=number))


def _close(context: ClickContext) -> Change | Skip:
    return _closing(context, Change(close_as="completed"))


def _undo(context: ClickContext) -> Change | Skip:
    decided = _closing(context, Change(close_as="not_planned"))
    if context.click.by_reaction and context.issue.is_open and _is_asked_for_again(context):
        return _not_possible("The reaction is back, so the issue stays.")
    if isinstance(decided, Change) and context.issue.is_open and _others_worked_on_it(context):
        detail = "Someone else has worked on the issue, so it stays. You can still remove the copied text."
        return Skip(code="changed-meanwhile", detail=detail)
    return decided


def _is_asked_for_again(context: ClickContext) -> bool:
    marker, slack = trusted_marker(context.issue, context.github), context.session.slack
    key = ReactionKey.parse(marker.key) if marker else None
    message = key and slack.message(key.channel_id, key.ts)
    return bool(key and message and is_asked_for(key, message, context.session.settings, slack.identity()))


def _closing(context: ClickContext, change: Change) -> Change | Skip:
    is_half_done = context.issue.state_reason == change.close_as and was_begun(context)
    return change if context.issue.is_open or is_half_done else _CLOSED


def _others_worked_on_it(context: ClickContext) -> bool:
    card, github, issue = context.click.card, context.github, context.issue
    owners = [each for each in (card.author, card.filed_by, context.click.user_id) if each]
    logins = {context.session.settings.people.get(each, "").lower() for each in owners}

    def is_someone_else(login: str | None) -> bool:
        name = (login or "ghost").lower()
        return not (name in logins or name.endswith("[bot]") or github.is_ours(name))

    def is_work(key: str) -> bool:
        """Whether our comment with that key shows that someone else has worked on the issue."""
        if credit := Credit.parse(key):
            return credit.who not in map(person, owners)
        return not key.startswith(("slack-sync:", "slack-postback:"))

    comments, body = github.comments(issue.number), Text.of(issue, github)
    markers = filter(None, (trusted_marker(each, github) for each in comments))
    return (
        any(is_someone_else(each.actor) for each in context.events if each.event not in _PASSIVE)
        or any(is_someone_else(each.user) for each in comments)
        or any(is_work(each.key) or each.thread not in (None, context.click.thread) for each in markers)
        or bool(body and body.parts.theirs)
        or bool(github.linked_pulls(issue.number))
    )


def _move(context: ClickContext) -> Change | Skip:
    here, to, session = context.repository, context.click.move_to or "", context.session
    if to.lower() == here.lower():
        return Change()
    if here.lower() != context.click.card.repository.lower():
        return _STALE
    if not context.issue.is_open:
        return _CLOSED
    is_known = to.lower() in map(str.lower, session.settings.repositories)
    if not is_known or to.lower().partition("/")[0] != here.lower().partition("/")[0]:
        return _not_possible(
            "An issue can move only to another of the team's repositories with the same owner."
        )
    if not may_go(
        *map(session.publisher.audiences.of_repository, (here, session.settings.as_configured(to)))
    ):
        return _not_possible("An issue cannot move from a private repository to a public one.")
    return Change()


def _not_possible(detail: str) -> Skip:
    return Skip(code="not-possible", detail=detail)


_RULES: dict[Control, Callable[[ClickContext], Change | Skip]] = {
    Control.EDIT: _edit,
    Control.ASSIGN: _assign,
    Control.LABEL: _label,
    Control.SAME_AS: _same_as,
    Control.MOVE: _move,
    Control.CLOSE: _close,
    Control.UNDO: _undo,
}
