"""`/ask` and `/slack`: the only comments that go to the thread, since a maintainer meant them for it."""

from collections.abc import Iterator

from actions.postbacks.gather import IssueAndThread
from actions.postbacks.replies import ends_the_wait
from actions.postbacks.rules.news import News
from actions.shared.issue_comments import IssueComment
from onrecord.records import labels
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.templates.postbacks import CommentReply, HowToAskComment, NeedsInfoReply

HOW_TO_ASK = "how-to-ask"


def commands_for_thread(state: IssueAndThread) -> Iterator[News]:
    for command in state.commands:
        # Its author can write it again, whereas other news is kept until the refusal is cured.
        if command.text and not state.was_refused(command):
            yield _question(command, state) if command.command == "ask" else _message(command, state)


def how_to_ask(state: IssueAndThread, *, after_a_label: bool) -> Batch | None:
    """Once for each issue."""
    key = state.key_of(HOW_TO_ASK)
    is_needed = after_a_label or any(each.command == "ask" and not each.text for each in state.commands)
    if not is_needed or state.issue.locked or state.has_commented("how-to-ask"):
        return None
    comment = AddComment(item_number=state.issue.number, wording=HowToAskComment(after_a_label=after_a_label))
    return Batch(key, [comment], by_rules=True, repository=state.repository)


def _message(command: IssueComment, state: IssueAndThread) -> News:
    comment = command.comment
    link = state.link(comment.html_url)
    reply = CommentReply(issue=link, author=comment.user or "", text=command.text)
    return News(command.subject, comment.created_at, reply, is_a_command=True)


def _question(command: IssueComment, state: IssueAndThread) -> News:
    issue, asked_at = state.issue, command.comment.created_at
    reply = NeedsInfoReply(
        issue=state.link(command.comment.html_url),
        asked_by=command.comment.user,
        question=command.text,
        replies_reach_the_issue=not issue.locked,
    )
    ends = (each.created_at for each in state.events if ends_the_wait(each))
    has_ended = state.is_answered or any(at and asked_at and at >= asked_at for at in ends)
    is_settled = state.was_posted(command.subject) and has_ended
    added = labels.WAITING_FOR_AN_ANSWER if issue.is_open and not is_settled else ()
    return News(command.subject, asked_at, reply, added, is_a_command=True)
