"""Templates for post-backs to a thread, and for the comments copied from it."""

from typing import Literal

from pydantic import InstanceOf

from safe_outputs.templates.base import FreeText, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.outsiders import OutsideMessage, OutsideReply
from safe_outputs.templates.reactions import Quote


class NewsReply(SlackTemplate):
    quotes_the_repository = True

    issue: Link


class TriagedReply(NewsReply):
    name = "triaged_reply"
    labels: list[str]

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="accepted")


class NeedsInfoReply(NewsReply):
    name = "needs_info_reply"
    asked_by: str | None = None
    question: FreeText = ""
    replies_reach_the_issue: bool

    def for_outsiders(self) -> SlackTemplate | None:
        if self.question:
            return OutsideMessage(text=self.question, is_a_question=True)
        return OutsideReply(news="needs-info")


class DuplicateReply(NewsReply):
    name = "duplicate_reply"
    original: Link | None
    title: str = ""

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="duplicate")


class StateReply(NewsReply):
    name = "state_reply"
    state: Literal["completed", "not_planned", "reopened"]
    title: str = ""
    # The one that fixed it.
    pull: Link | None = None
    # For outsiders: the thread has another issue, of which this is not true.
    is_partial: bool = False

    def for_outsiders(self) -> SlackTemplate | None:
        if self.is_partial:
            return OutsideReply(news="partly-done" if self.state == "completed" else "partly-not-planned")
        return OutsideReply(news=self.state)


class CommentReply(NewsReply):
    name = "comment_reply"
    author: str
    text: FreeText

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideMessage(text=self.text, is_a_question=False)


class SyncedComment(GitHubTemplate):
    name = "synced_comment"
    permalink: str
    # None where nothing may be copied.
    message: Quote | None
    is_deleted: bool = False
    # Which edit of the reply this is.
    version: InstanceOf[Footer] | None = None


class HowToAskComment(GitHubTemplate):
    name = "how_to_ask_comment"
    after_a_label: bool


class NotToldComment(GitHubTemplate):
    name = "not_told_comment"
    about: Literal["comment", "news", "thread"]
    number: int
    # Slack's error.
    code: str
    remedy: str
    workflow: str
    # The issue's repository, if the workflow is in another.
    repository: str | None = None


class Nudge(SlackTemplate):
    name = "nudge"

    issue: Link
    hours: str
