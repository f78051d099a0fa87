"""Templates for reactions."""

from collections.abc import Iterable
from typing import Self

from onrecord.meanings import Meaning
from onrecord.records.slack import time_of
from onrecord.related import RankedIssue
from safe_outputs.templates.base import Earlier, Fields, FreeText, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.outsiders import OutsideReply


class Source(Fields):
    key: str
    permalink: str
    date: str
    # Empty where the channel files every message.
    emoji: str
    # Unset where nothing may be copied.
    channel: str | None = None
    asked_by: str | None = None


class Quote(Fields):
    author: str
    time: str
    permalink: str
    text: FreeText
    images: list[Link] = []

    @classmethod
    def of(cls, author: str, ts: str, permalink: str, markdown: str, images: Iterable[Link] = ()) -> Self:
        return cls(
            author=author,
            time=f"{time_of(ts):%Y-%m-%d %H:%M} UTC",
            permalink=permalink,
            text=markdown,
            images=list(images),
        )


class Copied(Fields):
    summary: str
    author: str
    messages: list[Quote]
    in_thread: int
    # The messages again, in three parts: the reporter's account, what adds most to it, and the rest.
    report: list[Quote] = []
    findings: list[Quote] = []
    others: list[Quote] = []


class Similar(Fields):
    issue: Link
    # Empty if a stranger wrote it.
    title: str
    likely: bool = False
    is_closed: bool = False

    @classmethod
    def of(cls, match: RankedIssue) -> Self:
        issue = match.issue
        link = Link.to_issue(issue.number, issue.html_url)
        return cls(issue=link, title=issue.title, likely=match.likely, is_closed=not issue.is_open)


class Captured(GitHubTemplate):
    source: Source
    copied: Copied | None

    @property
    def may_quote_slack(self) -> bool:
        return bool(self.copied or self.source.channel or self.source.asked_by)


class IntakeIssue(Captured):
    name = "intake_issue"

    similar: list[Similar] = []
    # The thread's last message when it was filed. Sync starts after it.
    read_to: Footer | None = None


class FormSection(Fields):
    label: str
    answer: FreeText
    # Whether this question asks what the problem is.
    is_main: bool = False


class FormIssue(IntakeIssue):
    """Its sections hold Slack's words only if it has `copied` too."""

    name = "form_issue"

    sections: list[FormSection]


class DecisionIssue(Captured):
    name = "decision_issue"

    related: list[Link | Earlier] = []


class RiskIssue(Captured):
    name = "risk_issue"

    launch: Link | Earlier | None = None


class DeclaredIssue(Captured):
    name = "declared_issue"

    heading: str


class ModelSummary(GitHubTemplate):
    name = "model_summary"

    summary: str

    @property
    def may_quote_slack(self) -> bool:
        return True


class IntakeComment(Captured):
    name = "intake_comment"


class AlertComment(Captured):
    name = "alert_comment"

    is_over: bool


class NoteComment(Captured):
    name = "note_comment"


class RiskComment(Captured):
    name = "risk_comment"


class DoneComment(Captured):
    name = "done_comment"


class FiledReply(SlackTemplate):
    name = "filed_reply"

    meaning: Meaning
    issue: Link | Earlier
    title: str
    # Where a route chose another than the channel's.
    repository: str | None = None
    # The thread has been told of another issue.
    is_further: bool = False

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="also-recorded" if self.is_further else "recorded")


class CommentedReply(SlackTemplate):
    name = "commented_reply"

    meaning: Meaning
    comment: Link | Earlier
    is_closed: bool

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="added")


class HeldReply(SlackTemplate):
    name = "held_reply"

    draft: Link | Earlier

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="held")


class WhichIssueNotice(SlackTemplate):
    name = "which_issue_notice"

    emoji: str
    candidates: list[Link | Earlier]
    intake_emoji: str | None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="not-recorded")


class MovedNotice(SlackTemplate):
    name = "moved_notice"

    emoji: str
    issue: Link | Earlier

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="not-recorded")


class LeftOutNotice(SlackTemplate):
    name = "left_out_notice"

    emoji: str
    problems: list[str]


class FloodNotice(SlackTemplate):
    name = "flood_notice"

    # The intake emoji, if it is on there.
    emoji: str | None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="too-many")


class DeletedNotice(SlackTemplate):
    """Shown only to those who reacted."""

    name = "deleted_notice"

    emoji: str
    message: Link
    was_undone: bool = False

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="not-recorded")
