"""Decides which of the copied messages lead an issue, and which are folded away."""

from collections.abc import Sequence
from typing import NamedTuple

from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.titles.facts import facts_in
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.subject import discussion_of

# More would bury the report.
_MOST_FINDINGS = 6


class IssueLayout(NamedTuple):
    # One person's account, which needs no name above it.
    report: Sequence[RenderedMessage]
    findings: Sequence[RenderedMessage]
    others: Sequence[RenderedMessage]


def lay_out(
    focus: RenderedMessage,
    continuation: Sequence[RenderedMessage],
    copied: Sequence[RenderedMessage],
    thread: Sequence[RenderedMessage],
) -> IssueLayout:
    """Where the marked message only agrees with another, as "+1" does, that one leads, under its name."""
    source = discussion_of(focus, thread).source.rendered
    report = [focus, *continuation] if focus.ts in (source.ts, copied[0].ts) else []
    rest = [each for each in copied if each not in report]
    needed = {source.ts, focus.ts, copied[0].ts}
    parsed = [MessageParts(each) for each in rest if each.ts not in needed]
    telling = [*filter(_has_evidence, parsed), *filter(_has_a_finding, parsed)]
    shown = needed.union(list(dict.fromkeys(each.rendered.ts for each in telling))[:_MOST_FINDINGS])
    return IssueLayout(
        report, [each for each in rest if each.ts in shown], [each for each in rest if each.ts not in shown]
    )


def _has_evidence(parsed: MessageParts) -> bool:
    return bool(parsed.error or parsed.output or parsed.rendered.file_names)


def _has_a_finding(parsed: MessageParts) -> bool:
    """Such as the cause, a workaround or the steps."""
    return any(fact.kind != "detail" for fact in facts_in(parsed))
