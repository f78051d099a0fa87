"""Removes all that onrecord wrote from some messages. One failure does not stop the other removals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from actions.forget import in_slack
from actions.forget.ledger import recording
from actions.forget.links_only import links_only
from actions.forget.messages import Messages
from actions.forget.quotes import Titled, without_quotes
from actions.forget.result import ForgetResult
from actions.forget.scan import TextScan, pulls_of
from actions.forget.texts import Text
from actions.runtime.session import LiveSession, Session
from onrecord.core.errors import ServiceError
from onrecord.github.source import GitHubSource
from onrecord.keys.triggers import SlackThread, digest
from onrecord.records.github import Issue
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.forget_copy import ForgetCopy
from safe_outputs.outputs.forget_images import ForgetImages
from safe_outputs.outputs.forget_in_slack import ForgetInSlack
from safe_outputs.outputs.propose_decision import WithdrawDecision
from safe_outputs.report import Outcome
from safe_outputs.templates.forget import Change, Trouble

# GitHub lets a token make 80 writes a minute, and 500 an hour.
MOST_EDITS = 70
_MORE = "There is more to forget than one run takes on. Comment /forget again."


@dataclass(frozen=True)
class Reach:
    """What a run can read. A dry run has one repository, and a job may have no Slack token."""

    here: GitHubSource
    elsewhere: Callable[[str], GitHubSource] | None
    slack: SlackSource | None

    @classmethod
    def of(cls, session: Session, repository: str) -> Self:
        if not isinstance(session, LiveSession):
            return cls(session.github(repository), None, session.slack)
        services = session.services.unfiltered
        slack = services.slack if session.settings.slack_bot_token else None
        return cls(session.github(repository), services.github, slack)


@dataclass
class Removal:
    key: str
    messages: Messages
    reach: Reach
    session: Session
    result: ForgetResult
    # By the digest of a repository's name, where its listings go on.
    positions: dict[str, dict[str, datetime]]
    _titled: list[Titled] = field(default_factory=list)
    _images: dict[str, list[str]] = field(default_factory=dict)
    _threads: dict[SlackThread, None] = field(default_factory=dict)
    _blanked: set[str] = field(default_factory=set)
    _edits: int = 0

    def run(self, asked_about: Sequence[Text]) -> None:
        """The ledger comes first, so that no job writes a new copy behind the scan."""
        settings, here = self.session.settings, self.reach.here.repository().full_name
        homes = {here, *(settings.repository_for(thread.channel_id) for thread in self.messages.starts)}
        for name in filter(homes.__contains__, self._repositories()):
            self._record(name)
        self._blank_among(asked_about)
        scans = {name: scan for name in self._repositories() if (scan := self._scan(name))}
        for name, scan in scans.items():
            if self._blank_among(scan.texts) and name not in homes:
                self._record(name)
        for scan in scans.values():
            for text in scan.texts:
                self._unquote(text)
        for name, paths in self._images.items():
            self._remove_images(name, paths)
        self._unquote_in_slack()
        self.result.is_recorded = all(each.what != "ledger" for each in self.result.left)
        if self._edits <= MOST_EDITS and all(each.what != "text" for each in self.result.left):
            self.positions |= {digest(name): scan.positions for name, scan in scans.items() if scan.positions}

    def run_only_on(self, texts: Sequence[Text]) -> None:
        """The messages are not forgotten, and their other copies stay."""
        self._blank_among(texts)

    def take_back(self, texts: Sequence[Text]) -> None:
        """The same, with their images, for the only issue of a thread."""
        self.run_only_on(texts)
        for name, paths in self._images.items():
            self._remove_images(name, paths)

    def _repositories(self) -> list[str]:
        here = self.reach.here.repository().full_name
        elsewhere, configured = self.reach.elsewhere, self.session.settings.repositories
        # By its reader, since the settings may have the name from before a renaming.
        return [here, *(name for name in configured if elsewhere and elsewhere(name) is not self.reach.here)]

    def _github(self, name: str) -> GitHubSource:
        is_here = name == self.reach.here.repository().full_name
        return self.reach.here if is_here or not self.reach.elsewhere else self.reach.elsewhere(name)

    def _record(self, name: str) -> None:
        with self._trying("ledger", name):
            batch = recording(self.messages.entry, self._github(name))
            for outcome in self.session.publisher.publish_quietly(batch):
                if outcome.went_wrong and outcome.type != "close_issue":
                    self.result.leave("ledger", name, outcome.code)
                    return

    def _scan(self, name: str) -> TextScan | None:
        settings, scan = self.session.settings, None
        has_discussions = any(each.category for each in settings.reports.values())
        with self._trying("scan", name):
            positions = dict(self.positions.get(digest(name), {}))
            scan = TextScan(self._github(name), min(self.messages.starts.values()), positions)
            scan.read(with_discussions=has_discussions and scan.github is self.reach.here)
            if not scan.is_whole:
                self._run_out(name)
        return scan

    def _blank_among(self, texts: Sequence[Text]) -> bool:
        """Returns whether any of the texts was written from the messages."""
        copies = [text for text in texts if self.messages.are_behind(text)]
        for text in copies:
            if text.written.html_url not in self._blanked:
                self._blanked.add(text.written.html_url)
                with self._trying("text", text):
                    self._blank(text)
                with self._trying("pull", text):
                    self._blank_among(pulls_of(text))
        return bool(copies)

    def _blank(self, text: Text) -> None:
        if self._edits > MOST_EDITS:
            return self._run_out(text.repository)
        plan, result = links_only(text, self.messages), self.result
        if plan.titles:
            self._titled.append(Titled(text.repository, text.number, plan.titles))
        if plan.images:
            self._images.setdefault(text.repository, []).extend(plan.images)
        if text.marker.thread:
            self._threads[text.marker.thread] = None
        if plan.has_nothing_to_remove and not text.is_pull:
            return None
        result.had_text = True
        changes: list[Change] = ["draft" if plan.item.closes else "text"]
        if self._edit(text, plan.item, [*changes, "title"] if plan.item.title else changes):
            result.inexact += [text] * (not plan.parts.is_exact)
            result.pulls += [text] * (text.is_pull and not text.is_a_decision)
        if text.is_a_decision:
            self._withdraw(text)
        result.renamed += [text] * plan.is_renamed
        result.shared += [text] * bool(plan.parts.theirs)
        return None

    def _withdraw(self, text: Text) -> None:
        """Its file holds the words too, and only a person may change the default branch."""
        if isinstance(text.written, Issue) and text.written.is_merged:
            self.result.merged.append(text)
            return
        self.result.withdrawn.append(text)
        with self._trying("decision", text):
            item, subject = WithdrawDecision(item_number=text.number), f"{text.written.html_url}:branch"
            if self._publish(item, subject, "decision", text, text.repository):
                self.result.remove(text, ["decision"])

    def _unquote(self, text: Text) -> None:
        if text.written.html_url in self._blanked:
            return
        if lines := without_quotes(text, self.messages, self._titled):
            item = ForgetCopy(item_number=text.number, written=text.written, marker=text.marker, lines=lines)
            with self._trying("text", text):
                self._edit(text, item, ["lines"])

    def _edit(self, text: Text, item: ForgetCopy, changes: list[Change]) -> bool:
        """Returns whether this run changed the text."""
        if self._edits >= MOST_EDITS:
            self._edits = MOST_EDITS + 1
            self._run_out(text.repository)
            return False
        is_changed = self._publish(item, text.written.html_url, "text", text, text.repository)
        if is_changed:
            self._edits += 1
            self.result.remove(text, changes)
        return is_changed

    def _remove_images(self, name: str, paths: Sequence[str]) -> None:
        item = ForgetImages(paths=sorted(set(paths)))
        with self._trying("images", name):
            self.result.images += len(item.paths) * self._publish(item, name, "images", name, name)

    def _unquote_in_slack(self) -> None:
        settings, slack = self.session.settings, self.reach.slack
        if slack is None:
            if self._titled and settings.slack_postback_enabled:
                self.result.leave("slack", None, "missing-slack-token")
            return
        threads: list[SlackThread | str] = [*(self._threads if self._titled else ())]
        for conversation in (*threads, *in_slack.report_channels(settings)):
            with self._trying("slack", None):
                read = in_slack.read_conversation(conversation, self.messages, slack)
                if isinstance(conversation, str) and len(read) > in_slack.MOST_READ:
                    self.result.leave("slack", None, "more-to-do")
                for message in in_slack.shortened(read, self.messages, self._titled, slack):
                    item, subject = ForgetInSlack(message=message), f"{message.channel_id}:{message.ts}"
                    self.result.slack_messages += self._publish(item, subject, "slack", None, None)

    def _publish(
        self, item: Output, subject: str, what: Trouble, where: Text | str | None, repository: str | None
    ) -> bool:
        batch = Batch(f"{self.key}:{digest(subject)}", [item], by_rules=True, repository=repository)
        [outcome] = self.session.publisher.publish_quietly(batch)
        is_changed = outcome.status in ("written", "planned")
        if not (is_changed or outcome.code == "already-written"):
            self.result.leave(what, where, outcome.code)
        return is_changed

    def _run_out(self, repository: str) -> None:
        if all(each.what != "budget" for each in self.result.left):
            self.session.report.add(Outcome("failed", self.key, code="more-to-do", detail=_MORE))
        self.result.leave("budget", repository)

    @contextmanager
    def _trying(self, what: Trouble, where: Text | str | None) -> Iterator[None]:
        try:
            yield
        except ServiceError as error:
            self.session.report.fail(error, key=self.key)
            self.result.leave(what, where, error.code)
