"""What one message is about, in one line of any length."""

import re

from actions.propose.wording.reading import Reading, clean
from actions.propose.wording.trimming import without_decoration
from actions.propose.wording.vocabulary import topic_words
from onrecord.markup.from_slack.tree import FORWARD, PREVIEW

_FORM_FIELD = re.compile(
    r"(?:summary|title|subject|description|problem|what happened|what's wrong)(?:[:?] ?|$)", re.I
)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|heic)$|^screen ?shot", re.IGNORECASE)
_AUTOMATIC_NAME = re.compile(
    r"(?:screen ?shot|screen recording|cleanshot|image|img|untitled|pasted)(?![a-z])[^a-z]*(?:at [^a-z]*)?(?:[ap]m)?\.?\w{0,4}$",
    re.I,
)  # noqa: E501


def alert_headline(reading: Reading) -> str:
    """An app's first line; with its second if the first is only "Alert"."""
    lines = [line for line in map(without_decoration, reading.prose[:20]) if line]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        # A form's heading is the same on every submission.
        if (field := _FORM_FIELD.match(line)) and not topic_words(lines[0]) - _FORM_WORDS:
            return line[field.end() :] or following
    if not lines or (reading.error and len(topic_words(lines[0])) < 2):
        return reading.error
    if len(topic_words(lines[0])) < 2 and len(lines) > 1:
        return f"{lines[0].rstrip(':.!')}: {lines[1]}"
    return lines[0]


_FORM_WORDS = frozenset(
    ("report", "request", "submission", "submitted", "form", "feedback", "support", "feature")
)


def wordless_headline(reading: Reading) -> str:
    """For a message that says nothing itself: what it shows, or at least whose it is."""
    author = " ".join(clean(reading.said.author).split()) or "someone"
    for caption in reading.captions:
        if caption.startswith(PREVIEW):
            return caption.removeprefix(PREVIEW).partition(" – ")[0]
    if reading.output:
        return reading.output[0]
    if reading.said.file_names:
        name = " ".join(clean(reading.said.file_names[0]).split())
        shared = f"{'Screenshot' if _PICTURE.search(name) else 'File'} from {author}"
        return shared if not name or _AUTOMATIC_NAME.match(name) else f"{shared}: {name}"
    if any(caption.startswith(FORWARD) for caption in reading.captions):
        return f"Message forwarded by {author}"
    if address := re.search(r"https?://\S+", " ".join(reading.prose)):
        return f"Link from {author}: {address[0]}"
    return f"Slack message from {author}"


def capitalised(text: str, reading: Reading) -> str:
    """Not where case may matter: iOS, v2.3, npm, or anything written as code."""
    word = re.split(r"[ ,:]", text, maxsplit=1)[0].replace("'", "").replace("’", "")
    is_ordinary = word.isalpha() and word.islower() and not re.fullmatch("[b-df-hj-np-tv-xz]+", word)
    is_code = f"`{word}" in reading.said.markdown or text in reading.output or text == reading.error
    return text[0].upper() + text[1:] if is_ordinary and not is_code else text
