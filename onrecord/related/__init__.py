"""Issues that are about the same thing, and the Slack threads that are tied to an issue."""

from onrecord.related.candidates import RelatedIssues
from onrecord.related.ranking import RankedIssue

__all__ = ["RankedIssue", "RelatedIssues"]
