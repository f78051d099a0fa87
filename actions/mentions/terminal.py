"""A conversation in a terminal: the agent, tools and gate of a mention, on the checkout that is at hand."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from actions.mentions.agent import propose_turn
from actions.mentions.other_repositories import open_to
from actions.mentions.turn.batch import batch_for
from actions.mentions.turn.brief import TERMINAL, Brief, ThreadLine, Turn
from actions.mentions.turn.proposal import Proposal
from actions.runtime.session import LiveSession, Session
from onrecord.core.errors import InputError
from onrecord.fixture_files.github import STAND_IN_REPOSITORY, FixtureGitHub
from onrecord.git.command import GitError, git
from onrecord.keys.triggers import SlackThread
from onrecord.markup.parsing import TEMPORARY_ID
from onrecord.markup.redaction import redact
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.settings.values import REPOSITORY
from onrecord.slack.people import Person, members
from safe_outputs.batch import Batch, Step
from safe_outputs.report import Outcome, Report

_NO_TASKS = "This is a terminal. A task can be started only in Slack."


def on_this_checkout(settings: Settings) -> Settings:
    """The settings with the repository that the working directory is a clone of."""
    origin = ""
    with suppress(GitError):
        origin = git(Path.cwd(), "remote", "get-url", "origin").decode().strip()
    found = re.search(rf"[/:]({REPOSITORY})$", origin.removesuffix("/").removesuffix(".git"))
    name = found[1] if found else settings.github_repository or STAND_IN_REPOSITORY
    if not settings.github_repository or name.lower() in map(str.lower, settings.repositories):
        checkouts = {name: _working_directory()}
    else:
        name, checkouts = settings.github_repository, settings.checkouts
        # Or one repository's code could be quoted in another's issues.
        if name.lower() not in map(str.lower, checkouts):
            raise InputError(f"This is no clone of {name}. Change to one, or name it in ONRECORD_CHECKOUTS.")
    # A reminder's text and its confirmation are messages in Slack.
    return settings.model_copy(update={"github_repository": name, "checkouts": checkouts, "reminders": False})


def _working_directory() -> Path:
    try:
        git(Path.cwd(), "rev-parse", "HEAD")
    except GitError:
        raise InputError("This folder is in no git repository with a commit. Change to a clone.") from None
    return Path.cwd()


@dataclass
class Terminal:
    settings: Settings
    writes: bool
    _lines: list[ThreadLine] = field(default_factory=list)
    _web_history: list[str] = field(default_factory=list)
    _last: Proposal | None = None

    def ask(self, question: str, report: Report) -> str:
        """Returns the answer. What was written, or would be, goes into the report."""
        settings, services = self.settings, Services(self.settings)
        brief = self._brief(question, services)
        source = services if settings.has_github_credentials else FixtureGitHub.blank(settings)
        proposal = propose_turn(brief, settings, source)
        if problem := proposal.problem:
            report.add(Outcome("failed", brief.turn.key, "agent", problem.code, problem.detail))
            return ""
        batch = batch_for(brief.turn, proposal, settings)
        self._carry_out(batch, report)
        answer = redact(_with_links(proposal.answer, batch, report), settings.secrets)
        done = "".join(f"\n[{each.type}: {self._fate(each)}]" for each in report.outcomes)
        self._lines = [*brief.lines, self._line(answer + done, None)]
        self._web_history += [line.ts for line in self._lines[-2:] if proposal.route == "web"]
        self._last = proposal
        return answer

    def _carry_out(self, batch: Batch, report: Report) -> None:
        if batch.items and self.writes:
            with LiveSession.start(self.settings, report).keeping_the_log() as session:
                session.carry_out([batch])
        elif batch.items:
            Session.dry(self.settings, report).carry_out([batch])

    def _fate(self, outcome: Outcome) -> str:
        """For the next turn to read."""
        return f"{outcome.status} {outcome.made.url or ''}" if self.writes else "not written"

    def _brief(self, question: str, services: Services) -> Brief:
        settings = self.settings
        people = members(services.slack) if settings.slack_bot_token else []
        unnamed = Person(id=settings.requester or TERMINAL, name="")
        requester = next((each for each in people if each.id == settings.requester), unnamed)
        line = self._line(redact(question, settings.secrets), requester)
        thread = SlackThread(channel_id=TERMINAL, ts=line.ts)
        turn = Turn(
            thread=thread,
            origin=thread,
            repository=settings.repository,
            consumes=[line.ts],
            requesters=[requester],
            permalink="",
            may_copy=True,
            why_no_task=_NO_TASKS,
        )
        turn, errors = open_to(turn, None, services)
        return Brief(
            turn=turn,
            unread_repositories={name: str(error) for name, error in errors.items()},
            now=datetime.now(UTC).astimezone(),
            lines=[*self._lines, line],
            people=people,
            previous_route=self._last.route if self._last else None,
            web_history=self._web_history,
        )

    @staticmethod
    def _line(text: str, author: Person | None) -> ThreadLine:
        return ThreadLine(
            ts=f"{datetime.now(UTC).timestamp():.6f}",
            author=(author and author.name) or "the requester",
            user_id=author.id if author else None,
            is_ours=author is None,
            text=text,
        )


def _with_links(answer: str, batch: Batch, report: Report) -> str:
    made = {each.key: each.made.url for each in report.having("written", "skipped")}
    urls = {step.item.refers_as: made.get(step.key) for step in batch.items if isinstance(step, Step)}
    return TEMPORARY_ID.sub(lambda found: urls.get(found[1].lower()) or "(not written)", answer)
