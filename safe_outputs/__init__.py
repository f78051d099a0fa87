"""The gate: the only code that writes to Slack or to the record."""
