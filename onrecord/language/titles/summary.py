"""Builds a summary that tells an engineer the problem, and selects the messages worth copying with it."""

from collections.abc import Sequence
from itertools import islice

from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.titles.facts import Fact, facts_in
from onrecord.language.titles.headline import alert_details, alert_headline, capitalised, wordless_headline
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.subject import ThreadSubjects, changes_topic, discussion_of
from onrecord.language.topic_words import topic_words
from onrecord.markup.cleaning import clean_line
from onrecord.markup.shortening import shorten

_MOST_FACTS, _LONGEST_FACT = 2, 240


def summary_for(focus: RenderedMessage, thread: Sequence[RenderedMessage], limit: int = 600) -> str:
    """The subject, then up to two facts in the thread's own words. Redacted plain text."""
    discussion = discussion_of(focus, thread)
    source = discussion.source
    lead = _lead(source)
    summary = _as_sentence(capitalised(lead, source), limit)
    for fact in _best_facts(discussion, topic_words(lead)):
        sentence = _as_sentence(_credited(fact, source), _LONGEST_FACT)
        if len(summary) + 1 + len(sentence) <= limit:
            summary += f" {sentence}"
    return summary


def _lead(source: MessageParts) -> str:
    if (rendered := source.rendered).subject:
        lead = _lead(MessageParts(rendered.only_its_subject()))
        others = (each for each in rendered.fields if each.plain and each.plain != rendered.subject)
        answers = [clean_line(f"{each.label.rstrip('?')}: {each.plain}").rstrip(".") for each in others]
        body = source.point.text if rendered.is_bot and source.point and not rendered.fields else ""
        rest = "; ".join(answers) or body
        return f"{_as_sentence(lead, _LONGEST_FACT)} {rest}" if rest and rest != lead else lead
    if source.rendered.is_bot and (headline := alert_headline(source)):
        return "; ".join([headline.rstrip("."), *alert_details(source, headline)])
    return source.point.text if source.point else source.error or wordless_headline(source)


def _best_facts(discussion: ThreadSubjects, known: frozenset[str]) -> list[Fact]:
    source = discussion.source
    facts = [
        fact
        for parsed in dict.fromkeys([*discussion.from_the_source_on(), discussion.focus])
        for fact in facts_in(parsed, besides=source.point)
        if fact.kind == "error" or not parsed.rendered.is_bot
    ]
    # A reply that is the subject still needs the report that it answers.
    first = discussion.talk.parsed_messages[0]
    if first is not source and not changes_topic(source) and first.point and first.point.is_problem:
        facts.insert(0, Fact(first.point.text, "report", first.point.topics, first))
    chosen: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: -fact.worth - 2 * (fact.parsed in (source, discussion.focus))):
        is_new = len(fact.topics - known) * 2 >= max(len(fact.topics), 1)
        repeats_kind = fact.kind != "detail" and any(fact.kind == other.kind for other in chosen)
        is_aside = fact.kind == "detail" and fact.parsed is not source and len(fact.topics) < 4
        if is_new and not repeats_kind and not is_aside and len(chosen) < _MOST_FACTS:
            chosen.append(fact)
            known |= fact.topics
    return sorted(chosen, key=facts.index)


def _credited(fact: Fact, source: MessageParts) -> str:
    """Another person's words carry their name, or "I" and "mine" would mislead."""
    if fact.kind == "error":
        return f"The error is {fact.text}"
    if fact.parsed.rendered.author == source.rendered.author:
        return capitalised(fact.text, fact.parsed)
    return f"{clean_line(fact.parsed.rendered.author)}: {fact.text}"


def _as_sentence(text: str, limit: int) -> str:
    text = shorten(text, max(limit - 1, 1), at="clause")
    if text.endswith((".", "!", "?", "…", "。", "！", "？")) or len(text) >= limit:
        return text
    if "://" in text.rpartition(" ")[2]:  # A full stop would become part of the address.
        return text
    is_chinese_or_japanese = "\u3040" <= text[-1] <= "\u9fff"
    return text + ("。" if is_chinese_or_japanese else ".")


def excerpt_for(
    focus: RenderedMessage, thread: Sequence[RenderedMessage], most: int = 8
) -> list[RenderedMessage]:
    """Oldest first. If `most` is under three, the focus comes before the subject's source and the root."""
    discussion = discussion_of(focus, thread)
    start = discussion.index_of(discussion.source) if changes_topic(discussion.source) else 0
    on_topic = (each for each in discussion.talk.by_worth if discussion.index_of(each) >= start)
    root, best = discussion.talk.parsed_messages[0], islice(on_topic, most)
    ranked = list(dict.fromkeys([discussion.focus, discussion.source, root, *best]))
    return [parsed.rendered for parsed in sorted(ranked[: max(most, 1)], key=discussion.index_of)]
