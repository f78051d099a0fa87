"""The kinds of trigger. To add one, write a `Kind` and list it here."""

from bridge.kinds.base import Kind
from bridge.kinds.reaction import Reaction
from bridge.kinds.reply import Reply

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Reaction(), Reply())}
KIND_OF_EVENT = {kind.slack_event: kind for kind in KINDS.values()}
