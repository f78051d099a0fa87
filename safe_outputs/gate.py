"""Checks a batch, and returns a plan or refusals. It only reads."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from onrecord.audience.lookup import Audiences
from onrecord.core.errors import ServiceError, describe_problems
from onrecord.keys.triggers import output_key
from onrecord.settings import Settings
from safe_outputs.batch import Batch, Step
from safe_outputs.drafts.hold import DRAFT_BODY_LIMIT, held_if_needed
from safe_outputs.made import Made
from safe_outputs.outputs import output_types
from safe_outputs.outputs.base import Output, Write
from safe_outputs.policy import Policy
from safe_outputs.refusals import NotNeeded, Refusal
from safe_outputs.scope import BODY_LIMIT, Scope
from safe_outputs.templates.rendering import Renderer


class Decision(NamedTuple):
    key: str
    type: str
    # An error, where it could not be found out who would read it.
    verdict: Write | NotNeeded | Refusal | ServiceError
    step: Step | None = None


class Gate:
    def __init__(self, settings: Settings, templates_dir: Path | None, audiences: Audiences) -> None:
        self._audiences = audiences
        self._settings = settings
        self._templates_dir = templates_dir
        self._renderer: Renderer | None = None

    def decide(self, batch: Batch, earlier: Mapping[str, Made]) -> list[Decision]:
        """One decision for each item. Things that are not yet written have stand-in numbers."""
        known = dict(earlier)
        names: set[str] = set()
        decisions: list[Decision] = []
        for entry in self._steps(batch):
            decision = entry if isinstance(entry, Decision) else self._decide_step(batch, entry, known)
            if decision.step and (name := decision.step.item.refers_as):
                if name in names:
                    repeated = Refusal("invalid-item", "An earlier item has the same temporary_id.")
                    decision = decision._replace(verdict=repeated)
                names.add(name)
                # A refused item gets a stand-in too, so that only the real fault is reported.
                known[name] = decision.verdict.preview() if isinstance(decision.verdict, Write) else Made()
            decisions.append(decision)
        return decisions if batch.by_rules else list(self._within_caps(decisions))

    def decide_or_raise(self, batch: Batch) -> list[Decision]:
        """Raises the first refusal, if there is one."""
        decisions = self.decide(batch, {})
        for decision in decisions:
            if isinstance(decision.verdict, Refusal | ServiceError):
                raise decision.verdict
        return decisions

    def plan(self, batch: Batch, step: Step, earlier: Mapping[str, Made]) -> Write:
        if self._renderer is None:
            self._renderer = Renderer(self._settings, self._templates_dir)
        limit = DRAFT_BODY_LIMIT if step.hold else BODY_LIMIT
        scope = Scope(
            self._settings,
            batch,
            step.key or batch.key,
            earlier,
            self._renderer,
            self._audiences,
            limit,
            step.notes,
        )
        write = step.item.plan(scope)
        _check_copying(step.item, write)
        return held_if_needed(write, step)

    def _decide_step(self, batch: Batch, step: Step, known: Mapping[str, Made]) -> Decision:
        verdict: Write | NotNeeded | Refusal | ServiceError
        try:
            verdict = self.plan(batch, step, known)
        except (NotNeeded, Refusal, ServiceError) as reason:
            verdict = reason
        return Decision(step.key or batch.key, step.item.name, verdict, step)

    def _steps(self, batch: Batch) -> Iterator[Step | Decision]:
        ordinals: Counter[str] = Counter()
        for position, entry in enumerate(batch.items, 1):
            try:
                step = entry if isinstance(entry, Step) else Step(typed(entry))
            except Refusal as refusal:
                detail = f"Item {position}: {refusal.detail}"
                yield Decision(output_key(batch.key, "item", position), "item", Refusal(refusal.code, detail))
                continue
            ordinals[step.item.name] += 1
            key = step.key or output_key(batch.key, step.item.name, ordinals[step.item.name])
            yield from step.item.steps(replace(step, key=key), Policy(self._settings, batch))

    def _within_caps(self, decisions: list[Decision]) -> Iterator[Decision]:
        counts: Counter[str] = Counter()
        for decision in decisions:
            verdict = decision.verdict
            if decision.step and not (isinstance(verdict, NotNeeded) and verdict.code == "postback-off"):
                item = decision.step.item
                name = item.counts_as or item.name
                cap = self._settings.output_caps.get(name, item.cap)
                counts[name] += 1
                if counts[name] > cap:
                    detail = f"A batch may hold {cap} of {name}. ONRECORD_OUTPUT_CAPS sets that."
                    verdict = Refusal("too-many-items", detail)
            yield decision._replace(verdict=verdict)


def typed(item: Any, kind: type[Output] | None = None) -> Output:
    """`kind` is for a type that only the rules may use."""
    if isinstance(item, Output):
        return item
    if not isinstance(item, dict) or not isinstance(item.get("type"), str):
        raise Refusal("invalid-item", 'It must be an object with a "type".')
    kind = kind or output_types().get(item["type"])
    if kind is None:
        known = ", ".join(output_types())
        raise Refusal("unknown-type", f"There is no type {_name(item['type'])}. The types are: {known}.")
    try:
        return kind.model_validate(item)
    except ValidationError as error:
        unknown = [problem["loc"][0] for problem in error.errors() if problem["type"] == "extra_forbidden"]
        if unknown:
            raise Refusal("unknown-field", f"{item['type']} has no field {_name(unknown[0])}.") from None
        raise Refusal("invalid-item", f"{describe_problems(error)}.") from None


def _name(written: object) -> str:
    """An agent chose it, and it is going into a log."""
    return f"'{written}'" if re.fullmatch(r"[A-Za-z_-]{1,40}", str(written)) else "of that name"


def _check_copying(item: Output, write: Write) -> None:
    """The audience rule, applied to a write to GitHub.

    Each feature leaves out what it may not copy, so that a link can go instead. This stops one that does not.
    """
    scope = write.scope
    batch = scope.batch
    # What was approved stood in a draft on GitHub, and a person with write access meant it to go.
    if write.needs_slack or batch.reviewed:
        return
    channel_ids = batch.copies_from
    if batch.thread and item.may_quote_its_thread(scope):
        channel_ids += (batch.thread.channel_id,)
    repository = write.describe().get("repo", scope.policy.home)
    for channel_id in channel_ids:
        if not scope.audiences.may_copy(channel_id, repository):
            raise Refusal(
                "text-not-copied",
                f"It could hold words from {channel_id}, which may not be copied into {repository}. "
                "To allow that, set copy_text to always for the channel.",
            )
