"""The conversation between a thread and its issue. Neither side passes on what onrecord itself wrote."""

from collections.abc import Iterator

from actions.gather.postbacks import IssueAndThread
from actions.propose.postbacks.news import News
from onrecord.triggers import output_key
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.templates.base import Link
from safe_outputs.templates.postbacks import CommentReply, SyncedComment
from safe_outputs.templates.reactions import Quote


def replies_for_issue(state: IssueAndThread) -> Iterator[Batch]:
    for reply in state.unsynced:
        said = reply.said
        quote = Quote.of(said.author, said.ts, said.permalink, said.markdown) if said else None
        wording = SyncedComment(permalink=reply.permalink, message=quote)
        yield Batch(
            f"slack-sync:{state.thread.channel_id}:{reply.ts}",
            [AddComment(item_number=state.issue.number, wording=wording)],
            by_rules=True,
            thread=state.thread,
            repository=state.repository,
        )


def comments_for_thread(state: IssueAndThread) -> Iterator[News]:
    for remark in state.remarks:
        if state.syncs and remark.command == "slack" and remark.by_writer and remark.text.strip():
            comment = remark.comment
            link = Link.to_issue(state.issue.number, comment.html_url)
            reply = CommentReply(issue=link, author=comment.user or "", text=remark.text.strip())
            subject = f"comment:{comment.id}"
            # Its author can write it again, whereas other news is kept until the refusal is cured.
            was_refused = output_key(f"{state.key_of(subject)}:refused", "slack_post_message") in state.heard
            yield News(subject, comment.created_at, reply, was_told=was_refused)
