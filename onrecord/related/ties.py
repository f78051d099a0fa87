"""A tie links a thread to an issue, so that it hears the news. It is stored in our comment's marker.

Users' repositories hold these keys.
"""

from datetime import datetime
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.keys.markers import Marker
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.records.github import Issue
from onrecord.records.slack import SLACK_ID, TIMESTAMP

TYING = (Meaning.INTAKE, Meaning.CONTEXT)
_CARRIED = lazy_regex(rf"slack-duplicate:{SLACK_ID}:({TIMESTAMP}):(report|note):([0-9]{{1,9}}):")


class Tie(NamedTuple):
    thread: SlackThread
    message_ts: str
    # False for a note, which :memo: makes.
    is_a_report: bool = True
    made_at: datetime | None = None
    # The duplicate that it was carried over from, or 0 if that is in another repository.
    through: int | None = None
    # It was copied to an issue that was itself a duplicate, so the same run copies it onward.
    goes_further: bool = False
    # Someone in the thread has taken it back.
    is_undone: bool = False

    def hears_from(self, issue: Issue) -> datetime | None:
        """Earlier changes are no news, unless its duplicate's original turns out to be closed already."""
        return self.made_at if self.through is None or issue.is_open else None

    def key_when_carried(self, through: int) -> str:
        kind = "report" if self.is_a_report else "note"
        return f"slack-duplicate:{self.thread.channel_id}:{self.message_ts}:{kind}:{through}"


def tie_in(marker: Marker, written_at: datetime | None = None) -> Tie | None:
    """For a comment's marker."""
    if marker.thread is None or not marker.key.rpartition(":")[0].endswith(":add_comment"):
        return None
    if found := _CARRIED.match(marker.key):
        return Tie(marker.thread, found[1], found[2] == "report", written_at, int(found[3]))
    key = ReactionKey.parse(marker.key)
    if key is None or key.meaning not in TYING or ":draft:" in marker.key:
        return None
    return Tie(marker.thread, key.ts, key.meaning == Meaning.INTAKE, written_at)
