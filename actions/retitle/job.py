"""Writes the model's title and summary to an issue, where no person has changed it meanwhile."""

from collections.abc import Sequence

from actions.cards.redraw import redraw_now
from actions.retitle.filed import FiledIssue, unsealed
from actions.runtime.session import LiveSession
from actions.shared.model_titles import Wording, wording_by
from onrecord.audience import may_copy_text
from onrecord.core.skips import Skip
from onrecord.github.issue_references import with_prefix
from onrecord.github.revisions import revisions_of
from onrecord.keys.triggers import digest
from onrecord.language.render import conversation, render_messages
from onrecord.records.github import Issue
from safe_outputs.batch import Batch
from safe_outputs.editing.bodies import updates_in
from safe_outputs.outputs.change_issue import Change, ChangeIssue
from safe_outputs.outputs.update_issue import UpdateIssue
from safe_outputs.templates.reactions import ModelSummary

_CHANGED = Skip(code="rules-used", detail="The issue or its messages have changed since it was filed.")


def improve_sealed(filed: str, session: LiveSession) -> None:
    improve(unsealed(filed, session.settings), session)


def improve(issues: Sequence[FiledIssue], session: LiveSession) -> None:
    with session.keeping_the_log():
        for filed in issues:
            if wording := _wording(filed, session):
                _write(filed, wording, session)


def _write(filed: FiledIssue, wording: Wording, session: LiveSession) -> None:
    # The model may have taken minutes.
    session.services.forget()
    issue = session.services.github(filed.repository).issue(filed.number)
    if issue and (update := _update(filed, issue, wording)):
        key = f"{filed.key}:improved"
        [outcome] = session.publisher.publish_quietly(
            Batch(key, [update], by_rules=True, thread=filed.thread, repository=filed.repository)
        )
        if outcome.status == "written":
            _restore_what_it_overwrote(outcome.key or key, update, issue, filed, session)
    elif issue and (digest(issue.title), digest(issue.body)) != (filed.title, filed.body):
        session.report.skip(_CHANGED)
    redraw_now(filed.repository, filed.number, session)


def _wording(filed: FiledIssue, session: LiveSession) -> Wording | None:
    """From Slack as it is now, so that what was edited, deleted or forgotten does not come back."""
    settings, slack, channel_id = session.settings, session.services.slack, filed.thread.channel_id
    is_private = session.services.github(filed.repository).repository().private
    in_thread = {each.ts: each for each in slack.thread(channel_id, filed.thread.ts)}
    found = (in_thread.get(ts) or slack.message(channel_id, ts) for ts in filed.shown)
    messages = conversation([each for each in found if each], slack)
    may_copy = may_copy_text(slack.channel(channel_id), repository_is_private=is_private, settings=settings)
    if not may_copy or len(messages) < len(filed.shown):
        session.report.skip(_CHANGED)
        return None
    shown = render_messages(messages, slack, settings, repository_is_private=is_private)
    return wording_by(session.model, shown[filed.shown.index(filed.focus)], shown)


def _update(filed: FiledIssue, issue: Issue, wording: Wording) -> UpdateIssue | None:
    title = with_prefix(filed.prefix, wording.title) if wording.title else issue.title
    renames = digest(issue.title) == filed.title and title != issue.title
    summary = wording.summary if digest(issue.body) == filed.body else None
    if not (issue.is_open and (renames or summary)):
        return None
    return UpdateIssue(
        issue_number=issue.number,
        title=title if renames else None,
        wording=ModelSummary(summary=summary) if summary else None,
        operation="prepend",
    )


def _restore_what_it_overwrote(
    key: str, update: UpdateIssue, read: Issue, filed: FiledIssue, session: LiveSession
) -> None:
    """GitHub has no conditional edit, so only its history shows a change between our read and our write.

    Joining the issue's concurrency group would not keep people out, and would cancel a run that waits there.
    """
    session.services.forget()
    github = session.services.github(filed.repository)
    if (issue := github.issue(filed.number)) is None:
        return
    bodies = [body for _, body in revisions_of(issue.number, github)]
    ours = next((nth for nth, body in enumerate(bodies) if updates_in(body).has(key)), 0)
    is_the_last = ours and ours == len(bodies) - 1
    body = bodies[ours - 1] if is_the_last and bodies[ours - 1] != read.body else None
    renames = [each for each in github.events(issue.number) if each.rename]
    last = renames[-1] if renames and issue.title == update.title else None
    before = (last.rename or {}).get("from") if last and github.is_ours(last.actor) else None
    if change := Change(title=None if before == read.title else before, body=body):
        item = ChangeIssue(issue=issue, change=change)
        session.publisher.publish_quietly(
            Batch(f"{key}:restored", [item], by_rules=True, repository=filed.repository)
        )
