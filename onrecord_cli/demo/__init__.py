"""`onrecord demo`: the real bridge, job and gate, with a fixture in place of Slack and GitHub."""
