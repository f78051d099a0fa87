"""Has the card's own code make the changes that the agent proposed, with the rights of whoever asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from actions.cards.clicks import carry_out
from actions.cards.redraw import redraw_now
from actions.mentions.turn.batch import batch_for
from actions.mentions.turn.brief import Turn
from actions.mentions.turn.changes import CONTROLS, ProposedChange, proposed_changes
from actions.mentions.turn.earlier_issues import filed_from_the_thread
from actions.mentions.turn.proposal import Proposal
from actions.runtime.dispatch import dispatch
from actions.runtime.session import LiveSession, Session
from onrecord.cards.controls import CardRef, Control
from onrecord.cards.requests import Click
from onrecord.cards.rights import denial
from onrecord.github.issue_fields import can_be_assigned, label_names
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource
from onrecord.hub import postback_inputs
from onrecord.records.slack import Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.cards import CardStamp
from safe_outputs.link_policy import LinkPolicy
from safe_outputs.refusals import Refusal
from safe_outputs.templates.base import Link
from safe_outputs.templates.conversations import ChangeMade

_NOT_HERE = "I change only an issue that was filed from this thread, or that has its card here."


def denials(
    turn: Turn, messages: Sequence[Message], settings: Settings, slack: SlackSource, github: GitHubSource
) -> dict[int, dict[Control, str]]:
    """For each of the thread's issues, what the requester may not do, and why. The agent is told at once."""
    if len(turn.requesters) != 1 or not turn.has_repository:
        return {}
    user_id, channel_id = turn.requesters[0].id, turn.thread.channel_id
    return {
        number: {
            control: skip.detail
            for control in CONTROLS
            if (skip := denial(control, user_id, card, channel_id, settings, slack))
        }
        for number, card in _cards(turn, messages, slack, github).items()
    }


def make_changes(
    turn: Turn, proposal: Proposal, messages: Sequence[Message], session: Session
) -> Turn | None:
    """The turn with how each change went. None where it must stay open, as trying again could help."""
    if not (changes := _checked(turn, proposal, session.settings)):
        return turn
    made, touched = [], set()
    for repo in dict.fromkeys(each.repo for each in changes):
        there = turn.at(repo)
        cards = _cards(there, messages, session.slack, session.github(there.repository))
        for change in (each for each in changes if each.repo == repo):
            made.append(_told(change, _make(change, cards, there, session), there, session.settings))
            touched |= {(there.repository, change.number)} if change.number in cards else set()
    if any(outcome.may_pass for outcome in session.report.having("failed")):
        return None
    for repository, number in sorted(touched):
        redraw_now(repository, number, session)
    return turn.model_copy(update={"changes": made})


def missing_label(names: Sequence[str], github: GitHubSource) -> str | None:
    """The card offers only the repository's own labels. GitHub would create any other."""
    known = (
        set(map(str.casefold, label_names(github))) if names and isinstance(github, GitHubReader) else None
    )
    return next((name for name in names if known is not None and name.casefold() not in known), None)


def _checked(turn: Turn, proposal: Proposal, settings: Settings) -> list[ProposedChange]:
    """A proposal that is refused makes no change. Publishing it then tells the thread why."""
    try:
        links = LinkPolicy(settings, batch_for(turn, Proposal(), settings))
        changes = [] if proposal.problem else proposed_changes(proposal.items, turn, links)
        return changes if changes and batch_for(turn, proposal, settings) else []
    except Refusal:
        return []


def _make(change: ProposedChange, cards: dict[int, CardRef], turn: Turn, session: Session) -> str | None:
    """Returns why not, if so."""
    if change.number not in cards:
        return _NOT_HERE
    if reason := _unknown_name(change, session.github(turn.repository)):
        return reason
    click = Click(
        user_id=turn.requesters[0].id,
        channel_id=turn.thread.channel_id,
        thread_ts=turn.thread.ts,
        at=turn.consumes[0],
        is_public=turn.may_copy,
        card=cards[change.number],
        **change.model_dump(exclude={"type", "repo", "number"}),
    )
    start = len(session.report.outcomes)
    if skip := carry_out(click, session):
        return skip.detail
    troubles = (each for each in session.report.outcomes[start:] if each.went_wrong)
    if trouble := next(troubles, None):
        return f"It did not go through ({trouble.code})."
    if change.same_as and isinstance(session, LiveSession) and session.settings.github_run_id:
        # That run carries the report to the original. A job's own token raises no event that would start it.
        dispatch(postback_inputs(turn.repository, change.number, session.services), session)
    return None


def _told(change: ProposedChange, why_not: str | None, turn: Turn, settings: Settings) -> ChangeMade:
    def link(number: int) -> Link:
        name = settings.unless_usual(turn.repository, turn.origin.channel_id) or ""
        return Link(f"{name}#{number}", f"{settings.github_server_url}/{turn.repository}/issues/{number}")

    return ChangeMade(
        issue=link(change.number),
        control=change.control,
        added=list(change.add),
        removed=list(change.remove),
        original=link(change.same_as) if change.same_as else None,
        why_not=why_not,
    )


def _unknown_name(change: ProposedChange, github: GitHubSource) -> str | None:
    """The credit on the issue repeats each name, so none may be the agent's own words."""
    if change.control == Control.LABEL and missing_label((*change.add, *change.remove), github):
        return "The repository has no such label."
    if change.control == Control.ASSIGN and change.remove and isinstance(github, GitHubReader):
        issue = github.issue(change.number)
        assigned = {(login or "").lower() for login in (issue.assignees if issue else ())}
        # A turn that is tried again may have unassigned them already.
        if not all(each.lower() in assigned or can_be_assigned(github, each) for each in change.remove):
            return "Nobody of that name is assigned."
    return None


def _cards(
    turn: Turn, messages: Sequence[Message], slack: SlackSource, github: GitHubSource
) -> dict[int, CardRef]:
    stamps = filter(None, map(CardStamp.on, filter(slack.identity().wrote, messages)))
    shown = (
        replace(each.ref, seen="") for each in stamps if each.ref.names(turn.repository, each.ref.number)
    )
    return {card.number: card for card in (*_filed_here(turn, messages, github), *shown)}


def _filed_here(turn: Turn, messages: Sequence[Message], github: GitHubSource) -> Iterator[CardRef]:
    """As for an issue that the agent filed, which has no card. It belongs to whoever wrote its message."""
    for issue, marker in filed_from_the_thread(turn, github):
        if marker.thread == turn.thread:
            author = next((each.user_id for each in messages if each.ts in marker.key.split(":")[2:3]), None)
            yield CardRef(turn.repository, issue.number, turn.thread.ts, author or "")
