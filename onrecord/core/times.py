"""The earliest time, for a look-up that must reach everything."""

from datetime import UTC, datetime

# Not 1970: callers subtract a margin from it, and Slack takes no time before that.
EVER = datetime(1971, 1, 1, tzinfo=UTC)
