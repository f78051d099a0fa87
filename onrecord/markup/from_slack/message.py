"""A whole message: its text or blocks, then its attachments and files."""

import re

from onrecord.core.invisible import without_colours
from onrecord.markup.from_slack.attachments import MayQuote, read_attachments
from onrecord.markup.from_slack.block_kit import read_blocks
from onrecord.markup.from_slack.files import email_subject, is_email, read_file
from onrecord.markup.from_slack.forms import FormField, read_workflow_form
from onrecord.markup.from_slack.mrkdwn import read_mrkdwn
from onrecord.markup.from_slack.names import MentionedIds, NameLookup, Names
from onrecord.markup.from_slack.tree import Block, Code, Table, Unread, lines_in
from onrecord.markup.from_slack.write import write_markdown, write_plain
from onrecord.records.slack import Message

_NO_NAMES = Names()
_MARKUP = re.compile(r"[<>&`*_~]|:\S|\[[0-9]")
_MENTION_START = re.compile("<[@#!]")


def to_markdown(message: Message, names: Names, *, may_quote: MayQuote) -> str:
    """All that the message shows. Faithful, so neither redacted nor safe to post as it is.

    `may_quote` is asked about the channel of each forwarded message (None where that is unknown).
    """
    return write_markdown(_read(message, NameLookup(names), may_quote))


def to_markdown_and_plain(message: Message, names: Names, *, may_quote: MayQuote) -> tuple[str, str]:
    """Both from one reading."""
    blocks, text = _read(message, NameLookup(names), may_quote), _words_only(message)
    return write_markdown(blocks), write_plain(blocks) if text is None else text.strip()


def to_plain(message: Message, names: Names, *, may_quote: MayQuote) -> str:
    """The same content without marks; a link is its label, or its address if it has none."""
    if (text := _words_only(message)) is not None:
        return text.strip()
    return write_plain(_read(message, NameLookup(names), may_quote))


def to_prose(message: Message) -> str:
    """Plain, and without blocks of code, where a #12 is a line of a log."""
    if (text := _words_only(message)) is not None:
        return text
    # In an email, it is someone else's order or ticket.
    if message.files:
        files = tuple(file for file in message.files if not is_email(file))
        message = message.model_copy(update={"files": files})
    blocks = _read(message, NameLookup(_NO_NAMES), lambda _: False)
    return write_plain([block for block in blocks if not isinstance(block, Code)])


def form_fields(message: Message, names: Names) -> tuple[FormField, ...]:
    """The questions and answers of a form that an app posted, in their order."""
    if not message.is_from_bot:
        return ()
    return read_workflow_form(_read(message, NameLookup(names), lambda _: False)).fields


def subject_of(message: Message, names: Names) -> str:
    """The part to take a title from, as plain text. Empty where that is the whole message."""
    if not (message.is_from_bot or message.files or message.attachments or len(message.blocks) > 1):
        return ""
    blocks = _read(message.model_copy(update={"files": ()}), NameLookup(names), lambda _: False)
    emails = [email_subject(file) for file in message.files if is_email(file)]
    if message.is_from_bot:
        return emails[0] if emails else read_workflow_form(blocks).subject
    words = write_plain([block for block in blocks if not isinstance(block, (Table, Unread))])
    if emails:
        return f"{words}\n{emails[0]}".strip()
    return words if any(isinstance(block, Table) for block in blocks) else ""


def linked_urls(message: Message) -> list[str]:
    """Each address once, in reading order. Those inside a forward do not count."""
    if _is_only_text(message) and "://" not in message.text and "<" not in message.text:
        return []
    if (text := _words_only(message)) is not None and "://" not in text:
        return []
    blocks = _read(message, NameLookup(_NO_NAMES), lambda _: False)
    return list(dict.fromkeys([span.url for line in lines_in(blocks) for span in line if span.url]))


def mentioned_ids(message: Message) -> MentionedIds:
    """The ids that rendering would look up. The author's is not among them."""
    directory = NameLookup(_NO_NAMES)
    has_none = _is_only_text(message) and not _MENTION_START.search(message.text)
    if not has_none and _words_only(message) is None:
        _read(message, directory, lambda _: True)
    return directory.mentioned()


def _read(message: Message, directory: NameLookup, may_quote: MayQuote) -> list[Block]:
    # Beside blocks, the text is only what notifications show.
    blocks = read_blocks(message.blocks, directory) if message.blocks else []
    notes: list[Block] = [block for block in blocks if isinstance(block, Unread)]
    if not any(lines_in([block for block in blocks if not isinstance(block, Unread)])):
        blocks = read_mrkdwn(message.text, directory) + notes
    if message.attachments:
        blocks += read_attachments(message.attachments, directory, may_quote)
    for file in message.files:
        blocks += read_file(file)
    for line in lines_in(blocks):
        for span in line:
            span.text = without_colours(span.text)
    return blocks


def _is_only_text(message: Message) -> bool:
    return not (message.blocks or message.attachments or message.files)


def _words_only(message: Message) -> str | None:
    """The text of a message that needs no reading, as most do not."""
    if message.attachments or message.files:
        return None
    if not message.blocks:
        return None if _MARKUP.search(message.text) else message.text
    try:
        [block] = message.blocks
        [section] = block["elements"]
        [element] = section["elements"]
        kinds = block["type"], section["type"], element["type"]
        text: str = element["text"].strip()
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return without_colours(text) if text and kinds == ("rich_text", "rich_text_section", "text") else None
