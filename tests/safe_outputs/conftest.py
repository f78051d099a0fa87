import pytest


@pytest.fixture
def post(team):
    """Makes a valid `slack_post_message`, with these fields changed. None removes one."""

    def make(text="The report is ready", **changes):
        item = {
            "type": "slack_post_message",
            "channel_id": "C1",
            "text": text,
            "github_source_url": team.issue_url(1),
        }
        return {name: value for name, value in (item | changes).items() if value is not None}

    return make


@pytest.fixture
def refusals(slack, github):
    """The codes of a run that was refused, and so must have written nothing."""

    def codes(result):
        assert (result.exit_code, slack.writes) == (1, [])
        assert github.writes == []
        return [refusal["code"] for refusal in result.json["refused"]]

    return codes
