"""Slack's methods. Every module here is loaded; see `tests.rig.slack.methods`."""
