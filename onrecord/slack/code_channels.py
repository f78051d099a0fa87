"""Reads what a code channel holds beside its messages."""

from slack_sdk import WebClient

from onrecord.core.errors import tolerating
from onrecord.slack.reader import SlackReader
from onrecord.slack.source import SlackSource


def canvas_in(slack: SlackReader, channel_id: str) -> str | None:
    """The id of our own plan's canvas."""
    listed = slack.client.read(WebClient.agents_conversations_listViews, channel_id=channel_id)
    views = listed.get("session_views") or ()
    ours = (view for view in views if view.get("owner_bot_user_id") in (None, slack.identity().user_id))
    return next((view["file_id"] for view in ours if view.get("type") == "canvas"), None)


def read_canvas(slack: SlackReader, channel_id: str) -> tuple[str, list[tuple[str, str, str]]]:
    """The plan, and of each open comment its author, the words that it is on, and its text."""
    if (canvas_id := canvas_in(slack, channel_id)) is None:
        return "", []
    canvas = slack.client.read(
        WebClient.agents_conversations_getCanvas, channel=channel_id, canvas_id=canvas_id
    )
    return canvas.get("content") or "", [
        (each.get("user_id", ""), comment.get("quoted_text", ""), each.get("text", ""))
        for comment in canvas.get("comments") or ()
        if not comment.get("is_resolved")
        for each in (comment, *(comment.get("replies") or ()))
    ]


def address_of(slack: SlackSource, channel_id: str) -> str:
    return f"{slack.identity().url}archives/{channel_id}"


def is_in_use(slack: SlackSource, channel_id: str) -> bool:
    with tolerating("channel_not_found"):
        return not (isinstance(slack, SlackReader) and is_archived(slack, channel_id))
    return False


def is_archived(slack: SlackReader, channel_id: str) -> bool:
    """Now, and not when the channel was first looked up."""
    return bool(slack.channel_info(channel_id).get("is_archived"))
