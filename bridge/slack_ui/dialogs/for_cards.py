"""The dialogs of Edit, Assign, Label, Same as… and Move: how each is drawn, and how its answers are read."""

import re
from dataclasses import replace

from bridge.slack_ui.dialogs import blocks
from bridge.slack_ui.dialogs.payloads import Json, View
from bridge.slack_ui.dialogs.pickers import assignee_picker, label_picker
from onrecord.cards.controls import Control, as_seen
from onrecord.cards.requests import Click
from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.core.skips import Skip
from onrecord.github.issue_references import without_prefix
from onrecord.records.github import Issue
from onrecord.related import RelatedIssues
from onrecord.services import Services

SUBMIT_LABELS = {
    Control.EDIT: "Save",
    Control.ASSIGN: "Save",
    Control.LABEL: "Save",
    Control.SAME_AS: "Close as duplicate",
    Control.MOVE: "Move",
}
_GONE = Skip(code="target-not-found", detail="That issue has been deleted or moved.")
_NOTHING_TO_CHOOSE = Skip(code="target-not-found", detail="GitHub has nothing to choose from for this issue.")


def title_of(click: Click) -> str:
    return f"#{click.card.number}: {click.control.label}"


def draw(click: Click, services: Services) -> Json | Skip:
    """From the issue as GitHub has it now, since the card may be behind."""
    card, github = click.card, services.github(click.card.repository)
    if (issue := github.issue(card.number)) is None:
        return _GONE
    is_public = not github.repository().private
    match click.control:
        case Control.EDIT:
            click = click.model_copy(update={"card": replace(card, seen=as_seen(issue.title))})
            parts = [
                blocks.text_input("title", "Title", issue.title),
                blocks.text_input(
                    "description",
                    "Description, in place of any added here before",
                    is_long=True,
                    optional=True,
                ),
                blocks.section(blocks.readers(card.repository, is_public)),
            ]
        case Control.ASSIGN:
            parts = assignee_picker(github, [*filter(None, issue.assignees)])
        case Control.LABEL:
            parts = label_picker(github, issue.labels, services.settings)
        case Control.SAME_AS:
            parts = _originals(issue, RelatedIssues(github))
        case _:
            parts = _destinations(card.repository, is_public, services)
    if not parts:
        return _NOTHING_TO_CHOOSE
    click = click.model_copy(update={"is_public": is_public})
    return blocks.dialog(title_of(click), SUBMIT_LABELS[click.control], click, parts)


def answers(click: Click, view: View) -> dict[str, object]:
    """The fields that the person changed. Raises Incomplete where Slack should keep the dialog open."""
    match click.control:
        case Control.EDIT:
            title = view.typed("title")
            if not title:
                raise blocks.Incomplete("title", "Give it a title.")
            changed = {"title": title != view.typed_at_first("title") and title}
            return blocks.without_empty(**changed, description=view.typed("description"))
        case Control.ASSIGN | Control.LABEL:
            name = "labels" if click.control == Control.LABEL else "assignees"
            now, before = view.chosen(name), view.chosen_at_first(name)
            return blocks.without_empty(
                add=[each for each in now if each not in before],
                remove=[each for each in before if each not in now],
            )
        case Control.SAME_AS:
            return {"same_as": _original_in(view, click.card.number)}
    return {"move_to": next(iter(view.chosen("repository")), None)}


def _originals(issue: Issue, related: RelatedIssues) -> list[Json]:
    matches = related.to(f"{without_prefix(issue.title)}\n{issue.body}", [issue.number], may_search=True)
    return [
        *blocks.issue_choice("original", "It is the same as", matches, "The issue whose number I type below"),
        blocks.text_input("number", "The original's number", optional=bool(matches)),
        blocks.section(
            f"#{issue.number} will be closed, and this thread will hear what becomes of the original."
        ),
    ]


def _original_in(view: View, own: int) -> int:
    chosen, typed = {*view.chosen("original")} - {blocks.NONE}, view.typed("number").removeprefix("#")
    named = chosen | {typed} - {""}
    if len(named) > 1:
        raise blocks.Incomplete("number", "Choose an issue above or type a number, but not both.")
    number = next(iter(named), "")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", number) or int(number) == own:
        raise blocks.Incomplete("number", "Type the number of another issue in this repository, such as 12.")
    return int(number)


def _destinations(repository: str, is_public: bool, services: Services) -> list[Json]:
    """GitHub moves an issue only within one owner, and never from private to public."""
    owner, options = repository.lower().partition("/")[0], {}
    for name in services.settings.repositories:
        if name.lower() != repository.lower() and name.lower().startswith(f"{owner}/"):
            with tolerating(404, NOT_INSTALLED):
                is_private = services.github(name).repository().private
                if is_private or is_public:
                    options[name] = f"{name} ({'private' if is_private else 'public'})"
    return [blocks.select("repository", "Move it to", options)] if options else []
