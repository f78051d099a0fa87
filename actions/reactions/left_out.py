"""Tells the team what an issue was meant to have and lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from actions.reactions.thread_context import ThreadContext
from actions.runtime.session import Session
from onrecord.core.skips import Skip
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from safe_outputs import notices
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.report import Outcome
from safe_outputs.templates.reactions import LeftOutNotice


def left_out(context: ThreadContext, outcomes: Sequence[Outcome], session: Session) -> Iterator[Batch | Skip]:
    by_reaction = defaultdict(list)
    for each in outcomes:
        by_reaction[ReactionKey.parse(each.key or "")].append(each)
    for request in context.requests:
        key, user_id = request.ask.key, request.ask.user_id
        own = by_reaction[key]
        problems = [str(each.detail) for each in own if each.code == "fields-left-out"]
        if key.meaning == Meaning.INTAKE and any(each.key == request.key_of("create_issue") for each in own):
            form = context.routing(session.settings).form(context.routes_on(key.ts))
            if isinstance(form, Skip):
                problems.insert(0, form.detail)
                yield form.about(key)
        # Any message of ours would count as the reaction's answer, and end the tries.
        if not problems or any(each.went_wrong for each in own):
            continue
        wording = LeftOutNotice(emoji=request.ask.emoji, problems=problems)
        notice = notices.in_thread(f"{key}:left-out", context.thread, wording)
        items = notice.items
        if user_id and session.publisher.audiences.is_outside(key.channel_id):
            items = [
                SlackPostEphemeral(
                    channel_id=key.channel_id, user_id=user_id, message_ts=key.ts, wording=wording
                )
            ]
        yield Batch(notice.key, items, by_rules=True, thread=context.thread, repository=context.repository)
