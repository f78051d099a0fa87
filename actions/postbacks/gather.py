"""Reads an issue and a Slack thread that it was filed from, or that is tied to it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from actions.postbacks.replies import OutdatedCopy, Replies, Reply
from actions.shared.issue_comments import FOR_THE_THREAD, IssueComment, people_comments
from actions.shared.thread_record import written_by_us
from actions.shared.ties import origin_of, original_of, ties_on, title_to_show
from onrecord.access.allowlists import channel_denial
from onrecord.audience.lookup import Audiences
from onrecord.cards.credits import was_undone
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey, SlackThread, digest, output_key, postback_key
from onrecord.meanings import Meaning
from onrecord.postbacks.replies import questions_among
from onrecord.records import labels
from onrecord.records.github import Issue, IssueEvent
from onrecord.records.slack import Message, time_of
from onrecord.records.write_log import WriteLog
from onrecord.related.ties import Tie
from onrecord.scanning.overdue import is_answered, overdue_since
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names
from safe_outputs.templates.base import Link

# Or touching an old issue would tell its thread of things long past.
STALE_AFTER = timedelta(days=30)
# Ends the key of the comment which says that Slack would not take a post.
GIVEN_UP = "given-up"


@dataclass(frozen=True)
class IssueAndThread:
    issue: Issue
    repository: str
    thread: SlackThread
    # None for the thread that it was filed from.
    tie: Tie | None
    # A route or a tie means that the thread may have an issue of the same number in another repository.
    is_routed: bool
    # It is not in its channel's own repository.
    is_elsewhere: bool
    fresh_since: datetime
    events: Sequence[IssueEvent]
    original: Link | None
    # Empty where the thread may not be told it.
    title: str
    # The keys of the app's messages in the thread.
    posted: Collection[str]
    # The keys of our comments on the issue.
    commented: Collection[str]
    thread_is_gone: bool
    messages: Sequence[Message]
    log: WriteLog
    # Each costs a look-up.
    is_outside: Callable[[], bool]
    pulls: Callable[[], Sequence[Issue]]
    # The thread's other issues. Only a run that posts needs them.
    siblings: Callable[[], Iterable[Issue]] = tuple
    # These pass only between an issue and the thread that it was filed from.
    comments: Sequence[IssueComment] = ()
    unsynced: Sequence[Reply] = ()
    outdated: Sequence[OutdatedCopy] = ()
    # Nobody has triaged or answered it within its channel's time.
    is_overdue: bool = False
    # When the latest question was posted, if the thread has answered it.
    answered_question_at: datetime | None = None
    # This run takes `needs-more-info` off.
    is_answered: bool = False

    @property
    def commands(self) -> list[IssueComment]:
        """The commands that are meant for the thread."""
        given = (each for each in self.comments if each.by_writer and each.command in FOR_THE_THREAD)
        return [each for each in given if (each.comment.created_at or self.fresh_since) >= self.fresh_since]

    def link(self, url: str) -> Link:
        """To the issue, or to one of its comments."""
        return Link(f"{self.repository * self.is_elsewhere}#{self.issue.number}", url, self.issue.number)

    def was_posted(self, subject: str) -> bool:
        key = output_key(self.key_of(subject), "slack_post_message")
        return key in self.posted or names.posted_in(self.thread, key) in self.log

    def has_commented(self, subject: str) -> bool:
        key = output_key(self.key_of(subject), "add_comment")
        return key in self.commented or key in self.log

    def was_refused(self, command: IssueComment) -> bool:
        refusal = f"{command.subject}:refused"
        return self.was_posted(refusal) or self.has_commented(refusal)

    def was_given_up(self, subject: str) -> bool:
        return self.has_commented(f"{subject}:{GIVEN_UP}")

    def key_of(self, subject: str) -> str:
        """A tied thread has keys of its own, so that giving up on one gives up on no other."""
        thread = [f"to-{digest(self.thread.channel_id, self.thread.ts)}"] if self.tie else []
        return postback_key(self.issue.number, *thread, subject)


def tied_threads(issue: Issue, settings: Settings, github: GitHubSource) -> list[Tie]:
    """Those that may be due news, other than the one that it was filed from."""
    if issue.is_open and issue.state_reason != "reopened" and not issue.has_label(labels.DUPLICATE):
        return []
    others = ties_on(issue, github)[bool(origin_of(issue, github)) :]
    return [tie for tie in others if not channel_denial(tie.thread.channel_id, settings)]


def gather_tied(
    issue: Issue, tie: Tie, now: datetime, settings: Settings, slack: SlackSource, github: GitHubSource
) -> IssueAndThread:
    return _gather(
        issue,
        tie.thread,
        slack.thread(tie.thread.channel_id, tie.thread.ts),
        now,
        settings,
        slack,
        github,
        tie,
    )


def gather_issue(
    issue: Issue,
    now: datetime,
    settings: Settings,
    slack: SlackSource,
    github: GitHubSource,
    formerly: int | None = None,
) -> IssueAndThread | Skip:
    """`formerly` is its number before a transfer."""
    if (origin := origin_of(issue, github)) is None:
        return Skip(code="not-from-slack", detail=f"onrecord did not file #{issue.number} from a thread.")
    marker, marked_thread = origin
    if denial := channel_denial(marked_thread.channel_id, settings):
        return denial
    messages = slack.thread(marked_thread.channel_id, marked_thread.ts)
    thread = (
        SlackThread(channel_id=marked_thread.channel_id, ts=messages[0].root_ts)
        if messages
        else marked_thread
    )
    if thread != marked_thread:
        messages = slack.thread(thread.channel_id, thread.ts)
    state = _gather(issue, thread, messages, now, settings, slack, github)
    key, syncs = ReactionKey.parse(marker.key), settings.syncs(thread.channel_id)
    repository, fresh_since, events = state.repository, state.fresh_since, state.events
    posted = own_messages(messages, slack.identity())
    replies, wanted = Replies(issue, messages, settings, slack, github), []
    if syncs and key is not None and key.meaning == Meaning.INTAKE and not was_undone(issue, github):
        wanted += replies.synced(fresh_since)
    answered_at = None
    for question in questions_among(posted.values(), syncs=syncs):
        is_from_here = (question.repository(settings) or repository).lower() == repository.lower()
        if question.issue_number == formerly or (question.issue_number == issue.number and is_from_here):
            answers = [each for each in replies.answers(question, events) if time_of(each.ts) >= fresh_since]
            answered_at = question.asked_at if replies.settle(answers, key.ts if key else thread.ts) else None
            wanted += answers
    comments = people_comments(issue, github)
    is_overdue = overdue_since(issue, thread.channel_id, now, settings) and not (
        any(each.by_writer and not str(each.comment.user).endswith("[bot]") for each in comments)
        or is_answered(issue, messages, settings, slack)
    )
    return replace(
        state,
        is_routed=bool(key and (key.route or key.form)),
        is_overdue=bool(is_overdue),
        answered_question_at=answered_at,
        comments=comments,
        # GitHub takes no comment from us on a locked issue, so they wait until it is unlocked.
        unsynced=[] if issue.locked else replies.missing(wanted),
        outdated=list(replies.outdated(thread.channel_id, now - STALE_AFTER)),
    )


def _gather(
    issue: Issue,
    thread: SlackThread,
    messages: Sequence[Message],
    now: datetime,
    settings: Settings,
    slack: SlackSource,
    github: GitHubSource,
    tie: Tie | None = None,
) -> IssueAndThread:
    """What any thread needs to hear that the issue was closed or reopened."""
    repository, events = github.repository().full_name, github.events(issue.number)
    # A transfer changes the numbers and ids in our keys, so what came before it would seem new.
    transfers = (each.created_at for each in events if each.event == "transferred" and each.created_at)
    tied_at = tie.hears_from(issue) if tie else None
    is_from_there = tie is None and not any(each.rename for each in events)
    return IssueAndThread(
        issue,
        repository,
        thread,
        tie,
        is_routed=tie is not None,
        is_elsewhere=not settings.files_in(repository, thread.channel_id),
        fresh_since=max([now - STALE_AFTER, *transfers, *filter(None, [tied_at])]),
        events=events,
        original=original_of(issue, github),
        title=title_to_show(issue, github, thread.channel_id, settings, is_from_there=is_from_there),
        pulls=lambda: github.linked_pulls(issue.number),
        posted=own_messages(messages, slack.identity()).keys(),
        commented={marker.key for _, marker in written_by_us(issue, github)},
        thread_is_gone=not messages,
        messages=messages,
        log=github.write_log(),
        is_outside=lambda: Audiences(settings, lambda: slack).is_outside(thread.channel_id, thread.ts),
    )
