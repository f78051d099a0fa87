"""The server that takes signed events from Slack and delivers them to GitHub Actions."""
