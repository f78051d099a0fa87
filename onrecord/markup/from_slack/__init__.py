"""The content of a Slack message as GitHub Markdown or plain text.

Each of Slack's formats is read into one small tree, and both outputs are written from that.
"""

from onrecord.markup.from_slack.forms import FormField
from onrecord.markup.from_slack.message import (
    form_fields,
    linked_urls,
    mentioned_ids,
    subject_of,
    to_markdown,
    to_markdown_and_plain,
    to_plain,
    to_prose,
)
from onrecord.markup.from_slack.names import MentionedIds, Names, author_of, without_channel_names

__all__ = [
    "FormField",
    "MentionedIds",
    "Names",
    "author_of",
    "form_fields",
    "linked_urls",
    "mentioned_ids",
    "subject_of",
    "to_markdown",
    "to_markdown_and_plain",
    "to_plain",
    "to_prose",
    "without_channel_names",
]
