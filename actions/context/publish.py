"""Writes context comments and the context file, in rounds while the scan continues."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from actions.context.gather import IssueContext, IssueId, IssueMention, Match, Mentions
from actions.context.rules import propose_context
from actions.runtime.session import Session
from actions.shared.thread_scan import Active, ThreadScan
from onrecord.core.errors import InputError, ServiceError
from onrecord.markup.redaction import redact
from onrecord.records.github import api_time
from onrecord.records.slack import time_of, ts_order
from safe_outputs.report import Outcome


class ContextComments:
    """A failure on one issue blocks no other. The next run reads that issue's threads again."""

    def __init__(self, scan: ThreadScan, mentions: Mentions, file: Path | None, session: Session) -> None:
        self._scan, self._file, self._session = scan, file, session
        self._mentions = mentions
        # Once it is, every further call would wait and fail, so the rest is left to the next run.
        self.is_rate_limited = False
        # Both by issue.
        self._waiting: dict[IssueId, list[tuple[IssueMention, Active]]] = {}
        self._in_file: dict[str, IssueContext] = {}

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def take(self, active: Active) -> None:
        try:
            for mention in list(self._mentions.in_thread(active.thread)):
                self._waiting.setdefault(mention.issue, []).append((mention, active))
        except ServiceError as error:
            self._session.report.fail(error, active.thread[0].channel_id)
            self._after(self._session.report.outcomes[-1:], [active])

    def finish_round(self) -> None:
        waiting, self._waiting = self._waiting, {}
        session, report, contexts = self._session, self._session.report, []
        for issue, found in sorted(waiting.items()):
            start = len(report.outcomes)
            if not self.is_rate_limited:
                try:
                    contexts.append(context := self._mentions.context_of(issue, [each for each, _ in found]))
                    session.carry_out(propose_context(context, issue.repository, session.model))
                except ServiceError as error:
                    report.fail(error, f"{issue.repository}#{issue.number}")
            self._after(report.outcomes[start:], [active for _, active in found])
        self._write_file(contexts)

    def _after(self, outcomes: list[Outcome], threads: list[Active]) -> None:
        self.is_rate_limited |= any(each.code == "rate-limited" for each in outcomes)
        if self.is_rate_limited or any(each.went_wrong for each in outcomes):
            for active in threads:
                self._scan.try_again(active)

    def _write_file(self, contexts: list[IssueContext]) -> None:
        if self._file is None:
            return
        for context in contexts:
            earlier = self._in_file.get(context.issue.html_url)
            matches = [*(earlier.matches if earlier else ()), *context.matches]
            matches.sort(key=lambda match: ts_order(match.message.ts))
            self._in_file[context.issue.html_url] = IssueContext(context.issue, matches)
        entries = sorted(self._in_file.values(), key=lambda each: (each.issue.repository, each.issue.number))
        _write_context_file(self._file, entries, self._session.settings.secrets)


def _write_context_file(file: Path, contexts: Iterable[IssueContext], secrets: Sequence[str]) -> None:
    """`slack-context.json` has each issue with its messages, for a later step of the same job."""
    entries = [
        {
            "artifact": {
                "type": "issue",
                "number": context.issue.number,
                "url": context.issue.html_url,
                "title": context.issue.title,
            },
            "messages": [_message(match, secrets) for match in context.matches],
        }
        for context in contexts
    ]
    try:
        file.write_text(f"{json.dumps(entries, indent=2)}\n", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"{file} cannot be written ({error.strerror}). Change ONRECORD_CONTEXT_FILE."
        ) from None


def _message(match: Match, secrets: Sequence[str]) -> dict[str, Any]:
    message, rendered = match.message, match.rendered
    fields = {
        "channel_id": message.channel_id,
        "channel_name": match.channel_name,
        "thread_ts": message.root_ts,
        "message_ts": message.ts,
        "permalink": match.permalink,
        "author_id": message.user_id,
        "author_name": rendered.author if rendered else None,
        "created_at": api_time(time_of(message.ts)),
        "text": redact(rendered.plain, secrets) if rendered else "",
        "reactions": [reaction.name for reaction in message.reactions],
        "matched_by": [match.matched_by],
    }
    return {name: value for name, value in fields.items() if value is not None}
