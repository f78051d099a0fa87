"""Saved Slack and GitHub data, read as if it were the live services. docs/fixtures.md lists the formats."""

from onrecord.saved.loading import Saved, load
from onrecord.saved.timeline import SavedEvent

__all__ = ["Saved", "SavedEvent", "load"]
