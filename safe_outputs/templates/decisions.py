"""Templates for a decision record, its pull request, and what its thread hears."""

from typing import Literal

from safe_outputs.templates.base import Earlier, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.outsiders import OutsideReply
from safe_outputs.templates.postbacks import NewsReply
from safe_outputs.templates.reactions import Captured


class DecisionRecord(Captured):
    """The record's body. Its heading is added in the style of the folder's other records."""

    name = "decision_record"

    related: list[Link | Earlier] = []


class DecisionPull(GitHubTemplate):
    name = "decision_pull"

    folder: str


class ProposedReply(SlackTemplate):
    name = "proposed_reply"

    pull: Link | Earlier

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="held")


class DecidedReply(NewsReply):
    name = "decided_reply"

    state: Literal["merged", "closed", "reopened"]

    def for_outsiders(self) -> SlackTemplate | None:
        """Outsiders are told only of a merge. A rejection should come from a person."""
        return OutsideReply(news="added") if self.state == "merged" else None
