"""Adds a duplicate's reports to its original, so that their threads hear of that one."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from actions.runtime.session import LiveSession, Session
from actions.shared.ties import (
    LONGEST_CHAIN,
    is_a_duplicate,
    marked_at,
    origin_of,
    original_of,
    takes_reports,
    ties_on,
)
from onrecord.access.allowlists import channel_denial
from onrecord.audience import may_copy_text
from onrecord.core.errors import tolerating
from onrecord.forget.end_mark import divided_by_mark
from onrecord.github.source import GitHubSource, issue_number_in
from onrecord.hub import serves
from onrecord.keys.triggers import SlackThread, output_key, postback_key
from onrecord.language.render import render_messages
from onrecord.meanings import Meaning
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.related.ties import Tie
from onrecord.slack.failures import OUT_OF_REACH
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.templates.base import Link
from safe_outputs.templates.reactions import Quote
from safe_outputs.templates.ties import GOES_FURTHER, DuplicateComment

Located = tuple[Issue, GitHubSource]
_LONGEST_RUN = timedelta(minutes=15)


def chain_from(issue: Issue, github: GitHubSource, session: Session) -> Iterator[tuple[Located, Located]]:
    """Each duplicate with its original, for as long as that is a duplicate too."""
    duplicate, seen = (issue, github), {issue.html_url}
    while len(seen) <= LONGEST_CHAIN and (original := _original_of(*duplicate, session)):
        if original[0].html_url in seen:
            return
        yield duplicate, original
        # Read again: it may have been closed while reports were being added to it.
        duplicate = original[1].issue(original[0].number) or original[0], original[1]
        seen.add(original[0].html_url)


def untied(duplicate: Located, original: Located, session: Session) -> list[Tie]:
    """The duplicate's threads that the original lacks. A comment that a person deleted stays deleted."""
    known, log = {tie.thread: tie for tie in ties_on(*original)}, original[1].write_log()

    def is_lacking(tie: Tie) -> bool:
        key = output_key(_key(tie, duplicate, original), "add_comment")
        there = known.get(tie.thread)
        is_new = there is None or (tie.is_a_report and not there.is_a_report)
        return is_new and original[0].number not in log.numbers(key)

    allowed = (
        tie for tie in ties_on(*duplicate) if not channel_denial(tie.thread.channel_id, session.settings)
    )
    return list(filter(is_lacking, allowed))


def to_carry(
    issue: Issue, github: GitHubSource, session: Session
) -> Iterator[tuple[list[Tie], Located, Located]]:
    """For each link of its chain, the ties that a run for this issue is to carry over.

    Each issue of a chain has runs of its own, and two of them must not carry one report at once. A report
    that reached a duplicate after it was marked is taken further by the run that brought it.
    """
    brought: set[SlackThread] | None = None
    for duplicate, original in chain_from(issue, github, session):
        ties = ties_on(*duplicate)
        late = {tie.thread for tie in ties if _came_late(tie, duplicate)}
        if brought is None:
            abandoned = datetime.now(UTC) - _LONGEST_RUN
            brought = {
                tie.thread
                for tie in ties
                if tie.thread not in late or (tie.made_at or abandoned) <= abandoned
            }
        else:
            brought &= late
        yield (
            [tie for tie in untied(duplicate, original, session) if tie.thread in brought],
            duplicate,
            original,
        )


def _came_late(tie: Tie, duplicate: Located) -> bool:
    """GitHub's times are whole seconds. Within one, only the comment itself can tell."""
    if tie.through is None or tie.goes_further:
        return tie.goes_further
    since = marked_at(*duplicate)
    return bool(since and tie.made_at and tie.made_at > since)


def carried_over(tie: Tie, duplicate: Located, original: Located, session: Session) -> Iterator[Batch]:
    """Nothing if its thread is gone."""
    (issue, github), slack, settings = original, session.slack, session.settings
    channel_id, repository, message = tie.thread.channel_id, github.repository(), None
    with tolerating(*OUT_OF_REACH):
        thread = slack.thread(channel_id, tie.thread.ts)
        message = next((each for each in thread if each.ts == tie.message_ts), thread[0] if thread else None)
    if message is None:
        return
    is_private, quote = repository.private, None
    may_copy = may_copy_text(slack.channel(channel_id), repository_is_private=is_private, settings=settings)
    is_reviewed = Meaning.INTAKE in settings.reviewed_in(channel_id)
    is_there = message.ts == tie.message_ts and not (message.is_deleted or message.is_forgotten)
    if may_copy and is_there and not is_reviewed and _is_as_we_copied_it(tie, *duplicate):
        [said] = render_messages([message], slack, settings, repository_is_private=is_private)
        quote = Quote.of(said.author, said.ts, said.permalink, said.markdown)
    named, is_here = duplicate[0], _is_here(duplicate, original)
    link = Link(f"{'' if is_here else named.repository}#{named.number}", named.html_url)
    reported = {each.thread for each in ties_on(issue, github) if each.is_a_report} | {tie.thread}
    wording = DuplicateComment(
        duplicate=link if is_private or not duplicate[1].repository().private else None,
        permalink=slack.permalink(message),
        message=quote,
        reports=len(reported) if tie.is_a_report else None,
        further=GOES_FURTHER if _original_of(issue, github, session) else None,
    )
    name = repository.full_name
    if not issue.has_label(labels.TIED):
        label = AddLabels(item_number=issue.number, labels=(labels.TIED,))
        yield Batch(postback_key(issue.number, "tied"), [label], by_rules=True, repository=name)
    comment = AddComment(item_number=issue.number, wording=wording)
    yield Batch(_key(tie, duplicate, original), [comment], by_rules=True, thread=tie.thread, repository=name)


def _is_as_we_copied_it(tie: Tie, duplicate: Issue, github: GitHubSource) -> bool:
    """Words that a person took out of the duplicate must not come back on the original."""
    origin, parts = origin_of(duplicate, github), divided_by_mark(duplicate.body)
    is_its_own = origin is not None and origin[1] == tie.thread
    if not (is_its_own and parts and parts.is_exact):
        return False
    is_changed = parts.removed or any(line.is_corrected for line in parts.lines)
    return not is_changed and any(line.startswith(">") for line in parts.ours)


def _key(tie: Tie, duplicate: Located, original: Located) -> str:
    return tie.key_when_carried(duplicate[0].number if _is_here(duplicate, original) else 0)


def _is_here(duplicate: Located, original: Located) -> bool:
    return duplicate[0].repository == original[0].repository


def _original_of(issue: Issue, github: GitHubSource, session: Session) -> Located | None:
    """Only in a repository that this install works for."""
    settings, here = session.settings, github.repository().full_name
    link = original_of(issue, github) if is_a_duplicate(issue, github) else None
    for name in (here, *settings.repositories):
        if number := link and issue_number_in(
            link.url, server_url=settings.github_server_url, repository=name
        ):
            if name != here and isinstance(session, LiveSession) and not serves(name, session.services):
                return None
            home = github if name == here else session.github(name)
            original = home.issue(number)
            return (original, home) if original and takes_reports(original, home) else None
    return None
