"""Builds an issue's comment from the Slack messages that are new to it."""

from collections.abc import Iterator, Sequence

from actions.context.claims import NEEDS_ATTENTION, Claims, claims_in
from actions.context.gather import BY_THREAD, IssueContext, Match
from actions.context.model_claims import claims_by
from actions.model.questions import Model
from onrecord.core.skips import Skip
from onrecord.keys.triggers import digest
from onrecord.records.slack import time_of
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.templates.context import Claim, ContextComment, ContextNote, ContextUpdate, Evidence
from safe_outputs.templates.reactions import Quote

# More go into another comment. A message that had to be cut for length would lose its marker.
_MESSAGES_IN_A_COMMENT = 20
_REASONS = {
    "issue_url": "links to this issue",
    "issue_number": "names its number",
    "title": "names its title",
    BY_THREAD: "replies in a thread about it",
}

Read = tuple[Match, Claims]


def propose_context(context: IssueContext, repository: str, model: Model) -> Iterator[Batch | Skip]:
    number = context.issue.number
    read = [
        (match, claims_in(match.rendered.plain) if match.rendered else [])
        for match in context.matches
        if match.is_new
    ]
    relevant = [(match, found) for match, found in read if found or match.matched_by != BY_THREAD]
    if not relevant:
        yield Skip(code="already-written", detail=f"Slack has said nothing new about #{number}.")
    for start in range(0, len(relevant), _MESSAGES_IN_A_COMMENT):
        some = relevant[start : start + _MESSAGES_IN_A_COMMENT]
        addresses = (f"{match.message.channel_id}:{match.message.ts}" for match, _ in some)
        comment = AddComment(item_number=number, wording=_wording(some, model))
        yield Batch(
            f"slack-context:{number}:{digest(*addresses)}",
            [comment],
            by_rules=True,
            repository=repository,
            copies_from=tuple({match.message.channel_id for match, _ in some if match.rendered}),
        )


def _wording(read: Sequence[Read], model: Model) -> ContextComment:
    matches = [match for match, _ in read]
    claims = [
        Claim(kind=kind, author=rendered.author, text=text, permalink=rendered.permalink)
        for kind, text, rendered in claims_by(model, [match.rendered for match in matches if match.rendered])
    ] or [
        Claim(kind=kind, author=match.rendered.author, text=text, permalink=match.permalink)
        for match, found in read
        for kind, text in found
        if match.rendered
    ]
    form = ContextUpdate if any(claim.kind in NEEDS_ATTENTION for claim in claims) else ContextNote
    return form(
        date=f"{time_of(matches[-1].message.ts):%Y-%m-%d}",
        channels=sorted({match.channel_name for match in matches if match.channel_name}),
        threads=len({(match.message.channel_id, match.message.root_ts) for match in matches}),
        claims=claims,
        evidence=[
            Evidence(permalink=match.permalink, reason=_REASONS[match.matched_by]) for match in matches
        ],
        quotes=[
            Quote.of(rendered.author, rendered.ts, rendered.permalink, rendered.markdown)
            for match in matches
            if (rendered := match.rendered)
        ],
    )
