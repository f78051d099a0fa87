"""The durable store between the ack and the run."""

from bridge.inbox.database import StoreError
from bridge.inbox.triggers import Inbox

__all__ = ["Inbox", "StoreError"]
