"""Decides whether a commitment is worth a reader's time, or was only a turn in a conversation."""

import re
from collections.abc import Callable
from typing import Literal

from actions.language.commitments import PROMISES
from actions.language.commitments.assignments import after_heading
from actions.language.commitments.requests import assents
from actions.language.commitments.sentences import sentences_in
from actions.reconcile.rules.commitments import AT_ONCE, Commitment
from actions.reconcile.rules.find_issue import IssueMatch
from actions.reconcile.rules.worth import LIKELY, POSSIBLE, chance_it_is_open
from onrecord.records.slack import is_of_the_team
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

# A finding gets a row. What is less likely to matter is only listed.
Standing = Literal["finding", "less_likely", "talk"]

# Saved files may not say which member is an app.
_AN_ORDER = re.compile(r"<@[^>]+>,? (?:assign|label|remind me|file|close|summari[sz]e|retitle)\b", re.I)
# It names its object: "I'll rotate the keys", but not "I'll rotate them".
_PLAIN_PROMISE = re.compile(
    r"(?:.*, |(?:\S+ ){0,3}?)(?:i will|i am going to|^will|we will(?=.* by )) (?:also )?"
    r"(?!(?:be|have|see|try|need) )\w+ (?!(?:it|this|that|them|to|if|a look)\b)\w"
    r"|(?:leave|assign) the .* me$"
)
# A bare imperative is advice more often than a task, and "Ledger will" may be about a product.
_PLAIN_TASK = re.compile(
    r"(?i:\b(?:please|pls|kindly|(?:can|could) you|needs? (?:you|to)|asked)\b)|^[A-ZÀ-Þ]\w+(?:,| to) "
)
_PLAIN_NEWS = re.compile(r"(?:\S+ ){0,2}?(?:we (?:are|have|decided|agreed)|blocked|waiting on)\b")
_A_LIMIT = re.compile(r"\b(?:by|before|needs?|must|have to)\b")
# Most often these are kept before the call ends.
_RUNS_THE_MEETING = re.compile(
    r"\b(?:(?:start|begin|kick (?:\w+ )?off) with|go (?:first|next|last)|(?:keep|make) \w+ (?:short|brief)"
    r"|(?:hand|pass|turn) (?:it )?(?:back|over) to|(?:stop|start|pause) (?:the )?(?:recording|sharing)"
    r"|minutes back|(?:walk|take) (?:you|us|everyone) through|in the chat)\b"
)
_MOST_WORDS = 20


def standing_of(
    commitment: Commitment, match: IssueMatch, was_reported: Callable[[Commitment], bool]
) -> Standing:
    first = commitment.repeats
    if first and not first.is_settled and standing_of(first, match, was_reported) == "finding":
        return "talk"
    # A promise counts no less for being made again in fewer words.
    earlier = [each for each in commitment.replaced if each.kind in PROMISES or was_reported(each)]
    is_held = any(map(was_reported, (commitment, *earlier)))
    own = _standing(commitment, match, was_reported=is_held)
    if own != "finding" and any(_standing(e, match, was_reported=is_held) == "finding" for e in earlier):
        return "finding"
    # What was a finding does not vanish unseen.
    return "less_likely" if own == "talk" and is_held else own


def _standing(commitment: Commitment, match: IssueMatch, *, was_reported: bool) -> Standing:
    if commitment.kind == "completion" or commitment.is_confirmed:
        return "finding"
    if commitment.is_a_joke:
        return "talk"
    words, is_tracked = commitment.words, match.by == "name"
    is_in_chat = commitment.conversation.source == "slack"
    if commitment.kind not in PROMISES and (not is_in_chat or _is_on_the_record(commitment, match)):
        return "finding"
    if (
        commitment.conversation.source == "transcript"
        and not commitment.days
        and _RUNS_THE_MEETING.search(words)
    ):
        return "less_likely"
    if not commitment.days and assents(words) and not _accepts_work(commitment):
        return "talk"
    # However long the thread goes on, a promised day still holds, and a finding stays until it is settled.
    is_held = was_reported or (commitment.days and not commitment.is_loose)
    is_open = 1 if is_held else chance_it_is_open(commitment)
    chance = commitment.matters * is_open
    if chance >= LIKELY:
        return "finding"
    if commitment.is_for_this_moment:
        return "talk"
    if is_open >= LIKELY and _is_plain(commitment):
        return "finding"
    if commitment.kind not in PROMISES or chance < POSSIBLE:
        return "talk"
    is_awaited = is_tracked or not is_in_chat or commitment.was_asked_for
    return "finding" if is_awaited and not commitment.is_loose else "less_likely"


def is_the_teams(commitment: Commitment, slack: SlackSource, settings: Settings) -> bool:
    """Not an order to an app, and not what a customer has promised or been asked to do."""
    message, identity = commitment.remark.message, slack.identity()
    if message is None or commitment.is_reaction:
        return True
    text = commitment.remark.text.lstrip()
    if text.startswith(f"<@{identity.user_id}>") or _AN_ORDER.match(text):
        return False
    is_known = commitment.owner == message.user_id or f"<@{commitment.owner}" in commitment.statement
    owner = slack.user(commitment.owner) if commitment.owner and is_known else None
    if owner is None or commitment.kind == "blocker_handoff":  # A customer may be waiting for the team.
        return True
    are_colleagues = settings.channel(message.channel_id).audience == "team"
    return not owner.is_bot and (are_colleagues or is_of_the_team(owner, identity))


def _accepts_work(yes: Commitment) -> bool:
    """Most often an "ok" only agrees, or answers what is done on the spot."""
    return bool(yes.parent and yes.was_asked_for and not AT_ONCE.search(yes.parent.text))


def _is_on_the_record(commitment: Commitment, match: IssueMatch) -> bool:
    """It is about an issue, or was written down as an action item."""
    if commitment.kind != "action_item":
        return bool(match.numbers)
    is_listed = any(after_heading(each) is not None for each in sentences_in(commitment.remark.text))
    return is_listed or (
        match.by == "name" and bool(commitment.days or _PLAIN_TASK.search(commitment.statement))
    )


def _is_plain(commitment: Commitment) -> bool:
    """Short and explicit. These need no score, since the weights know only open-source projects' work."""
    remark, root, words = commitment.remark, commitment.conversation.remarks[0], commitment.words
    # In a reply, orders are advice, and whoever began the thread is being helped.
    is_unprompted = remark is root or (commitment.kind in PROMISES and remark.author != root.author)
    is_alone = is_unprompted and remark.text.count(" ") < _MOST_WORDS
    is_short = words.count(" ") < _MOST_WORDS and "`" not in commitment.statement
    names_it = commitment.about is remark and bool(commitment.topics)
    if commitment.is_loose or not (is_short and names_it and (is_alone or commitment.days)):
        return False
    if commitment.kind in PROMISES:
        return bool(_PLAIN_PROMISE.match(words))
    if commitment.kind != "action_item":
        return bool(_PLAIN_NEWS.match(words))
    if commitment.days:
        return commitment.owner is not None or bool(_A_LIMIT.search(words))
    return bool(_PLAIN_TASK.search(commitment.statement)) and (
        commitment.owner is not None or "someone" in words
    )
