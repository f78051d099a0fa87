"""Decision records: how a folder names them, and how to know the pull request that proposes one."""

from onrecord.keys.markers import marker_in
from onrecord.records.github import Issue

BRANCH_PREFIX = "onrecord/decision-"
DECISION_KEY = "slack-reaction-decision:"


def proposes_a_decision(issue: Issue) -> bool:
    """Goes by the marker alone. The caller must check that its author is trusted."""
    marker = marker_in(issue.body) if issue.pull_request is not None else None
    return marker is not None and marker.key.startswith(DECISION_KEY)
