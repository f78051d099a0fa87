"""A message's files: each a named link, with the words that Slack shows of it in the channel."""

import re

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.from_slack.fields import Json, child, children, count, string
from onrecord.markup.from_slack.mrkdwn_inline import unescaped, with_links
from onrecord.markup.from_slack.tree import (
    EMAIL,
    FILE,
    TRANSCRIPTION,
    Block,
    Code,
    Paragraph,
    QuoteBlock,
    SlackSpan,
    link,
    paragraph,
    unread,
)

_UNAVAILABLE = {
    "tombstone": "(deleted)",
    "hidden_by_limit": "(hidden by the workspace's plan)",
    "file_not_found": "(deleted)",
    "access_denied": "(not visible to this app)",
    "check_file_info": "(open the message in Slack to see it)",
}
# As long as a message may be.
_LONGEST_EMAIL = 40_000
_REPLY_PREFIXES = lazy_regex(r"^(?:(?:re|fwd?|aw|wg|sv|tr|rv|res|enc) ?: *|\[ext(?:ernal)?\] *)+", re.I)


def read_file(file: Json) -> list[Block]:
    name = _one_line(string(file, "subject", "title", "name"))
    # Never permalink_public: that address works without signing in.
    url = string(file, "permalink", "url_private", "external_url")
    state = _UNAVAILABLE.get(string(file, "mode")) or _UNAVAILABLE.get(string(file, "file_access"))
    if state and not url:
        return [Paragraph([SlackSpan(f"{FILE}{name} {state}" if name else FILE + state)])]
    if is_email(file):
        return _email(file, link(name or "no subject", url))
    caption = Paragraph([SlackSpan(FILE), link(name or "unnamed", url)])
    if file.get("mode") == "snippet" and (preview := string(file, "preview")):
        more = count(file, "lines_more", 10**9) or count(file, "lines", 10**9) - len(preview.splitlines())
        rest = f"{more:,} more line{'s' * (more > 1)}" if more > 0 else "the rest"
        is_cut = more > 0 or file.get("preview_is_truncated")
        return [caption, Code(with_links(preview)), *(unread(f"{rest} of the file") if is_cut else [])]
    return [caption, *_transcription(file)]


def is_email(file: Json) -> bool:
    return "email" in (file.get("mode"), file.get("filetype"))


def email_subject(file: Json) -> str:
    """With the body after it, if it is no more than "Help" or "Quick question"."""
    subject = _REPLY_PREFIXES.sub("", _one_line(string(file, "subject", "title", "name")))
    says_enough = len(subject.split()) > 2 or (len(subject) > 5 and not subject.isascii())
    return subject if says_enough else f"{subject}\n{_email_body(file)[0]}".strip()


def _email(file: Json, subject: SlackSpan) -> list[Block]:
    sender = next(iter(children(file, "from")), {})
    name, address = _one_line(string(sender, "name")), _one_line(string(sender, "address", "original"))
    who = f"{name} ({address})" if name and address and name != address else name or address or "someone"
    body, is_cut = _email_body(file)
    attached = [_one_line(string(each, "filename")) or "unnamed" for each in children(file, "attachments")]
    return [
        Paragraph([SlackSpan(f"{EMAIL}{who}: "), subject]),
        QuoteBlock(paragraph([SlackSpan(body)])),
        *(unread("the rest of the email" if body else "the email's text") if is_cut or not body else []),
        *(unread(f"what is attached to the email ({', '.join(attached)})") if attached else []),
    ]


def _email_body(file: Json) -> tuple[str, bool]:
    """The body, and whether it was cut."""
    body = string(file, "plain_text", "preview_plain_text").strip()
    if len(body) > _LONGEST_EMAIL:
        # Whole words only: half of a secret would no longer be recognised as one.
        return body[:_LONGEST_EMAIL].rpartition(" ")[0], True
    return body, not string(file, "plain_text")


def _transcription(file: Json) -> list[Block]:
    """Slack's transcription of a voice or video clip."""
    preview = child(child(file, "transcription"), "preview")
    if not (words := string(preview, "content").strip()):
        is_clip = file.get("subtype") in ("slack_audio", "slack_video")
        return unread("what is said in the clip, which Slack has not transcribed") if is_clip else []
    return [
        Paragraph([SlackSpan(TRANSCRIPTION)]),
        QuoteBlock(paragraph([SlackSpan(words)])),
        *(unread("the rest of the clip") if preview.get("has_more") else []),
    ]


def _one_line(text: str) -> str:
    return " ".join(unescaped(text).split())
