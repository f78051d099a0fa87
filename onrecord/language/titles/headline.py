"""Says what one message is about, in one line of any length."""

import re

from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.titles.filler import without_decoration
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.topic_words import topic_words
from onrecord.markup.cleaning import clean_line
from onrecord.markup.from_slack.tree import FORWARD, PREVIEW

_MOST_LINES, _MOST_DETAILS = 20, 4
_LABEL = lazy_regex(r"^\*\*([^*\n]{1,40})\*\*\n(?!\n)", re.MULTILINE)
_PICTURE = lazy_regex(r"\.(?:png|jpe?g|gif|webp|heic)$|^screen ?shot", re.IGNORECASE)
_AUTOMATIC_NAME = lazy_regex(
    r"(?i)(?:screen ?shot|screen recording|cleanshot|image|img|untitled|pasted)(?![a-z])[^a-z]*"
    r"(?:at [^a-z]*)?(?:[ap]m)?\.?\w{0,4}$"
)


def alert_headline(parsed: MessageParts) -> str:
    """An app's first line; with its second if the first is only "Alert"."""
    lines = _alert_lines(parsed)
    topics = topic_words(lines[0]) if lines else frozenset()
    if len(topics) >= 2:
        return lines[0]
    return parsed.error or ": ".join(line.rstrip(":.!") for line in lines[:2])


def alert_details(parsed: MessageParts, headline: str) -> list[str]:
    lines = (line.rstrip(".") for line in _alert_lines(parsed)[1:])
    details = [line for line in lines if line not in headline and headline.rstrip(".") not in line]
    return list(filter(topic_words, details))[:_MOST_DETAILS]


def _alert_lines(parsed: MessageParts) -> list[str]:
    """A field's label, which apps put in bold on a line of its own, joins its value."""
    labels = {without_decoration(label) for label in _LABEL.findall(parsed.rendered.markdown)}
    lines: list[str] = []
    for line in filter(None, map(without_decoration, parsed.prose[:_MOST_LINES])):
        if len(lines) > 1 and lines[-1] in labels:
            line = f"{lines.pop().rstrip(':?')}: {line}"
        lines.append(line)
    return lines


def wordless_headline(parsed: MessageParts) -> str:
    """For a message that says nothing itself: what it shows, or at least whose it is."""
    author = clean_line(parsed.rendered.author) or "someone"
    if parsed.rendered.is_notice:
        return clean_line(parsed.rendered.plain) or "Huddle"
    for caption in parsed.captions:
        if caption.startswith(PREVIEW):
            return caption.removeprefix(PREVIEW).partition(" – ")[0]
    if parsed.output:
        return parsed.output[0]
    if parsed.rendered.file_names:
        name = clean_line(parsed.rendered.file_names[0])
        shared = f"{'Screenshot' if _PICTURE.search(name) else 'File'} from {author}"
        return shared if not name or _AUTOMATIC_NAME.match(name) else f"{shared}: {name}"
    if any(caption.startswith(FORWARD) for caption in parsed.captions):
        return f"Message forwarded by {author}"
    if address := re.search(r"https?://\S+", " ".join(parsed.prose)):
        return f"Link from {author}: {address[0]}"
    return f"Slack message from {author}"


def capitalised(text: str, parsed: MessageParts) -> str:
    """Not where case may matter: iOS, v2.3, npm, or anything written as code."""
    word = re.split(r"[ ,:]", text, maxsplit=1)[0].replace("'", "").replace("’", "")
    is_ordinary = word.isalpha() and word.islower() and not re.fullmatch("[b-df-hj-np-tv-xz]+", word)
    is_code = f"`{word}" in parsed.rendered.markdown or text in parsed.output or text == parsed.error
    return text[0].upper() + text[1:] if is_ordinary and not is_code else text
