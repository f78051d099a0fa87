"""The state in a report's hidden line: what the next run should read, and what is dismissed."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated

from pydantic import BaseModel, Field

from actions.language.commitments import SignalKind
from actions.shared.scan_positions import ScanPositions
from onrecord.records.github import Moment
from onrecord.records.slack import TIMESTAMP
from safe_outputs.templates.reconciler import FindingKind


class Shown(BaseModel):
    """A row of the report, for its highlights."""

    kind: FindingKind
    priority: int
    issue: int | None = None
    # Its words are from the repository or a public channel, so they may go to another channel.
    is_quotable: bool = True
    # The team chose to copy its private channel. Older reports listed such a channel either way.
    is_opted_in: bool = False


class Expired(BaseModel):
    """A finding that can no longer be read in Slack."""

    kind: FindingKind
    # Its `channel:root_ts`.
    place: Annotated[str, Field(pattern=rf"^\w+:{TIMESTAMP}$")]
    # The number of the last report that had its row.
    report: int
    issue: int | None = None


class ReportState(BaseModel):
    """A report's hidden state. Users' repositories hold this format."""

    # The next run's window reaches back to this.
    resume: Moment | None = None
    # What no run has read comes first. Older reports lack this, and then the whole window is new.
    places: ScanPositions = ScanPositions()
    # Older remarks that still matter, by `channel:root_ts`, or else by their source.
    carried: dict[str, list[str]] = {}
    # There were more, and `resume` is the day of the oldest.
    has_more: bool = False
    oldest_comment: Moment | None = None
    # What a model made of a remark, so that next week's result does not depend on asking again.
    opinions: dict[str, SignalKind] = {}
    # The last report's findings that are now only listed. They are read again until the week ends.
    listed: list[str] = []
    dismissed: list[str] = []
    # For a row that stands for several commitments, the others. Its box dismisses them too.
    echoes: dict[str, list[str]] = {}
    shown: dict[str, Shown] = {}
    expired: dict[str, Expired] = {}
    # With those that did not fit.
    counts: dict[FindingKind, int] = {}
    # Of the rest of the report, so that a rerun with no news writes nothing.
    digest: str = ""

    def for_slack(self, dismissed: Collection[str] = ()) -> tuple[dict[str, Shown], Counter[FindingKind]]:
        """The rows and the counts that a channel may be told of."""
        rows = {
            id: row
            for id, row in self.shown.items()
            if (row.is_quotable or row.is_opted_in) and id not in dismissed
        }
        left_out = Counter(row.kind for id, row in self.shown.items() if id not in rows)
        return rows, Counter(self.counts) - left_out
