"""Who may change an issue from Slack. The bridge asks at once, and the job asks again."""

from collections.abc import Iterable

from onrecord.access.allowlists import channel_denial, person_denial
from onrecord.cards.controls import CardRef, Control
from onrecord.core.skips import Skip
from onrecord.records import labels
from onrecord.records.slack import is_of_the_team
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_FOR_MEMBERS = (Control.ASSIGN, Control.LABEL, Control.MOVE)
_FOR_TRIAGERS = (Control.CLOSE, Control.SAME_AS, Control.UNDO_JOIN)


def denial(
    control: Control, user_id: str, card: CardRef, channel_id: str, settings: Settings, slack: SlackSource
) -> Skip | None:
    """Its detail is worded for the person. A look-up that fails raises, and so allows nothing."""
    if channel_denial(channel_id, settings):
        return Skip(code="channel-not-allowed", detail="I no longer work in this channel.")
    user = slack.user(user_id)
    if user is None or user.is_deleted or user.is_bot or not is_of_the_team(user, slack.identity()):
        return _no_right("Only full members of the team can change an issue from Slack.")
    is_a_triager = user_id in settings.triagers_in(channel_id)
    if control in _FOR_TRIAGERS and is_a_triager:
        return None
    if control == Control.CLOSE:
        return _no_right("Only this channel's triagers can close an issue from Slack.")
    if control not in _FOR_MEMBERS:
        if user_id in (card.author, card.filed_by):
            return None
        if card.filed_by != slack.identity().user_id:
            return _no_right("Only the message's author and whoever filed it can do that.")
        # Nobody filed it, so triagers stand in. An app's message is no person's own, so any member may.
        if card.author and not is_a_triager:
            return _no_right("Only the message's author and this channel's triagers can do that.")
    if is_a_triager or not person_denial(user_id, settings, slack):
        return None
    return _no_right("You are not among those who may change an issue from Slack.")


def _no_right(detail: str) -> Skip:
    return Skip(code="no-right", detail=detail)


def settable_labels(names: Iterable[str], settings: Settings) -> list[str]:
    """Those that a person can add or take off from Slack."""
    guarded = {*labels.BOOKKEEPING, *map(str.casefold, settings.sensitive_labels)}
    return [name for name in names if name.casefold() not in guarded]
