"""Goes through one author's messages in order, and files each, joins it to an issue or leaves it out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Self

from actions.reactions.every_message import limits
from actions.reactions.every_message.history import HOUR, FilingHistory
from actions.reactions.every_message.joins import Join
from actions.reactions.rules.steps import temporary_id
from actions.reactions.thread_context import ThreadContext
from actions.runtime.session import Session
from onrecord.access.allowlists import conversation_denial, speaker_denial
from onrecord.conversation.addressing import Addressing
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.reactions.every_message import group_of, intake_key, is_filed_automatically
from onrecord.reactions.requests import Ask, check_ask, keys_on
from onrecord.records.slack import Message, time_of
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names
from safe_outputs import notices
from safe_outputs.report import Outcome
from safe_outputs.templates.reactions import FloodNotice

_FOR_THE_AGENT = Skip(code="not-a-request", detail="The message asks the agent, which answers it.")
_OVER = Skip(code="alert-over", detail="It says that an alert has ended, and that has no open issue.")
_REPEATED = Skip(code="alert-repeated", detail="Its issue has heard of enough repeats for this hour.")
_FLOOD = Skip(code="flood", detail="Its author has had too many issues. A reaction still files it.")
_COPIED = Skip(code="already-written", detail="It goes on with a report, whose issue has it.")


def authors_in(
    channel_id: str, since: datetime, settings: Settings, slack: SlackSource
) -> dict[str, list[Message]]:
    """Each author's messages, oldest first. The hour before is read too, since the limits count it."""
    authors: dict[str, list[Message]] = {}
    for message in reversed(list(slack.history(channel_id, since - HOUR))):
        if is_filed_automatically(message, settings, slack.identity()):
            authors.setdefault(group_of(message), []).append(message)
    return authors


class MessageFiler:
    def __init__(self, history: FilingHistory, session: Session) -> None:
        self.history = history
        self.session = session

    @classmethod
    def around(cls, root: Message, session: Session, slack: SlackSource, github: GitHubSource) -> Self:
        """For a reaction's run, where the marked message would also be filed automatically."""
        authors = authors_in(root.channel_id, time_of(root.ts), session.settings, slack)
        by_ts = {each.ts: each for each in (*authors.get(group_of(root), ()), root)}
        return cls(FilingHistory(list(by_ts.values()), session.settings, slack, github), session)

    def due(self, since_ts: str) -> Iterator[tuple[Sequence[Message], ReactionKey | None]]:
        """Yields each thread to file, with its key. The key is None if a reaction's run will file it.

        It stops at a temporary failure. Otherwise an alert's repeat would be filed ahead of the alert.
        """
        history, report, waiting = self.history, self.session.report, set[str]()
        for message in (each for each in history.messages if float(each.ts) >= float(since_ts)):
            if names.taken(message.channel_id, message.ts) in history.github.write_log():
                continue
            if message.ts in waiting or not (self._has_a_reaction(message) or self._is_wanted(message)):
                continue
            # Read again, since someone may have reacted or deleted it while the earlier ones were filed.
            thread, start = history.slack.thread(message.channel_id, message.ts), len(report.outcomes)
            if not thread or thread[0].is_deleted:
                continue
            key = None if self._has_a_reaction(thread[0]) else intake_key(message)
            yield thread, key
            failures = [each for each in report.outcomes[start:] if each.went_wrong]
            if any(each.may_pass for each in failures):
                return
            if key and not failures:
                self._note(names.taken(message.channel_id, message.ts))
            elif not (key or history.fate_of(message) or history.join_for(message)):
                waiting |= {each.ts for each in history.copies_of(message)}  # They wait for its issue.

    @contextmanager
    def tracking(self, context: ThreadContext) -> Iterator[ThreadContext]:
        """Wraps a message's writes. Adds the issue to join to the context, and then notes the outcome."""
        history, outcomes = self.history, self.session.report.outcomes
        root, start = next(each for each in history.messages if each.ts == context.thread.ts), len(outcomes)
        is_here = context.repository.lower() == history.github.repository().full_name.lower()
        yield replace(context, join=history.join_for(root) if is_here else None)
        for outcome in outcomes[start:] if is_here else ():
            self._remember(outcome, root)
        history.copied.update(each.ts for each in context.continuation if root.ts in history.made)

    def _is_wanted(self, message: Message) -> bool:
        if (skip := self._reason_to_skip(message)) is None:
            return True
        self.session.report.skip(skip.about(intake_key(message)))
        if skip is _FLOOD:
            self._leave_out(message)
        self._note(names.taken(message.channel_id, message.ts))
        return False

    def _reason_to_skip(self, message: Message) -> Skip | None:
        history = self.history
        if history.fate_of(message) in ("filed", "joined"):  # Its reply may not have been posted yet.
            return None
        if self._is_for_the_agent(message):
            return _FOR_THE_AGENT
        alert, join = history.alerts.get(message.ts), history.join_for(message)
        if join and alert:
            return _REPEATED if limits.is_repeated_enough(message, history) else None
        if join:
            return _COPIED if join.reason == "copied" else None
        if alert and alert.is_over:
            return _OVER
        return _FLOOD if limits.is_a_flood(message, history) else None

    def _is_for_the_agent(self, message: Message) -> bool:
        """A customer's mention gets no answer, and so is filed."""
        settings, slack, user_id = self.history.settings, self.history.slack, message.user_id
        if not (user_id and Addressing(message.text, slack.identity().user_id).mentions_the_app):
            return False
        channel_id = message.channel_id
        return not (
            conversation_denial(channel_id, settings) or speaker_denial(user_id, channel_id, settings, slack)
        )

    def _has_a_reaction(self, message: Message) -> bool:
        """Whether an allowed reaction on it will file it in the same repository."""
        settings, slack = self.history.settings, self.history.slack
        own = settings.repository_for(message.channel_id)
        keys = (key for key in keys_on(message, settings) if key.meaning == Meaning.INTAKE)
        here = (key for key in keys if settings.files_in(own, key.channel_id, key.route))
        return any(isinstance(check_ask(key, message, settings, slack), Ask) for key in here)

    def _leave_out(self, message: Message) -> None:
        settings, channel_id = self.history.settings, message.channel_id
        if not limits.has_said_so(message, self.history):
            can_react = Meaning.INTAKE in settings.reactions_in(channel_id)
            wording = FloodNotice(emoji=settings.slack_reaction_intake[0] if can_react else None)
            thread = SlackThread(channel_id=channel_id, ts=message.ts)
            # Under the intake key, it would count as the answer to a reaction.
            self.session.carry_out(
                [notices.in_thread(f"slack-flood:{channel_id}:{message.ts}", thread, wording)]
            )
        self.history.fates[message.ts] = "left-out"
        self._note(names.left_out(channel_id, message.ts))

    def _remember(self, outcome: Outcome, root: Message) -> None:
        history, key = self.history, ReactionKey.parse(outcome.key or "")
        if not (key and key.ts == root.ts and key.meaning == Meaning.INTAKE):
            return
        if outcome.status not in ("planned", "written"):
            return
        if (outcome.redirected_from or outcome.type) == "add_comment":
            history.fates[root.ts] = "joined"
        elif outcome.type == "create_issue":
            history.fates[root.ts] = "filed"
            thread, is_draft = (
                SlackThread(channel_id=root.channel_id, ts=root.ts),
                bool(outcome.redirected_from),
            )
            history.made[root.ts] = Join(root.ts, "again", temporary_id(key), is_draft, thread)
            if (alert := history.alerts.get(root.ts)) and outcome.made.number:
                self._note(names.alert(alert.fingerprint), outcome.made.number)

    def _note(self, name: str, number: int = 0) -> None:
        if log := self.session.publisher.log:
            log.note(name, self.history.github.repository().full_name, number)
