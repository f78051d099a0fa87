"""What a reaction can ask for."""

from enum import StrEnum


class Meaning(StrEnum):
    # In the order that a run handles them: the others need the issue that intake files.
    INTAKE = "intake"
    DECISION = "decision"
    RISK = "risk"
    CONTEXT = "context"
    DONE = "done"

    @property
    def default_emoji(self) -> str:
        return _DEFAULT_EMOJI[self]


_DEFAULT_EMOJI = {
    Meaning.INTAKE: "inbox_tray",
    Meaning.DECISION: "pushpin",
    Meaning.RISK: "warning",
    Meaning.CONTEXT: "memo",
    Meaning.DONE: "white_check_mark",
}
