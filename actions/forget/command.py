"""Carries out the latest `/forget` on an issue, and replies to it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter, ValidationError

from actions.forget.messages import Messages
from actions.forget.remove import Reach, Removal
from actions.forget.result import ForgetResult
from actions.forget.texts import Text, texts_on
from actions.runtime.session import Session
from actions.shared.issue_comments import people_comments
from onrecord.cards.controls import Control
from onrecord.cards.requests import Click
from onrecord.github.source import trusted_marker
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey, digest, output_key, postback_key
from onrecord.meanings import Meaning
from onrecord.records.github import Issue, Moment
from onrecord.records.slack import time_of
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.templates.escaping import Footer

_Way = Callable[[Removal, Sequence[Text]], None]
_POSITIONS = TypeAdapter(dict[str, dict[str, Moment]])


def run_forget(issue: Issue, reach: Reach, session: Session, started_by: int | None = None) -> bool:
    """Returns whether there was a `/forget`.

    `started_by` is the comment behind this run, which may be a rerun.
    """
    github = reach.here
    commands = [
        each.comment for each in people_comments(issue, github) if each.command == "forget" and each.by_writer
    ]
    if not commands:
        return False
    command, texts = commands[-1], list(texts_on(issue, github))
    key = postback_key(issue.number, "forget", command.id)
    answers = [text.marker.key for text in texts if text.marker.key.startswith(f"{key}:")]
    # Or, while a permission is missing, every later event on the issue would scan again and fail.
    done = output_key(key, "add_comment")
    if done in answers or done in github.write_log() or (answers and started_by != command.id):
        return False
    # What is copied after the command stays.
    asked_about = [text for text in texts if isinstance(text.written, Issue) or text.written.id < command.id]
    _forget(
        asked_about, command.created_at or datetime.now(UTC), command.user or "", key, issue, reach, session
    )
    return True


def forget_for(click: Click, by: str, key: str, issue: Issue, session: Session) -> None:
    """For someone in Slack, who speaks only for what was copied from their thread."""
    reach = Reach.of(session, session.settings.as_configured(issue.repository))
    asked_about = [text for text in texts_on(issue, reach.here) if text.marker.thread == click.thread]
    at = time_of(click.at) + timedelta(seconds=1)
    remove: _Way = Removal.run
    if click.control != Control.REMOVE_TEXT and _has_another_issue(click, issue, session):
        remove = Removal.run_only_on
    elif click.by_reaction or click.control == Control.UNDO_JOIN:  # The message may be filed again.
        remove = Removal.take_back
    _forget(asked_about, at, by, key, issue, reach, session, remove)


def _has_another_issue(click: Click, issue: Issue, session: Session) -> bool:
    """The form or a route may have filed one from the same thread, and undoing this must not empty that."""
    slack, github = session.slack, session.github(session.settings.as_configured(issue.repository))
    marker = trusted_marker(issue, github)
    own = marker and ReactionKey.parse(marker.key)
    return any(
        key != own and key.meaning == Meaning.INTAKE and "#" not in (reply.github_url or "#")
        for reply in own_messages(slack.thread(click.channel_id, click.thread_ts), slack.identity()).values()
        if (key := ReactionKey.parse(reply.key)) and reply.github_url != issue.html_url
    )


def _forget(
    asked_about: Sequence[Text],
    at: datetime,
    by: str,
    key: str,
    issue: Issue,
    reach: Reach,
    session: Session,
    remove: _Way = Removal.run,
) -> None:
    github, messages = reach.here, Messages.behind(asked_about, at)
    result, resume = ForgetResult(github, session.settings.github_server_url), None
    if messages:
        name = f"resume-{digest(*messages.entry.messages, *sorted(messages.entry.threads))}"
        removal = Removal(
            key, messages, reach, session, result, _positions(name, list(texts_on(issue, github)))
        )
        remove(removal, asked_about)
        resume = Footer(name, _POSITIONS.dump_json(removal.positions).decode()) if removal.positions else None
    reply = AddComment(item_number=issue.number, wording=result.wording(by, resume))
    reply_key = f"{key}:unfinished:{digest(repr(result.left), str(resume))}" if result.left else key
    session.carry_out([Batch(reply_key, [reply], by_rules=True, repository=github.repository().full_name)])


def _positions(name: str, texts: Sequence[Text]) -> dict[str, dict[str, datetime]]:
    """Where the last answer's scan stopped, if that was for the same messages."""
    answers = [text for text in texts if re.match(r"slack-postback:[0-9]+:forget:", text.marker.key)]
    if answers and (found := re.search(rf"<!-- onrecord:v1 {name}=(.*) -->", answers[-1].written.body)):
        with suppress(ValidationError):
            return _POSITIONS.validate_json(found[1])
    return {}
