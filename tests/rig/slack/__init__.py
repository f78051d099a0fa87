"""A stateful fake of Slack's Web API."""
