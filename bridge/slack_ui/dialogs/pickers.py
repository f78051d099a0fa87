"""The menus of a repository's labels and people, which a card's dialogs and the form share."""

from collections.abc import Sequence

from bridge.slack_ui.dialogs.blocks import multi_select
from bridge.slack_ui.dialogs.payloads import Json
from onrecord.cards.admission import settable_labels
from onrecord.github.issue_fields import assignable_logins, label_names
from onrecord.github.reader import GitHubReader
from onrecord.settings import Settings

_MOST_LISTED = 500
# GitHub takes ten assignees.
_MOST_LABELS, _MOST_ASSIGNEES = 15, 10


def label_picker(github: GitHubReader, chosen: Sequence[str], settings: Settings) -> list[Json]:
    names = settable_labels(label_names(github, most=_MOST_LISTED), settings)
    return multi_select("labels", "Labels", names, settable_labels(chosen, settings), _MOST_LABELS)


def assignee_picker(github: GitHubReader, chosen: Sequence[str]) -> list[Json]:
    logins = assignable_logins(github, most=_MOST_LISTED)
    return multi_select("assignees", "Assignees", logins, chosen, _MOST_ASSIGNEES)
