"""Finds issues that may need a post-back. Checks cost calls, so issues take turns, people's first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain, islice, takewhile

from actions.cards.redraw import redraw
from actions.postbacks.duplicates import carried_over, chain_from, untied
from actions.postbacks.gather import STALE_AFTER, gather_issue, gather_tied, tied_threads
from actions.postbacks.rules import propose_postbacks
from actions.shared.ties import origin_of
from actions.sweep.bookmarks import IssueMarks
from actions.sweep.replies import ChangedReplies, Watched
from actions.sweep.start_runs import DueRun, Starter
from onrecord.access.allowlists import channel_denial
from onrecord.core.errors import RateLimited, ServiceError, Unavailable, tolerating
from onrecord.core.skips import Skip
from onrecord.decisions import proposes_a_decision
from onrecord.github.linked_pulls import closed_by
from onrecord.github.reader import CLOCK_SKEW
from onrecord.github.source import GitHubSource, command_in
from onrecord.hub import run_key
from onrecord.keys.triggers import PostbackInputs
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.scanning.bookmark import Mark, keep_only, short_digest
from onrecord.scanning.budget import Budget
from onrecord.scanning.overdue import overdue_in
from onrecord.scanning.scan import LONGEST_WINDOW
from onrecord.slack.failures import OUT_OF_REACH
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch

# A mark's state is one of these, or else that of the issue when it had no news.
_ASKED, _STARTED, _UNREADABLE = _UNSETTLED = ("asked", "started", "unreadable")
# What was cured meanwhile, such as a setting or an outage, changes nothing on the issue.
_CHECK_AGAIN_AFTER = timedelta(hours=24)
_MOST_COMMENTS = 500
_TOLD = (labels.TRIAGE_POSTBACK_SENT, labels.NEEDS_INFO_POSTBACK_SENT)


@dataclass
class IssueSweep:
    slack: SlackSource
    github: GitHubSource
    starter: Starter
    bookmark: IssueMarks
    now: datetime
    # Where the first sweep's window began.
    began_at: datetime
    installed_at: datetime
    # As a run's inputs name an issue.
    name_of: Callable[[Issue], str]
    _changed: dict[int, Issue] = field(default_factory=dict)
    _watched: list[Watched] = field(default_factory=list)
    # When each fell due for a nudge.
    _overdue: dict[int, float] = field(default_factory=dict)
    _checked: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._settings = self.starter.session.settings
        usual = self.now - timedelta(hours=self._settings.sweep_hours)
        left_at = self.bookmark.issues_until or self.began_at
        self._since = max(min(usual, left_at), self.now - LONGEST_WINDOW, self.installed_at)
        self.replies = ChangedReplies(
            self.slack, self.starter, self.bookmark.replies, self._since, self.now, self.name_of
        )

    def list_issues(self, budget: Budget) -> list[Watched]:
        """Returns the issues whose thread's replies may be copied to them."""
        github, stale = self.github, self.now - STALE_AFTER
        asked = github.own_issues_updated(stale, labels.NEEDS_INFO_POSTBACK_SENT)
        watched = list(self._with_threads(asked, budget))
        changed = list(self._with_threads(github.own_issues_updated(self._since), budget))
        self._changed = {issue.number: issue for issue, _ in changed}
        if not budget.is_spent:
            tied = takewhile(lambda _: not budget.is_spent, github.labelled_issues(labels.TIED, self._since))
            self._changed |= {issue.number: issue for issue in tied}
            overdue = list(
                takewhile(lambda _: not budget.is_spent, overdue_in(github, self.now, self._settings))
            )
            self._changed |= {issue.number: issue for issue, _, _ in overdue}
            self._overdue = {issue.number: due.timestamp() for issue, _, due in overdue}
            self._changed |= {
                issue.number: issue for issue, _ in self._with_threads(self._with_a_pull(), budget)
            }
        if self._settings.decisions_folder and not budget.is_spent:
            pulls = filter(proposes_a_decision, github.pulls_updated(self._since, labels.DECISION_CANDIDATE))
            self._changed |= {pull.number: pull for pull, _ in self._with_threads(pulls, budget)}
        if any(map(self._settings.syncs, self._settings.slack_allowed_channel_ids)) and not budget.is_spent:
            recent = (*self._with_threads(github.own_issues(stale), budget), *changed)
            watched += [each for each in recent if self._settings.syncs(each[1].channel_id)]
        self._watched = list({each[0].number: each for each in watched}.values())
        self._note_commands()
        return self._watched

    def note_request(self, issue: Issue) -> None:
        self.bookmark.issues[self.name_of(issue)] = Mark(self.now.timestamp(), _ASKED)

    def check(self, budget: Budget, *, only_requests: bool = False) -> None:
        due = [(rank, issue) for issue in self._listed() if (rank := self._rank(issue))]
        for _, issue in sorted(due, key=lambda each: each[0]):
            if budget.is_spent or (only_requests and self._mark(issue).state != _ASKED):
                return
            if issue.number not in self._checked:
                self._checked.add(issue.number)
                self._check(issue)

    @property
    def backlog(self) -> int:
        return sum(issue.number not in self._checked for issue in self._unsettled())

    def finish(self) -> None:
        left = (issue.updated_at or self.now for issue in self._unsettled())
        self.bookmark.issues_until = max(self._since, min([self.now, *left]) - CLOCK_SKEW)
        keep_only(self.bookmark.issues, [self.name_of(issue) for issue in self._listed()])

    def _with_threads(self, issues: Iterable[Issue], budget: Budget) -> Iterator[Watched]:
        for issue in takewhile(lambda _: not budget.is_spent, issues):
            origin = origin_of(issue, self.github)
            if origin and not channel_denial(origin[1].channel_id, self._settings):
                yield issue, origin[1]

    def _with_a_pull(self) -> Iterator[Issue]:
        """A card shows the pull request, though linking one need not count as a change to the issue."""
        for pull in reversed(self.github.pulls_updated(self._since)):
            for issue in filter(None, map(self.github.issue, closed_by(pull))):
                times = filter(None, (issue.updated_at, pull.updated_at))
                yield issue.model_copy(update={"updated_at": max(times, default=None)})

    def _note_commands(self) -> None:
        """So that an `/ask` whose run was lost does not wait behind a bulk edit."""
        unchecked = {issue.html_url: issue for issue in self._unsettled()}
        comments = self.github.comments_since(self._since) if unchecked else ()
        for comment in islice(comments, _MOST_COMMENTS):
            issue = unchecked.get(comment.html_url.partition("#")[0])
            if issue and command_in(comment, self.github) and self._mark(issue).state not in _UNSETTLED:
                self.note_request(issue)

    def _listed(self) -> Iterable[Issue]:
        return ({issue.number: issue for issue, _ in self._watched} | self._changed).values()

    def _unsettled(self) -> Iterator[Issue]:
        for issue in self._listed():
            state = self._mark(issue).state
            if state in _UNSETTLED or (issue.number in self._changed and state != _state_of(issue)):
                yield issue

    def _mark(self, issue: Issue) -> Mark:
        return self.bookmark.issues.get(self.name_of(issue), Mark())

    def _rank(self, issue: Issue) -> tuple[int, float] | None:
        """Lower ranks are checked sooner. None where it need not be checked."""
        mark, changed_at = self._mark(issue), (issue.updated_at or self.now).timestamp()
        if mark.state == _ASKED:
            return 0, -mark.at
        if mark.state in _UNSETTLED:
            return 2 if mark.state == _STARTED else 4, mark.at
        if issue.number not in self._changed:
            return None
        if mark.at < self._overdue.get(issue.number, 0):
            return 1, -changed_at
        if mark.state != _state_of(issue):
            return 1 if self._looks_like_news(issue) else 3, -changed_at
        # GitHub's times are whole seconds, so a change just after the check may not show.
        is_unsure = mark.at < changed_at + CLOCK_SKEW.total_seconds()
        is_stale = self.now.timestamp() - mark.at >= _CHECK_AGAIN_AFTER.total_seconds()
        return (4, mark.at) if is_unsure or is_stale else None

    def _looks_like_news(self, issue: Issue) -> bool:
        if not issue.is_open:
            return (issue.closed_at or self.now) >= self._since
        is_untold = any(map(issue.has_label, labels.NEWS)) and not any(map(issue.has_label, _TOLD))
        return is_untold or issue.state_reason == "reopened"

    def _check(self, issue: Issue) -> None:
        mark, name = self._mark(issue), self.name_of(issue)
        changed_at = max(issue.updated_at or self.now, self.now - _CHECK_AGAIN_AFTER)
        asked_at = max(
            changed_at.timestamp(), self._overdue.get(issue.number, 0), mark.at if mark.state == _ASKED else 0
        )
        try:
            inputs = PostbackInputs(key=run_key(name), issue=name)
            is_waiting = self._has_news(issue) and self.starter.start(DueRun(inputs, asked_at=asked_at))
        except ServiceError as error:
            self.starter.fail(f"#{name}", error)
            self.bookmark.issues[name] = Mark(self.now.timestamp(), _UNREADABLE)
            return
        if not (is_waiting and mark.state == _ASKED):
            self.bookmark.issues[name] = Mark(
                self.now.timestamp(), _STARTED if is_waiting else _state_of(issue)
            )

    def _has_news(self, issue: Issue) -> bool:
        return self._has_news_for_others(issue) or self._has_news_for_its_own(issue)

    def _has_news_for_others(self, issue: Issue) -> bool:
        """For its original, or for a tied thread."""
        session, settings = self.starter.session, self._settings
        for pair in chain_from(issue, self.github, session):
            if any(list(carried_over(tie, *pair, session)) for tie in untied(*pair, session)):
                return True
        for tie in tied_threads(issue, settings, self.github):
            try:
                with tolerating(*OUT_OF_REACH):
                    state = gather_tied(issue, tie, self.now, settings, self.slack, self.github)
                    if any(isinstance(each, Batch) for each in propose_postbacks(state, settings)):
                        return True
            except (RateLimited, Unavailable):
                raise
            except ServiceError:  # The run names it, and tells the rest.
                return True
        return False

    def _has_news_for_its_own(self, issue: Issue) -> bool:
        state = gather_issue(issue, self.now, self._settings, self.slack, self.github)
        if isinstance(state, Skip):
            return False
        cards = redraw(issue, state.messages, self._settings, self.slack, self.github)
        return any(isinstance(each, Batch) for each in chain(propose_postbacks(state, self._settings), cards))


def _state_of(issue: Issue) -> str:
    return short_digest(issue.updated_at)
