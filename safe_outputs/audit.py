"""Writes a run's audit trail: a table in the step summary, and a JSON Lines file (the receipt).

Each outcome is appended as it happens, so that both survive a run that is killed.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from onrecord.core.errors import NOT_GRANTED, InputError, OnrecordError, ServiceError
from onrecord.github.run_endings import UNTIL_GRANTED
from onrecord.markup.for_github import github_inline
from onrecord.settings import Settings
from safe_outputs.report import Outcome, Report, log_outcome

_TABLE_HEAD = "\n### onrecord\n\n| Result | Type | Where | Why | Key |\n|---|---|---|---|---|\n"
# GitHub drops a step's summary of over 1 MiB, and says nothing. The last part is kept for trouble.
_ROOM, _ROOM_FOR_TROUBLE = 900_000, 1_000_000
_FULL = "| … | | | This table is full. The log has every outcome. | |\n"


@contextmanager
def audited(settings: Settings) -> Iterator[Report]:
    """Slack or GitHub failing ends the block and is in the report. Other errors are noted and raised."""
    append(settings.github_step_summary, _TABLE_HEAD)
    append(settings.receipt_file, "")

    def record(outcome: Outcome) -> None:
        outcome = outcome.as_shown()
        line = {"timestamp": datetime.now(UTC).isoformat(timespec="seconds"), **outcome.facts()}
        append(settings.receipt_file, f"{json.dumps(line)}\n")
        _summarise(settings.github_step_summary, outcome)

    report = Report(log_outcome, record)
    try:
        yield report
    except ServiceError as error:
        report.add(Outcome.of_error(error))
    except OnrecordError as error:
        record(Outcome("failed", code="bad-input", detail=str(error)))
        raise
    except Exception as error:
        record(Outcome("failed", code="internal-error", detail=f"{type(error).__name__}. See the log."))
        raise
    finally:
        append(settings.github_output, _for_the_bridge(report))


def _for_the_bridge(report: Report) -> str:
    """It does not deliver again after a refusal, which was posted to the thread. It waits out an outage."""
    failures = [each for each in report.having("failed") if not each.is_final]
    told = [each for each in report.having("refused") if each.code != "missing-slack-token"]
    told += [each for each in report.outcomes if each.is_final]
    lines = [f"refused={json.dumps(bool(told) and not failures)}"]
    if pauses := [each.retry_after for each in failures if each.may_pass]:
        lines += ["unavailable=true", f"retry-after={math.ceil(max(pauses))}"]
        if all(each.code in NOT_GRANTED for each in failures if each.may_pass):
            lines.append(f"until={UNTIL_GRANTED}")
    if any(each.code == "more-to-answer" for each in report.outcomes):
        lines.append("more=true")
    return "".join(f"{line}\n" for line in lines)


def _summarise(file: Path | None, outcome: Outcome) -> None:
    size = file.stat().st_size if file else 0
    if size < (_ROOM_FOR_TROUBLE if outcome.went_wrong else _ROOM):
        row = _row(outcome)
        append(file, row + _FULL if size < _ROOM <= size + len(row.encode()) else row)


def _row(outcome: Outcome) -> str:
    made = outcome.made
    destination = (
        f"[{made.label}]({made.url})"
        if made.url
        else " ".join(filter(None, (made.user_id, made.channel_id, made.ts)))
    )
    kind = f"draft of {outcome.redirected_from}" if outcome.redirected_from else outcome.type or ""
    why = f"`{outcome.code}` {github_inline(outcome.detail or '')}" if outcome.code else ""
    key = f"`{outcome.key}`" if outcome.key else ""
    return f"| {outcome.status} | {kind} | {destination} | {why} | {key} |\n"


def append(file: Path | None, text: str) -> None:
    if file is None:
        return
    try:
        with file.open("a", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(f"{file} cannot be written ({error.strerror}). Choose another path.") from None
