"""Compares commitments with the issues that track them."""

from collections.abc import Mapping, Sequence

from actions.language.commitments import Signal
from actions.reconcile.gather.remarks import Exchange, Remark, ZoneOf
from actions.reconcile.rules.commitments import Commitment, commitments_in
from actions.reconcile.rules.find_issue import IssueMatch
from actions.reconcile.rules.fulfilled import settle
from actions.reconcile.rules.shared_channels import Linkers
from actions.reconcile.rules.worth import chance_it_matters


def open_commitments(
    conversations: Sequence[Exchange],
    opinions: Mapping[Remark, Signal | None],
    zone_of: ZoneOf,
    linker: Linkers,
) -> dict[Commitment, IssueMatch]:
    """Oldest first, each with the issues that may track it."""
    found: list[Commitment] = []
    for conversation in conversations:
        # Weighed at once, while the readings of its messages are still cached.
        for each in commitments_in(conversation, zone_of, opinions):
            each.matters = 1 if each.kind == "completion" or each.is_confirmed else chance_it_matters(each)
            found.append(each)
    found.sort(key=lambda each: each.remark.at)
    settle(found)
    return {each: linker.match(each) for each in found if each.remark.is_current and not each.is_settled}
