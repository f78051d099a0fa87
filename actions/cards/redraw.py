"""Finds an issue's cards in a thread, and proposes to redraw those that are out of date."""

from collections.abc import Iterator, Sequence

from actions.runtime.session import LiveSession, Session
from actions.shared.ties import origin_of, reported_in
from onrecord.access.allowlists import channel_denial
from onrecord.cards.requests import Click
from onrecord.core.errors import tolerating
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey, SlackThread, postback_key
from onrecord.meanings import Meaning
from onrecord.records.github import Issue
from onrecord.records.slack import Message
from onrecord.settings import Settings
from onrecord.slack.failures import OUT_OF_REACH
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.cards import Card, CardStamp, controls_on
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.outputs.slack_update_card import SlackUpdateCard
from safe_outputs.templates.base import Link
from safe_outputs.templates.reactions import FiledReply
from safe_outputs.templates.ties import JoinUndoneReply


def cards_of(
    issue: Issue, messages: Sequence[Message], slack: SlackSource, github: GitHubSource
) -> Iterator[tuple[Message, CardStamp]]:
    """The issue's cards among the messages. A transfer changes its number, so keys are matched too."""
    marker = trusted_marker(issue, github)
    reply_key = marker and marker.key.replace(":create_issue:", ":slack_post_message:")
    reply = own_messages(messages, slack.identity()).get(reply_key or "")
    for message in filter(slack.identity().wrote, messages):
        stamp = CardStamp.on(message)
        if stamp and (stamp.ref.names(issue.repository, issue.number) or (reply and reply.ts == message.ts)):
            yield message, stamp


def redraw(
    issue: Issue, messages: Sequence[Message], settings: Settings, slack: SlackSource, github: GitHubSource
) -> Iterator[Batch]:
    """Proposes an update for each outdated card. A reply with no card is left as it is."""
    if not messages:
        return
    channel_id = messages[0].channel_id
    thread = SlackThread(channel_id=channel_id, ts=messages[0].root_ts)
    if not settings.posts_in(channel_id) or settings.safe_mode_in(channel_id) == "strict":
        return
    cards = list(cards_of(issue, messages, slack, github))
    pull = _foremost(github.linked_pulls(issue.number)) if cards else None
    reports = len(reported_in(issue, github)) if cards else 1
    for message, stamp in cards:
        ref = stamp.ref
        likely = ref.likely if ref.repository.lower() == issue.repository.lower() else 0
        card = Card(issue, thread, ref.author, ref.filed_by, pull, likely, reports)
        if (wanted := card.stamp(settings)) != stamp:
            item = SlackUpdateCard(
                message_ts=message.ts,
                card=card,
                wording=_heading(issue, channel_id, settings, github),
                github_source_url=issue.html_url,
            )
            key = postback_key(issue.number, "card", message.ts, wanted.version)
            yield Batch(key, [item], by_rules=True, thread=thread, repository=github.repository().full_name)


def redraw_now(repository: str, number: int, session: Session) -> None:
    """Updates cards in this run. A change by a job's own token starts no post-back run that would."""
    # This run is not in the issue's concurrency group, so it looks again after it has drawn.
    for _ in range(2):
        if not (isinstance(session, LiveSession) and _redraw_afresh(repository, number, session)):
            return


def _redraw_afresh(repository: str, number: int, session: LiveSession) -> bool:
    """Returns whether a card was out of date."""
    session.services.forget()
    github, settings = session.github(repository), session.settings
    issue, outcomes = github.issue(number), []
    origin = origin_of(issue, github) if issue else None
    if issue and origin and not channel_denial(origin[1].channel_id, settings):
        with tolerating(*OUT_OF_REACH):
            messages = session.slack.thread(origin[1].channel_id, origin[1].ts)
            for batch in redraw(issue, messages, settings, session.slack, github):
                outcomes += session.publisher.publish_quietly(batch)
    return any(each.status == "written" for each in outcomes)


def private_card(click: Click, issue: Issue, settings: Settings, github: GitHubSource) -> Batch:
    ref, pull = click.card, _foremost(github.linked_pulls(issue.number))
    item = SlackPostEphemeral(
        channel_id=click.channel_id,
        user_id=click.user_id,
        wording=_heading(issue, click.channel_id, settings, github),
        card=Card(issue, click.thread, ref.author, ref.filed_by, pull),
    )
    return Batch(f"{click.key}:card", [item], by_rules=True, repository=github.repository().full_name)


def withdrawn_card(click: Click, issue: Issue, session: Session) -> Batch:
    """Replaces a joined report's card after Undo. In an outside channel, it tells only who clicked."""
    slack, repository = session.slack, session.settings.as_configured(issue.repository)
    wording = JoinUndoneReply(issue=Link.to_issue(issue.number, issue.html_url))
    cards: list[Output] = [
        SlackUpdateCard(
            message_ts=each.ts,
            card=Card(issue, click.thread),
            wording=wording,
            is_withdrawn=True,
            github_source_url=issue.html_url,
        )
        for each in slack.thread(click.channel_id, click.thread_ts)
        if slack.identity().wrote(each) and controls_on(each) == click.card
    ]
    note = SlackPostEphemeral(
        channel_id=click.channel_id, thread_ts=click.thread_ts, user_id=click.user_id, wording=wording
    )
    is_private = session.publisher.audiences.is_outside(click.channel_id, click.thread_ts)
    items = cards or [note] * is_private
    return Batch(f"{click.key}:card", items, by_rules=True, thread=click.thread, repository=repository)


def _foremost(pulls: Sequence[Issue]) -> Issue | None:
    """The pull request that the card shows: the latest that is open or merged."""
    return next((each for each in reversed(pulls) if each.is_open or each.is_merged), None)


def _heading(issue: Issue, channel_id: str, settings: Settings, github: GitHubSource) -> FiledReply:
    marker = trusted_marker(issue, github)
    key = ReactionKey.parse(marker.key) if marker else None
    # The first title came from the thread. A later one is someone's free text, which nobody has reviewed.
    takes_any = settings.takes_free_text(channel_id) and settings.safe_mode_in(channel_id) == "off"
    is_shown = takes_any or not any(event.rename for event in github.events(issue.number))
    return FiledReply(
        meaning=key.meaning if key else Meaning.INTAKE,
        issue=Link.to_issue(issue.number, issue.html_url),
        title=issue.title if is_shown else "",
        repository=settings.unless_usual(issue.repository, channel_id),
    )
