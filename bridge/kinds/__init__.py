"""The kinds of trigger. To add one, write a `Kind` and list it here."""

from bridge.kinds.base import Kind
from bridge.kinds.reaction import Reaction

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Reaction(),)}
KIND_OF_EVENT = {event: kind for kind in KINDS.values() for event in kind.slack_events}
