"""The menus of a repository's labels and people, which a card's dialogs and the form share."""

from collections.abc import Sequence

from bridge.slack_ui.dialogs.blocks import multi_select
from bridge.slack_ui.dialogs.payloads import Json
from onrecord.cards.rights import settable_labels
from onrecord.github.issue_fields import assignable_logins, label_names
from onrecord.github.reader import GitHubReader
from onrecord.settings import Settings
from onrecord.settings.routes import MOST_ASSIGNEES

_MOST_LISTED = 500
_MOST_LABELS = 15


def label_picker(github: GitHubReader, chosen: Sequence[str], settings: Settings) -> list[Json]:
    names = settable_labels(label_names(github, most=_MOST_LISTED), settings)
    return multi_select("labels", "Labels", names, settable_labels(chosen, settings), _MOST_LABELS)


def assignee_picker(github: GitHubReader, chosen: Sequence[str]) -> list[Json]:
    logins = assignable_logins(github, most=_MOST_LISTED)
    return multi_select("assignees", "Assignees", logins, chosen, MOST_ASSIGNEES)
