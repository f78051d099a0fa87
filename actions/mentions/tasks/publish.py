"""Writes a task's turn: the issue, the pull request, the code channel, the answer and the closing."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from actions.mentions.status import try_to_publish
from actions.mentions.tasks import batches, channels, last_message
from actions.mentions.tasks.gather import find_task
from actions.mentions.turn.batch import notes_on
from actions.mentions.turn.brief import Turn
from actions.mentions.turn.parts import part_key, withdrawals
from actions.mentions.turn.proposal import Proposal
from actions.mentions.turn.task_work import Task, TaskWork
from actions.runtime.session import LiveSession, Session
from onrecord.github.reader import GitHubReader
from onrecord.slack.code_channels import address_of
from safe_outputs.batch import Batch, Step
from safe_outputs.gate import Gate
from safe_outputs.made import NEW
from safe_outputs.outputs.create_pull_request import TaskBranch
from safe_outputs.refusals import Refusal
from safe_outputs.report import Outcome


class _Stopped(Exception):
    """A write failed, so the writes that depend on it are not made."""


@dataclass
class TaskTurn:
    turn: Turn
    proposal: Proposal
    work: TaskWork
    # The answer and the other outputs, as for any turn.
    answer: Batch
    session: Session
    outcomes: list[Outcome] = field(default_factory=list)

    def publish(self) -> list[Outcome]:
        """Raises a refusal before the first write, if the gate would refuse any."""
        settings = self.session.settings
        gate = Gate(settings, settings.templates_dir, self.session.publisher.audiences)
        for batch in (*batches.trial_batches(self.turn, self.work, settings), self.answer):
            gate.decide_or_raise(batch)
        with suppress(_Stopped):
            if self.turn.closed_task and batches.wraps_up_a_closed_task(self.turn, self.work):
                self._answer_and_close(self.turn, self.turn.closed_task)
            else:
                self._tell_slack(self._write_on_github())
        return self.outcomes

    def _write_on_github(self) -> Task:
        self._write(batches.record_batch(self.turn, self.work))
        task = self._open_task()
        try:
            return self._open_task() if self._write(batches.pull_batch(self.turn, task, self.work)) else task
        except _Stopped:
            self._tell_of_edits_set_aside(task)
            raise

    def _tell_of_edits_set_aside(self, task: Task) -> None:
        """Posted instead of the answer, which would claim that the edits were made."""
        branch, settings = TaskBranch(task.number).aside_for(self.work.patch), self.session.settings
        if self.outcomes[-1].code == "patch-conflict" and self._github and self._github.head_of(branch):
            notes = notes_on(self.proposal.model_copy(update={"asked": None}), settings)
            self._write(last_message.after_conflict(self.turn, task, branch, notes, settings))

    def _tell_slack(self, task: Task) -> None:
        slack, channel_id = self.session.slack, self._new_channel(task)
        here = channels.moved_into(channel_id, self.turn, slack) if channel_id else self.turn
        if here.thread.is_whole_channel:
            self._furnish(here, task)
        self._answer_and_close(here, task)
        if channel_id:
            self._write(
                last_message.at_the_origin(self.turn, task, channel_id, address_of(slack, channel_id))
            )

    def _new_channel(self, task: Task) -> str | None:
        if self.work.is_finished or not channels.may_get_a_channel(self.turn, self.session.settings):
            return None
        [created] = self._write(channels.creation(self.turn, task, self.work.title or task.title))
        return created.made.channel_id

    def _furnish(self, here: Turn, task: Task) -> None:
        """The answer matters more than the channel's tabs, so their failure holds up nothing."""
        work, github = self.work, self._github
        diff = "".join(channels.diff_of(task, github)) if github else work.patch
        if here.opens_the_task and here.may_copy and not work.plan:  # An earlier try filed it.
            work = work.model_copy(update={"plan": task.plan})
        self.session.publisher.publish_quietly(
            batches.furnishing(here, task, work, diff, self.session.settings)
        )

    def _answer_and_close(self, here: Turn, task: Task) -> None:
        answer, settings = self._answer_in(here), self.session.settings
        if isinstance(self.session, LiveSession):
            try_to_publish(withdrawals(here, answer), self.session.services)
        notes = {**notes_on(self.proposal, settings), "summary": self._write(answer)[-1].made.ts or ""}
        self._write(last_message.after_work(here, task, self.work, notes, settings))

    def _answer_in(self, here: Turn) -> Batch:
        """Here it is not the turn's last write, so it consumes nothing."""
        *steps, last = (step for step in self.answer.items if isinstance(step, Step))
        last = replace(last, key=part_key(here, self.proposal.answer, "last"), notes={})
        return replace(self.answer, items=[*steps, last], thread=here.thread, admitted=here.thread.channel_id)

    def _write(self, batch: Batch) -> list[Outcome]:
        outcomes = self.session.publisher.publish_quietly(batch)
        if self._github is None and len(outcomes) == 1:  # What follows builds on what this would make.
            outcomes = [replace(outcomes[0], made=self.session.publisher.preview_of(batch))]
        self.outcomes += outcomes
        if any(outcome.went_wrong for outcome in outcomes):
            raise _Stopped
        return outcomes

    def _open_task(self) -> Task:
        if self._github is None:
            return self._planned_task()
        task = find_task(self.turn, self.turn.task.number if self.turn.task else None, self._github)
        if task is None or not task.is_open:
            raise Refusal("pull-request-closed", "The task was closed during this turn. Start a new one.")
        return task

    def _planned_task(self) -> Task:
        """As a dry run would have left it."""
        made = {each.type: each.made for each in self.outcomes}
        task = self.turn.task or Task(
            number=NEW, url=made["create_issue"].url or "", title=self.work.title or "", plan=""
        )
        if (pull := made.get("create_pull_request")) and not task.pull_url:
            return task.model_copy(update={"pull_number": pull.number, "pull_url": pull.url})
        return task

    @property
    def _github(self) -> GitHubReader | None:
        """None in a dry run."""
        github = self.session.github(self.turn.repository)
        return github if isinstance(github, GitHubReader) else None
