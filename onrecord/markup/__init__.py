"""Converting text between Slack and GitHub, and keeping it harmless on the way."""
