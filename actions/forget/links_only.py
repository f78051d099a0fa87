"""Reduces a text that was written from forgotten messages to its links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from actions.forget.messages import Messages
from actions.forget.texts import Text, addresses_in
from onrecord.forget.end_mark import BodyLine, Divided
from onrecord.forget.kinds import is_draft
from onrecord.github.discussions import Discussion
from onrecord.keys.triggers import ReactionKey
from onrecord.records.github import Issue
from onrecord.records.slack import SLACK_ID, time_of
from safe_outputs.outputs.copy_image import BRANCH
from safe_outputs.outputs.forget_copy import ForgetCopy
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.forget import ForgottenText

_PATH = rf"slack-images/{SLACK_ID}\.[a-z]+"
_IMAGE = re.compile(rf"!\[[^\]]*\]\(\S+/blob/{BRANCH}/({_PATH})")
_SOURCE = "**Source:** "
_NOTED_IMAGES = "<!-- onrecord:v1 images="
# Later runs go by these, and they hold no words of Slack's.
_STAYS = re.compile(r"<!-- onrecord:v1 (?:updates=[0-9a-f,]+|read=[0-9.]+) -->|Closes #[0-9]+")
_PREFIX = re.compile(r"\[[^\]]{1,30}\]:? ")
_WORDLESS = re.compile(r"(?:Message|Request) of [0-9-]{10} [0-9:]{5} UTC(?: \([0-9]+\))?")
# The lines of a text that was written where nothing may be copied. Any other line may hold Slack's words.
_LINK = r"\(https://[^\s()]+\)"
_ONLY_A_LINK = re.compile(
    rf"|<!-- onrecord:v1 (?:key|read|version)=[\w.:=/ -]+ -->"
    rf"|The text stays in Slack\. \[Read it there\]{_LINK}\."
    rf"|\*\*Source:\*\* \[Slack message\]{_LINK}(?:, marked `:[\w+-]+:`)?"
    rf"|There is \[a new reply\]{_LINK} in the Slack thread\."
)


@dataclass(frozen=True)
class LinksOnly:
    item: ForgetCopy
    parts: Divided
    images: Sequence[str]
    # Each that we have given it, without its prefix. Other texts may quote these.
    titles: Sequence[str] = ()
    is_renamed: bool = False

    @property
    def has_nothing_to_remove(self) -> bool:
        return not (self.titles or self.item.closes) and all(map(_ONLY_A_LINK.fullmatch, self.parts.ours))


def links_only(text: Text, messages: Messages) -> LinksOnly:
    parts, written = text.exact_parts(), text.written
    images = _images_in(parts.ours, messages)
    stays = [BodyLine(str(text.marker)), *(BodyLine(line) for line in parts.ours if _STAYS.fullmatch(line))]
    item = ForgetCopy(
        item_number=text.number,
        written=written,
        marker=text.marker,
        lines=[*stays, BodyLine(parts.theirs, is_ours=False)],
        wording=ForgottenText(
            permalinks=list(addresses_in("\n".join(each for each in parts.ours if each[:1] != ">")).values()),
            images=Footer("images", ",".join(images)) if images else None,
        ),
        closes=isinstance(written, Issue) and written.is_open and is_draft(text.marker),
    )
    if not isinstance(written, Issue) or is_draft(text.marker):
        return LinksOnly(item, parts, images)
    ours = _our_titles(text, written)
    subjects = [subject for title in ours if not _WORDLESS.fullmatch(subject := _without_prefix(title))]
    if written.title not in ours:
        return LinksOnly(item, parts, images, subjects, is_renamed=True)
    if _without_prefix(written.title) in subjects:
        item = item.model_copy(update={"title": _wordless_title(text, ours[0])})
    return LinksOnly(item, parts, images, subjects)


def _our_titles(text: Text, issue: Issue) -> list[str]:
    """The first is the one that it was filed with."""
    events = () if isinstance(issue, Discussion) else text.github.events(issue.number)
    renames = [(event.rename, event.actor) for event in events if event.rename]
    if not renames:
        return [issue.title]
    return [renames[0][0]["from"], *(rename["to"] for rename, by in renames if text.github.is_ours(by))]


def _without_prefix(title: str) -> str:
    return title[found.end() :] if (found := _PREFIX.match(title)) else title


def _wordless_title(text: Text, first: str) -> str:
    reaction, thread = ReactionKey.parse(text.marker.key), text.marker.thread
    ts = reaction.ts if reaction else thread.ts if thread else None
    # An agent's prefix is its own choice of words.
    found = _PREFIX.match(first)
    prefix = found[0] if found and (reaction or found[0] in ("[Task] ", "[Slack Intake] ")) else ""
    return f"{prefix}Message of {time_of(ts) if ts else text.written_at:%Y-%m-%d %H:%M} UTC"


def _images_in(lines: Sequence[str], messages: Messages) -> list[str]:
    """An image follows its message's link. One of another message may be shown elsewhere too."""
    source = [address for line in lines if line.startswith(_SOURCE) for address in addresses_in(line)]
    # The report's own come first, and are of the messages in the line of source.
    paths, is_forgotten = [], not source or any(map(messages.hold, source))
    for line in lines:
        if line.startswith(_NOTED_IMAGES):
            paths += re.findall(_PATH, line)
        elif found := _IMAGE.match(line):
            paths += [found[1]] * is_forgotten
        elif not line.startswith(">") and (addresses := addresses_in(line)):
            is_forgotten = any(map(messages.hold, addresses))
    return list(dict.fromkeys(paths))
