"""Finds the issue that tracks a commitment, trying the strongest evidence first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from actions.reconcile.gather.record import RepositoryRecord
from actions.reconcile.gather.remarks import Exchange, Remark
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.topics import Titles
from onrecord.github.issue_references import IssueReferences
from onrecord.github.source import trusted_marker
from onrecord.keys.markers import permalinks_in
from onrecord.keys.triggers import ReactionKey
from onrecord.records.slack import Message

_OTHER_TRACKER = re.compile(
    r"\b(?!SOC|ISO|SHA|UTF|RFC|AES|CVE|GPT|TLS|PCI)[A-Z]{2,10}-[0-9]{2,6}\b|[\w.-]+/[\w.-]+#[0-9]"
    r"|/(?:issues|pull|merge_requests)/[0-9]|linear\.app/|atlassian\.net/browse/|app\.asana\.com/"
)
_NUMBER = re.compile(r"\b[0-9]+\b")
_COMMENT_ID = re.compile(r"#issuecomment-([0-9]+)")


@dataclass(frozen=True, slots=True)
class IssueMatch:
    # "elsewhere" is a pull request's address, another repository or another tracker.
    by: Literal["name", "thread", "title", "elsewhere", "nothing"]
    numbers: tuple[int, ...] = ()


class Linker:
    def __init__(self, record: RepositoryRecord, server_url: str, *, is_home: bool) -> None:
        self._record, self._is_home = record, is_home
        self._naming = IssueReferences(
            record.github.repository().full_name, server_url, record.issues.values()
        )
        self._titles = Titles(record.issues.values())
        self._citing = _citations(record)
        self._named: dict[Remark, tuple[int, ...]] = {}
        self._subjects: dict[Exchange, tuple[int, ...]] = {}

    def match(self, commitment: Commitment) -> IssueMatch:
        own = dict.fromkeys((commitment.remark, commitment.about))
        for remark in own:
            if numbers := self._in_its_sentence(self._issues_in(remark), commitment):
                return IssueMatch("name", numbers)
        if number := commitment.conversation.issue_number:
            return IssueMatch("thread", (number,))
        if any(_OTHER_TRACKER.search(each.text) for each in own):
            return IssueMatch("elsewhere")
        if len(subject := self._subject_of(commitment.conversation)) == 1:
            return IssueMatch("thread", subject)
        # An issue that was closed before the promise is another matter with a like name.
        alike = [each for each in self._titles.like(commitment.topics) if self._was_open(each, commitment)]
        if alike:
            return IssueMatch("title", tuple(alike))
        return IssueMatch("thread", subject) if subject else IssueMatch("nothing")

    def _issues_in(self, remark: Remark) -> tuple[int, ...]:
        if remark not in self._named:
            message = remark.message or Message(channel_id="", ts="0.0", text=remark.text)
            found = self._naming.issues_in(message, is_home=self._is_home)
            named = (number for number in found if number not in self._record.ignored)
            self._named[remark] = tuple(named) or tuple(self._citing.get(remark.address, ()))
        return self._named[remark]

    def _in_its_sentence(self, numbers: tuple[int, ...], commitment: Commitment) -> tuple[int, ...]:
        """A list of things, or a long turn in a meeting, may name an issue for another reason."""
        if not numbers:
            return ()
        said = _NUMBER.findall(commitment.statement)
        own = tuple(each for each in numbers if str(each) in said)
        remark = commitment.remark
        is_long = commitment.about is remark and remark.text.count("\n") + len(remark.text) // 150 >= 2
        is_cited = remark.address in self._citing
        return own or (() if is_long and not (is_cited or commitment.is_reaction) else numbers)

    def _subject_of(self, conversation: Exchange) -> tuple[int, ...]:
        if conversation.source != "slack" or len(conversation.remarks) == 1:
            return ()
        if conversation not in self._subjects:
            root, *replies = conversation.remarks
            in_replies = (number for reply in replies for number in self._issues_in(reply))
            self._subjects[conversation] = self._issues_in(root) or tuple(dict.fromkeys(in_replies))
        return self._subjects[conversation]

    def _was_open(self, number: int, commitment: Commitment) -> bool:
        issue = self._record.issues[number]
        return issue.is_open or (issue.closed_at is not None and issue.closed_at >= commitment.remark.at)


def _citations(record: RepositoryRecord) -> dict[str, list[int]]:
    """For a remark's address, the issues that were filed from it or that link to it."""
    citing: dict[str, list[int]] = {}
    for number, issue in sorted(record.issues.items()):
        marker = trusted_marker(issue, record.github)
        key = ReactionKey.parse(marker.key) if marker else None
        # What a run gathered by itself, such as another report, is no sign that anyone tracks it.
        if marker and not key and not marker.thread:
            continue
        by_people = filter(record.is_by_a_person, record.comments.get(number, ()))
        bodies = (issue.body, *(comment.body for comment in by_people))
        addresses = {each for body in bodies for each in _addresses(body)}
        addresses |= {f"{key.channel_id}:{key.ts}"} if key else set()
        addresses |= {f"{marker.thread.channel_id}:{marker.thread.ts}"} if marker and marker.thread else set()
        for address in addresses:
            citing.setdefault(address, []).append(number)
    return citing


def _addresses(body: str) -> Iterable[str]:
    yield from (f"{channel_id}:{ts}" for channel_id, ts in permalinks_in(body))
    yield from (f"comment:{number}" for number in _COMMENT_ID.findall(body))
