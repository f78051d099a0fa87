"""People add :white_check_mark: and :memo: all day. In a thread with no issue, those ask for nothing."""

from collections.abc import Sequence

from onrecord.core.skips import Skip
from onrecord.github.issue_references import IssueReferences
from onrecord.markup.from_slack import linked_urls
from onrecord.meanings import Meaning
from onrecord.reactions.requests import keys_on
from onrecord.records.slack import Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

NEED_AN_ISSUE = (Meaning.CONTEXT, Meaning.DONE)
NO_ISSUE = Skip(code="no-issue", detail="The thread has no issue.")


def signs_of_an_issue(thread: Sequence[Message], settings: Settings, slack: SlackSource) -> list[str]:
    """The ts of each message that suggests that the thread has an issue. Only GitHub can confirm it."""
    identity = slack.identity()
    references = [IssueReferences(name, settings.github_server_url) for name in settings.repositories]

    def is_a_sign(message: Message) -> bool:
        return (
            identity.wrote(message)
            or any(key.meaning not in NEED_AN_ISSUE for key in keys_on(message, settings))
            or any(each.issues_in(message) for each in references)
            # The repository may have been renamed.
            or any(
                url.startswith(settings.github_server_url) and "/issues/" in url
                for url in linked_urls(message)
            )
        )

    return [message.ts for message in thread if is_a_sign(message)]


def may_have_an_issue(thread: Sequence[Message], settings: Settings, slack: SlackSource) -> bool:
    """Where the app does not reply, or files with no emoji, an issue may have left no sign."""
    channel_id = thread[0].channel_id
    leaves_no_sign = not settings.posts_in(channel_id) or settings.channel(channel_id).file_every_message
    return bool(leaves_no_sign or signs_of_an_issue(thread, settings, slack))
