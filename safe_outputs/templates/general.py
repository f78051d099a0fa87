"""Templates that any job or agent can use."""

from typing import Literal

from onrecord.core.errors import NOT_GRANTED
from safe_outputs.templates.base import FreeText, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.outsiders import OutsideReply


class GitHubText(GitHubTemplate):
    name = "github_text"
    for_agents = True

    text: FreeText


class SlackText(SlackTemplate):
    name = "slack_text"
    suits_outsiders = True
    is_the_agents = True
    for_agents = True

    text: FreeText


class SlackLink(SlackTemplate):
    """Fixed words before the source link, for channels that take no free text."""

    name = "slack_link"
    for_agents = True

    subject: Literal["issue", "pull request", "discussion", "report", "release"] = "report"
    news: Literal["ready", "new", "updated", "closed", "failing"] = "ready"


class RefusalNotice(SlackTemplate):
    name = "refusal_notice"

    codes: list[str]
    run: Link | None = None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="trouble")


class FailureNotice(SlackTemplate):
    name = "failure_notice"

    code: str
    run: Link | None = None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="working" if self.code in NOT_GRANTED else "trouble")


class RepositoryLeftOut(SlackTemplate):
    name = "repository_left_out"

    repository: str
    cause: str


class MissingSlackToken(GitHubTemplate):
    name = "missing_slack_token"

    run: Link | None = None


class Draft(GitHubTemplate):
    name = "draft"

    summary: str
    reason: str
    # The two blocks that a reviewer edits are added after the template, so that no override can lose them.
    has_text: bool


class DraftVerdict(GitHubTemplate):
    name = "draft_verdict"

    verdict: Literal["sent", "discarded", "no-permission", "changed", "refused"]
    by: str
    result: Link | None = None
    problems: list[str] = []


class DraftDecided(SlackTemplate):
    name = "draft_decided"

    approved: bool
    result: Link

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="recorded" if self.approved else "not-recorded")


class ReviewedText(GitHubTemplate):
    """A body that went through review, with its collapsed block put back."""

    name = "reviewed_text"

    text: FreeText
    collapsed: FreeText = ""


class NotSentComment(GitHubTemplate):
    name = "not_sent_comment"
    codes: list[str]
    run: Link | None
