"""Run the job here, in a child process, with no Actions at all."""

import json
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Semaphore, Thread
from typing import Self

from bridge.deliveries.base import Delivery, Run
from bridge.deliveries.fork_server import ForkedJob, ForkServer
from bridge.inbox.trigger import Trigger
from bridge.required_settings import missing_credentials
from bridge.triggers import KINDS
from onrecord.core.errors import InputError, ServiceError, Unavailable
from onrecord.settings import Settings

_LONGEST_RUN_SECONDS = 3600


class Local(Delivery):
    # The child takes its thread's lock, so these never write to one thread at once.
    threads = 4

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._parent = ForkServer()
        self._children: dict[int | None, ForkedJob] = {}
        self._model_slots = Semaphore(self.threads)

    def renewed(self, settings: Settings) -> Self:
        renewed = copy(self)
        renewed.settings = settings
        return renewed

    def start(self) -> None:
        self._parent.start()

    def stop(self) -> None:
        self._parent.stop()

    def deliver(self, triggers: Sequence[Trigger]) -> Sequence[Run]:
        [trigger] = triggers
        if missing := missing_credentials(self.settings):
            raise InputError(f"{missing[0]} is not set. Set it, and start the bridge again.")
        with TemporaryDirectory(prefix="onrecord-") as folder:
            event, output = Path(folder, "event.json"), Path(folder, "output")
            event.write_text(json.dumps({"inputs": KINDS[trigger.kind].inputs(trigger)}))
            output.touch()
            status = self._run(trigger, event, output)
            outputs = dict(line.partition("=")[::2] for line in output.read_text("utf-8").splitlines())
        if filed := outputs.get("filed"):
            Thread(target=self._improve, args=(filed,), daemon=True).start()
        if "until" in outputs:
            return [Run("no-access")]
        if "retry-after" in outputs:
            return [Run("postponed", retry_after=float(outputs["retry-after"]))]
        if status == 2:
            raise ServiceError(
                "bad-settings", "The job rejected its settings. Its error is in the bridge's log."
            )
        if "more" in outputs:
            return [Run("more")]
        return [
            Run("succeeded" if status == 0 else "refused" if outputs.get("refused") == "true" else "failed")
        ]

    def cancel(self, trigger: Trigger) -> None:
        if child := self._children.get(trigger.id):
            child.terminate()

    def _run(self, trigger: Trigger, event: Path, output: Path) -> int | None:
        run = {"github_event_name": "workflow_dispatch", "github_event_path": event, "github_output": output}
        variables = {"ONRECORD_CONTINUES": "true", "ONRECORD_MODEL_FOLLOWS": "true"}
        child = self._parent.run(self.settings.model_copy(update=run), variables)
        self._children[trigger.id] = child
        try:
            return child.wait(_LONGEST_RUN_SECONDS)
        finally:
            self._children.pop(trigger.id, None)

    def _improve(self, filed: str) -> None:
        """Runs the model in a job that no trigger waits for. If it fails, the rules' result stands."""
        with self._model_slots, suppress(Unavailable):
            self._parent.run(self.settings, {"ONRECORD_FILED": filed}).wait(_LONGEST_RUN_SECONDS)


create = Local
