"""Creates a task's code channel, updates its diff view, and archives it."""

from collections.abc import Iterator

from actions.mentions.turn.brief import Turn
from actions.mentions.turn.parts import with_earlier_parts
from actions.mentions.turn.task_work import Task
from actions.runtime.session import LiveSession
from onrecord.conversation.requests import Conversation
from onrecord.git.credential_files import holds_credentials
from onrecord.github.pulls import files_of_pull
from onrecord.github.reader import GitHubReader
from onrecord.keys.triggers import SlackThread
from onrecord.records.slack import time_of
from onrecord.settings import Settings
from onrecord.slack.code_channels import is_archived
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.outputs.archive_code_channel import ArchiveCodeChannel
from safe_outputs.outputs.close_issue import CloseIssue
from safe_outputs.outputs.create_code_channel import CreateCodeChannel
from safe_outputs.templates.tasks import TaskEnded


def may_get_a_channel(turn: Turn, settings: Settings) -> bool:
    is_wanted = settings.uses_code_channels and turn.opens_the_task
    return is_wanted and not (turn.thread.is_whole_channel or turn.is_outside)


def creation(turn: Turn, task: Task, name: str) -> Batch:
    """Keyed by the task, so that a later turn gets the same channel."""
    origin = turn.thread.channel_id
    item = CreateCodeChannel(name_of_task=name, origin_channel_id=origin, origin_ts=turn.consumes[0])
    return turn.rules_batch(f"slack-task:{turn.repository}:{task.number}", item, thread=turn.thread)


def moved_into(channel_id: str, turn: Turn, slack: SlackSource) -> Turn:
    thread = SlackThread.whole_channel(channel_id, slack.channel(channel_id).created)
    posted = slack.history(channel_id, time_of(thread.ts))
    return with_earlier_parts(turn.model_copy(update={"thread": thread}), posted, slack.identity())


def diff_of(task: Task, github: GitHubReader) -> Iterator[str]:
    """The diff from GitHub, since the agent's account of it is not trusted."""
    if task.pull_number is None:
        return
    for file in files_of_pull(github, task.pull_number):
        old, new = file.get("previous_filename", file["filename"]), file["filename"]
        if not (holds_credentials(old) or holds_credentials(new)):
            before = "/dev/null" if file["status"] == "added" else f"a/{old}"
            after = "/dev/null" if file["status"] == "removed" else f"b/{new}"
            yield f"diff --git a/{old} b/{new}\n--- {before}\n+++ {after}\n{file.get('patch', '')}\n"


def settle_channel(channel: SlackThread, conversation: Conversation, session: LiveSession) -> None:
    """A channel that was archived ends its task, and a task that is over ends its channel."""
    notes, key = conversation.task, f"slack-task:{channel.channel_id}"
    if notes.number and is_archived(session.services.slack, channel.channel_id):
        closing = CloseIssue(issue_number=notes.number, state_reason="not_planned", wording=TaskEnded())
        # The issue is our own record of the task, and a person has ended that.
        batch = Batch(
            f"{key}:{notes.number}", [closing], by_rules=True, reviewed=True, repository=notes.repository
        )
        session.publisher.publish_quietly(batch)
    elif notes.summary_ts and not conversation.pending:
        archiving = ArchiveCodeChannel(channel_id=channel.channel_id, summary_ts=notes.summary_ts)
        session.publisher.publish_quietly(Batch(key, [archiving], by_rules=True, admitted=channel.channel_id))
