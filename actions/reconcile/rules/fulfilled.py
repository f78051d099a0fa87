"""Finds the commitments that were kept, or superseded by a later message."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta

from actions.language.commitments import PROMISES
from actions.language.commitments.sentences import plain_words
from actions.reconcile.gather.remarks import Remark
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.topics import are_alike, topics_in
from actions.reconcile.rules.worth import POSSIBLE
from onrecord.markup.words import GRAMMAR, stem, stems_of

# Nobody says "done" of something further back than this, and it keeps the work linear.
_RECENT = 20
_ONE_TURN = timedelta(minutes=2)
# Until then, its author is still in the conversation in which they promised it.
_A_WHILE = timedelta(hours=1)
_WE = re.compile(r"\bwe\b", re.IGNORECASE)
_NOT_YET = re.compile(
    r"\b(?:still|yet|haven['’]?t|didn['’]?t get|sorry|delay\w*|will|\w+['’]ll)\b", re.IGNORECASE
)
# As "Refunded" after "I'll refund them".
_DID = re.compile(r"(?:(?:ok|just|i|have),? )*(\w+ed)(?: (?:it|them|that|him|her|now))*")
_WILL_DO = re.compile(r"\b(?:will|going to) (\w+)")
_UNBLOCKED = re.compile(r"(?<!get )(?<!be )\bunblocked\b|no longer blocked|not blocked any", re.IGNORECASE)


def settle(commitments: Sequence[Commitment]) -> None:
    """The commitments are oldest first. A bare "done" or "by Friday" takes the subject of what it settles."""
    in_conversation: dict[object, list[Commitment]] = {}
    by_owner: dict[tuple[str | None, str], list[Commitment]] = {}
    marked = {each.remark: each for each in commitments if each.is_reaction}
    for later in commitments:
        nearby = in_conversation.setdefault(later.conversation, [])
        # An answer outside the thread still takes up the request.
        asked = in_conversation.get(later.about, ()) if later.about is not later.remark else ()
        # What is hardly a promise must not take the place of one, nor the "done" that is meant for one.
        if later.is_loose and later.matters < POSSIBLE:
            continue
        if not later.is_reaction:
            _follow_up(later, [each for each in (*asked, *nearby[-_RECENT:]) if not each.is_settled])
            _follow_up_elsewhere(later, by_owner)
        if later.kind != "completion":
            later.is_settled = _is_marked_done(later, marked) or _was_unblocked(later)
            if later.repeats:
                continue
            nearby.append(later)
            if later.kind == "action_item":
                in_conversation.setdefault(later.remark, []).append(later)
            for topic in later.topics if later.is_work and later.owner else ():
                by_owner.setdefault((later.owner, topic), []).append(later)
    for each in commitments:
        each.is_settled = each.is_settled or bool(each.repeats and each.repeats.is_settled)
    _settle_what_was_answered(commitments)


def _settle_what_was_answered(commitments: Sequence[Commitment]) -> None:
    done = {each.remark: each for each in commitments if each.kind == "completion" and not each.is_reaction}
    put_off = {each.remark for each in commitments if each.repeats and "<http" not in each.remark.text}
    for each in commitments:
        remarks = each.conversation.remarks
        is_open = not each.is_settled and each.kind not in ("completion", "scope_change")
        if is_open and remarks[-1] is not each.remark and each.conversation.source != "transcript":
            later = [remark for remark in each.conversation.soon_after(each.remark) if remark not in put_off]
            each.is_settled = any(_answers(remark, each, done.get(remark)) for remark in later)


def _answers(remark: Remark, earlier: Commitment, completion: Commitment | None) -> bool:
    """People rarely say "done". They come back with a link, or with what they found."""
    is_theirs = remark.author == earlier.owner
    if completion and (is_theirs or _WE.search(earlier.statement)):
        shared = set(stems_of(completion.statement)) & set(stems_of(earlier.statement))
        if shared - GRAMMAR:
            return True
    if not is_theirs or earlier.conversation.source != "slack" or _NOT_YET.search(remark.text):
        return False
    if _says_they_did(remark, earlier):
        return True
    has_a_result = "<http" in remark.text or bool(remark.message and remark.message.files)
    wait = remark.at - earlier.remark.at
    is_later = wait >= (_A_WHILE if earlier.days else _ONE_TURN)
    if not earlier.owes_an_answer:
        return (has_a_result and is_later) or "/pull/" in remark.text
    return is_later and (has_a_result or len(topics_in(remark.text)) >= 2)


def _says_they_did(remark: Remark, promise: Commitment) -> bool:
    """Nothing but the promise's own verb, in the past tense."""
    did = _DID.fullmatch(plain_words(remark.text[:100]))
    verb = did and _WILL_DO.search(promise.words)
    return bool(did and verb and stem(did[1]) == stem(verb[1]))


def _follow_up(later: Commitment, earlier: Sequence[Commitment]) -> None:
    is_bare = later.about is not later.remark or not later.topics
    for each in reversed(earlier):
        if each.remark is later.remark or not _may_settle(later, each):
            continue
        is_theirs = each.owner == later.owner and later.conversation.source != "transcript"
        if is_bare and (is_theirs or each.remark is later.about):
            later.about, later.topics = each.about, each.topics
        elif not _same_work(later, each):
            continue
        _take_over(later, each)
        if not later.repeats or each.kind == "action_item":
            later.days = later.days or each.days
        return


def _take_over(later: Commitment, earlier: Commitment) -> None:
    """An aside leaves its author's promise with its words and its tick, and can only put off its date."""
    is_a_request = earlier.kind == "action_item"
    is_slighter = later.is_loose if is_a_request else later.is_an_aside and not earlier.is_an_aside
    if is_slighter and earlier.owner == later.owner:
        later.repeats = earlier
        _put_off(earlier, later)
    else:
        earlier.is_settled = True
        later.replaced = [*later.replaced, *earlier.replaced, earlier][-_RECENT:]
    if is_a_request or not later.repeats:
        later.matters = max(later.matters, earlier.matters)


def _put_off(promise: Commitment, aside: Commitment) -> None:
    is_later = promise.days and aside.days and min(aside.days) > max(promise.days)
    if is_later and promise.kind in PROMISES and not aside.is_a_joke:
        promise.first_days = promise.first_days or promise.days
        promise.days, promise.put_off_in = aside.days, aside.remark


def _may_settle(later: Commitment, earlier: Commitment) -> bool:
    if later.kind == "completion":
        return earlier.kind != "scope_change"
    if later.kind in PROMISES:
        return earlier.kind == "action_item" or (earlier.kind in PROMISES and earlier.owner == later.owner)
    return later.kind == earlier.kind != "action_item"


def _same_work(later: Commitment, earlier: Commitment) -> bool:
    later_topics = topics_in(later.statement) or later.topics
    shared = later_topics & earlier.topics
    return bool(shared) and 2 * len(shared) > min(len(later_topics), len(earlier.topics))


def _follow_up_elsewhere(later: Commitment, by_owner: dict[tuple[str | None, str], list[Commitment]]) -> None:
    """A follow-up by the same person in another thread."""
    if later.kind != "completion" and later.kind not in PROMISES:
        return
    for each in {one for topic in later.topics for one in by_owner.get((later.owner, topic), ())[-_RECENT:]}:
        is_later = each.remark.at < later.remark.at and not each.is_settled
        # A second promise replaces the first only if it is plainly the same one.
        is_the_same = later.topics == each.topics and bool(later.days or not each.days)
        if is_later and (later.kind == "completion" or is_the_same) and are_alike(later.topics, each.topics):
            _take_over(later, each)


def _is_marked_done(commitment: Commitment, marked: Mapping[Remark, Commitment]) -> bool:
    """A thread that is marked done may still hold a promise of something else, such as a post-mortem."""
    on_root = marked.get(commitment.conversation.remarks[0])
    is_the_threads = on_root is not None and not on_root.topics.isdisjoint(commitment.topics)
    return commitment.remark in marked or commitment.about in marked or is_the_threads


def _was_unblocked(commitment: Commitment) -> bool:
    if commitment.kind != "blocker_handoff":
        return False
    last = commitment.conversation.remarks[-_RECENT:]
    return any(each.at > commitment.remark.at and _UNBLOCKED.search(each.text) for each in last)
