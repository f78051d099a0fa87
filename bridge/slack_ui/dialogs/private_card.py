"""Gives a member an issue's card again in private, since Slack forgets a private message on reload."""

from bridge.slack_ui.notifier import live_publisher
from onrecord.github.source import issue_number_in, trusted_marker
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.reactions.every_message import is_filed_automatically
from onrecord.reactions.requests import allowed_asks
from onrecord.records.github import Issue
from onrecord.records.slack import Message
from onrecord.services import Services
from safe_outputs.batch import Batch
from safe_outputs.cards import Card
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.templates.base import Link
from safe_outputs.templates.reactions import CommentedReply, FiledReply


def private_card(reply: Message, user_id: str, services: Services) -> str:
    """For the shortcut on one of the app's own messages. Returns what the dialog is to say."""
    slack, settings = services.slack, services.settings
    ours = next(iter(own_messages([reply], slack.identity()).values()), None)
    issue = _issue_at(ours.github_url or "", services) if ours else None
    marker = issue and trusted_marker(issue, services.github(issue.repository))
    thread = SlackThread(channel_id=reply.channel_id, ts=reply.root_ts)
    is_joined = not (marker and marker.thread == thread)
    source = ours if is_joined else marker
    key = ReactionKey.parse(source.key) if source else None
    if not (issue and key) or (is_joined and key.meaning != Meaning.INTAKE):
        return "That message is my own. Use this on the message that you want to file."
    reported = slack.message(key.channel_id, key.ts)
    author = reported.user_id if reported and not reported.is_from_bot else None
    asks = allowed_asks(key, reported, settings, slack) if reported else []
    is_unasked = reported and is_filed_automatically(reported, settings, slack.identity())
    filer = asks[0].user_id if asks else slack.identity().user_id if is_unasked else None
    link = Link.to_issue(issue.number, issue.html_url)
    repository = settings.unless_usual(issue.repository, thread.channel_id)
    filed = FiledReply(meaning=key.meaning, issue=link, title=issue.title, repository=repository)
    joined = CommentedReply(meaning=key.meaning, comment=link, is_closed=not issue.is_open)
    item = SlackPostEphemeral(
        channel_id=thread.channel_id,
        user_id=user_id,
        wording=joined if is_joined else filed,
        card=Card(issue, thread, author or "", filer or "", is_joined=is_joined),
    )
    batch = Batch(f"{key}:private-card", [item], by_rules=True, repository=issue.repository)
    [outcome] = live_publisher(settings).publish_quietly(batch)
    if outcome.status != "written":
        return f"I could not show the card of #{issue.number} ({outcome.code})."
    return f"The card of #{issue.number} is now in the thread, where only you can see it."


def _issue_at(url: str, services: Services) -> Issue | None:
    settings = services.settings
    for name in settings.repositories:
        if number := issue_number_in(url, server_url=settings.github_server_url, repository=name):
            return services.github(name).issue(number)
    return None
