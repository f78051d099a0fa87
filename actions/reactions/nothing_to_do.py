"""Tidies up after a reaction that leads to nothing."""

from collections.abc import Sequence

from actions.runtime.session import LiveSession
from onrecord.keys.triggers import ReactionKey
from onrecord.reactions.needs_issue import NO_ISSUE, signs_of_an_issue
from onrecord.reactions.requests import keys_on
from onrecord.records.slack import Message
from onrecord.write_log import names
from safe_outputs.batch import Batch

_IDLE = (NO_ISSUE.code, "reaction-removed", "deleted", "user-not-allowed")


def tidy_up(trigger: ReactionKey, messages: Sequence[Message], session: LiveSession) -> None:
    settings, slack, log = session.settings, session.services.slack, session.publisher.log
    skipped = (each for each in session.report.outcomes if each.code in _IDLE)
    idle = {key: each.code for each in skipped if (key := ReactionKey.parse(each.key or ""))}
    for key in idle:
        if log and idle[key] == NO_ISSUE.code:  # Otherwise catch-up and the sweep would ask again.
            for signs in ((), signs_of_an_issue(messages, settings, slack)):
                log.note(names.found_no_issue(key, signs), settings.repository_for(key.channel_id))
    for message in messages:
        keys = [*keys_on(message, settings), *([trigger] if trigger.ts == message.ts else [])]
        if keys and all(key in idle for key in keys) and _has_the_receipt(message, session):
            from safe_outputs.outputs.slack_remove_reaction import SlackRemoveReaction  # Few jobs need it.

            item = SlackRemoveReaction(
                channel_id=message.channel_id, message_ts=message.ts, emoji=settings.receipt_emoji
            )
            repository = settings.repository_for(message.channel_id)
            batch = Batch(
                f"{keys[0]}:receipt", [item], by_rules=True, repository=repository, ignores_the_log=True
            )
            session.publisher.publish_quietly(batch)


def _has_the_receipt(message: Message, session: LiveSession) -> bool:
    receipts = (each for each in message.reactions if each.name == session.settings.receipt_emoji)
    return any(session.services.slack.identity().user_id in each.users for each in receipts)
