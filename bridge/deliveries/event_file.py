"""Commit the event's ids as a file. The push starts a workflow, which starts the run that is followed."""

import json
import random
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from bridge.deliveries.base import Run
from bridge.deliveries.on_actions import run_from
from bridge.deliveries.repository_dispatch import RepositoryDispatch
from bridge.inbox.trigger import Trigger
from bridge.triggers import KINDS
from onrecord.core.errors import ServiceError, Unavailable
from onrecord.github.failures import remedies
from onrecord.github.reader import GitHubReader
from onrecord.github.workflows import all_runs, commit_event_files
from onrecord.keys.triggers import EVENT_FILES, digest
from onrecord.records.github import api_time

_RACES = 4
_WORKFLOW = "slack-event-files.yml"

# If the run that the push started ends in one of these ways, so does the trigger.
_OF_THE_PUSH = ("postponed", "no-access", "held", "rejected")


class EventFile(RepositoryDispatch):
    batch_size = 50

    def deliver(self, triggers: Sequence[Trigger]) -> Sequence[Run]:
        """A trigger with no Slack event to commit goes by repository_dispatch, which needs the same token."""
        filed = [each for each in triggers if KINDS[each.kind].event_file_type]
        committed = iter(self._commit_all(filed) if filed else ())
        dispatch = super().deliver
        return [next(committed) if each in filed else dispatch([each])[0] for each in triggers]

    def _commit_all(self, triggers: Sequence[Trigger]) -> Sequence[Run]:
        github = self.github(triggers[0])
        branch = self.settings.event_branch or github.repository().default_branch
        files = [_file(trigger) for trigger in triggers]
        head = github.head_of(branch)
        if head is None:
            raise ServiceError("github-404", f"{github.full_name} has no branch {branch}. Create it.")
        for _ in range(_RACES):
            try:
                commit = _commit(github, branch, head, files)
            except ServiceError as error:
                # GitHub takes the commit only onto the head that we read, so a race loses nobody's work.
                expected, head = head, (github.head_of(branch) if error.status == 422 else None) or head
                if head == expected:
                    raise
                time.sleep(random.uniform(0, self.settings.retry_seconds / 4))
            else:
                return [self.just_sent(github, commit=commit) for _ in triggers]
        raise Unavailable("commit-race", f"Other commits to {branch} keep coming first.")

    def follow(self, trigger: Trigger) -> Run:
        """Until the trigger has a run, the push's run may tell why it has none."""
        run, commit = super().follow(trigger), trigger.payload.get("commit")
        if run.id or not commit:
            return run
        github = self.github(trigger)
        listed = all_runs(github, head_sha=commit, event="push")
        pushed = (run_from(github, each) for each in listed if _WORKFLOW in each["path"])
        return next((each for each in pushed if each.status in _OF_THE_PUSH), run)


def _commit(github: GitHubReader, branch: str, head: str, files: list[tuple[str, bytes]]) -> str:
    message = f"Record {len(files)} Slack event{'s' * (len(files) != 1)}"
    remedy = "The token needs the Contents permission (write), and ONRECORD_EVENT_BRANCH must be unprotected."
    with remedies({403: remedy, 422: remedy}):
        return commit_event_files(github, branch, head, message, files)


def _file(trigger: Trigger) -> tuple[str, bytes]:
    # A catch-up has no event, and so no id of Slack's.
    event_id = trigger.payload.get("event_id") or f"Sw{digest(trigger.key, trigger.user_id)}"
    received = datetime.fromtimestamp(trigger.received_at, UTC)
    event = {
        "event_id": event_id,
        "type": KINDS[trigger.kind].event_file_type,
        **({"reaction": trigger.payload["reaction"]} if "reaction" in trigger.payload else {}),
        "user_id": trigger.user_id,
        "channel_id": trigger.channel_id,
        "message_ts": trigger.message_ts,
        "thread_ts": trigger.thread_ts,
        "received_at": api_time(received),
        # A second delivery must change the file, or its push would start nothing.
        "delivered_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
    content = f"{json.dumps({'events': [event]}, indent=2)}\n".encode()
    return f"{EVENT_FILES}/{received:%Y/%m/%d}/{event_id}.json", content


create = EventFile
