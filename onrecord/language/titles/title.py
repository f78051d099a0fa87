"""Builds an issue's title."""

from collections.abc import Sequence

from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.titles.candidates import candidates_for
from onrecord.language.titles.filler import tidied
from onrecord.language.titles.headline import alert_headline, capitalised, wordless_headline
from onrecord.language.titles.ranking import features_of, weights
from onrecord.language.titles.subject import ThreadSubjects, discussion_of
from onrecord.markup.cleaning import clean
from onrecord.markup.shortening import shorten


def title_for(focus: RenderedMessage, thread: Sequence[RenderedMessage], limit: int = 120) -> str:
    """What is wrong or wanted, as one line of redacted plain text. Never empty."""
    discussion = discussion_of(focus, thread)
    if discussion.source.rendered.subject:
        discussion = discussion_of(discussion.source.rendered.only_its_subject(), ())
    source = discussion.source
    line = _headline(discussion, limit) or tidied(wordless_headline(source)) or "Slack message"
    # Words that were apart may now spell a secret.
    return shorten(clean(capitalised(line, source)), limit, at="clause")


def choices_for(discussion: ThreadSubjects, limit: int) -> dict[str, list[str]]:
    """Every title that the message could have, with its features."""
    source, replies = discussion.source, discussion.from_the_source_on()[1:4]
    # People often paste the error as a reply.
    errors = (each.error for each in (source, *replies) if each.rendered.author == source.rendered.author)
    candidates = candidates_for(source, next(filter(None, errors), ""), limit)
    return dict(features_of(candidates, source, replies))


def _headline(discussion: ThreadSubjects, limit: int) -> str:
    source, root = discussion.source, discussion.talk.parsed_messages[0]
    if source.rendered.is_bot:
        return tidied(alert_headline(source))
    if not (source.point or source.error):
        return ""
    choices = choices_for(discussion, limit)
    best = max(choices, key=lambda text: sum(weights().get(each, 0) for each in choices[text]), default="")
    # "We go with Lisbon" answers its thread.
    is_bare = source.point and len(source.point.topics) < 2 and not source.error
    if is_bare and root is not source and root.point and not root.point.has_point:
        return f"{tidied(root.point.text)}: {best}"
    return best
