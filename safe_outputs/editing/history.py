"""Uses GitHub's edit history to find which lines are ours, in a body with no end mark."""

import re
from collections.abc import Sequence

from onrecord.forget.end_mark import Divided, divided_by_digests, line_digest, lines_of, without_end_mark
from onrecord.github.reader import GitHubReader
from onrecord.github.revisions import revisions_of
from onrecord.records.github import Issue

# With this many, GitHub may have dropped those after the first.
_MOST_KEPT = 100
_DELETED = ("", "deleted")
_UPDATES = re.compile(r"<!-- onrecord:v1 updates=[0-9a-f,]+ -->")


def divided_by_history(issue: Issue, github: GitHubReader) -> Divided:
    """A line that the history does not show to be ours counts as a person's."""
    revisions = revisions_of(issue.number, github)
    if len(revisions) >= _MOST_KEPT:
        revisions.insert(1, (None, ""))
    ours: list[str] = []
    before: str | None = None
    for login, body in revisions or [(issue.user, issue.body)]:
        if github.is_ours(login) and _is_by_the_gate(body, before):
            ours = _ours_after(ours, _digests(before or ""), _digests(body))
        before = body
    return divided_by_digests(lines_of(without_end_mark(issue.body)), ours)


def _is_by_the_gate(body: str, before: str | None) -> bool:
    """With a personal token, its owner's own edits come under the same login. Ours leave a marker."""
    if before is None:
        return True
    # After a revision that someone deleted, there is no telling who added what.
    return before not in _DELETED and _UPDATES.findall(body) != _UPDATES.findall(before)


def _ours_after(ours: Sequence[str], before: Sequence[str], after: Sequence[str]) -> list[str]:
    """Lines that a person removed stay listed, as they do in an end mark."""
    theirs, present = set(before) - set(ours), {*before, *after}
    return [*(each for each in ours if each not in present), *(each for each in after if each not in theirs)]


def _digests(body: str) -> list[str]:
    return [line_digest(text) for text in lines_of(without_end_mark(body)) if text.strip()]
