"""Templates for a report that is added to the issue that it is the same as."""

from safe_outputs.templates.base import Earlier, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.outsiders import OutsideReply
from safe_outputs.templates.reactions import Captured, Quote

GOES_FURTHER = Footer("goes", "further")


class JoinedComment(Captured):
    name = "joined_comment"

    # How many threads have reported the issue, this one included.
    reports: int


class JoinedReply(SlackTemplate):
    name = "joined_reply"

    issue: Link | Earlier
    title: str
    reports: int
    is_closed: bool
    # The thread has been told of another issue.
    is_further: bool = False

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="also-recorded" if self.is_further else "recorded")


class JoinUndoneReply(SlackTemplate):
    name = "join_undone_reply"

    issue: Link

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="not-recorded")


class DuplicateComment(GitHubTemplate):
    name = "duplicate_comment"

    # None if this issue's readers may not know of it.
    duplicate: Link | None
    permalink: str
    # None where nothing may be copied.
    message: Quote | None
    # None for a thread that only added a note to the duplicate.
    reports: int | None
    # Set where this issue is a duplicate too.
    further: Footer | None = None
