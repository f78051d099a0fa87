"""File the message as a candidate for the decision log."""

from actions.propose.reactions.capture import Capture
from actions.propose.reactions.replies import file_issue
from onrecord import labels
from safe_outputs.batch import Batch
from safe_outputs.templates.reactions import DecisionIssue


def propose(capture: Capture) -> Batch:
    related = [linked.link for linked in capture.linked()]
    wording = DecisionIssue(source=capture.source, copied=capture.copied, related=related)
    return file_issue(capture, "Decision Candidate", wording, [labels.DECISION_CANDIDATE])
