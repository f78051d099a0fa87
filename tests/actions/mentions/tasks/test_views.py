"""A code channel's tabs for the pull request and for the agent's HTML."""

import json

import pytest
from bs4 import BeautifulSoup

from tests.rig.clone import Clone
from tests.rig.model import reply, use
from tests.rig.project import EDIT, FILES, FIX, START
from tests.rig.slack.api.code_channels import session_of

CODE = "C0CODE1"
TABLE = '<table><tbody><tr><td style="color:red">3 &lt; 5</td></tr></tbody></table>'
ACTIVE = """<script>alert(1)</script><style>@import "//a.invalid";</style><img src="//a.invalid/x">
<link rel=stylesheet href="//a.invalid"><meta http-equiv=refresh content="0;url=//a.invalid">
<iframe src="//a.invalid"></iframe><form action="//a.invalid"><input autofocus onfocus="alert(1)"></form>
<svg><image href="//a.invalid"/></svg><base href="//a.invalid"><object data="//a.invalid"></object>
<p onclick="alert(1)" style="background:url(//a.invalid);b\\61 ckground-image:url(//a.invalid)">Text</p>
<a href="javascript:alert(1)" ping="//a.invalid">One</a><a href="//a.invalid">Two</a>"""


@pytest.fixture
def views(slack, model, hear):
    model.script(START, EDIT, reply("Fixed."))
    hear(slack.mention("C1", "U1", "fix the login"))
    return session_of(slack, CODE).views


@pytest.fixture
def show(views, slack, model, hear):
    def turn(*pages):
        model.script(*(use("show_html", title="Tries", html=page) for page in pages), reply("See the tab."))
        hear(slack.message_event(CODE, slack.post(CODE, "U1", "show me a table")))
        return views["html"]["content"]

    return turn


def test_the_pull_request_has_a_tab_and_html_is_offered_only_in_the_channel(views, github, model):
    assert views["pull_request"]["pr_url"] == github.issue(2).html_url
    assert "show_html" not in model.runs[0].tools


def test_the_agents_page_keeps_its_text_and_runs_and_loads_nothing(show, views, github):
    secret = "&#103;hp_" + "a1B2c3D4e5F6" * 3
    link = f'<a href="{github.issue(1).html_url}" rel="noopener noreferrer">The task</a>'

    page = show(f"{TABLE}{ACTIVE}{link}<p>{secret}</p>")

    head, _, body = page.partition("</style>")
    tags = BeautifulSoup(body, "html.parser").find_all()
    assert {tag.name for tag in tags} == {"table", "tbody", "tr", "td", "p", "a"}
    assert [word for word in ("invalid", "alert", "a1B2c3") if word in page] == []
    assert TABLE in body
    assert link in body
    assert "default-src 'none'" in head
    assert views["html"]["name"] == "Tries"


def test_a_link_that_an_answer_could_not_hold_is_refused_while_the_agent_can_correct_it(show, model):
    page = show('<a href="https://a.invalid/?code=1">Look</a>', TABLE)

    assert "link-not-allowed" in model.results[-3]
    assert page.endswith(TABLE)


def test_a_secret_that_tags_divide_is_redacted(show):
    page = show("<p>It is gh<b>p_</b>" + "<i>a1B2c3</i><span>D4e5F6</span>" * 3 + "</p>")

    assert page.endswith("<p>It is [redacted]</p>")


@pytest.fixture
def plan(onrecord, env, tmp_path, faults):
    """A dry run on the checkout, of a request in C1 and of what is said in its code channel."""
    clone = Clone(tmp_path, "https://github.com/acme/app.git")
    clone.commit(FILES)
    env["ONRECORD_CODE_CHANNELS"] = "true"

    def plan(request, *in_the_code_channel):
        link = {"origin_link": {"channel_id": "C1", "ts": "1780329600.000100"}}
        properties = {"record_channel": {"record_type": "agent_channel"}, "agent_session": link}
        said = [("C1", request), *((CODE, each) for each in in_the_code_channel)]
        saved = {
            "identity": {"user_id": "UBOT", "bot_id": "BBOT"},
            "channels": [{"id": CODE, "created": 1780329600, "properties": properties}],
            "messages": [
                {
                    "channel_id": channel,
                    "message_ts": f"{1780329600 + n}.000100",
                    "author_id": "U1",
                    "text": text,
                }
                for n, (channel, text) in enumerate(said)
            ],
        }
        (tmp_path / "saved.json").write_text(json.dumps(saved))
        result = onrecord("dry-run", "saved.json", "--job", "mentions", "--format", "json")
        assert (result.exit_code, faults.calls, clone.git("diff", "HEAD")) == (0, [], ""), result.stdout
        return {each["type"]: each for each in result.json["planned"]}

    return plan


def test_a_dry_run_plans_a_task_with_its_channel_and_the_pull_requests_tab(plan, model):
    model.script(*FIX)

    planned = plan("<@UBOT> fix the login")

    assert "status 0" in model.results[3]
    assert planned["create_issue"]["title"] == "[Task] Fix the login test"
    assert planned["create_pull_request"]["paths"] == ["login.py"]
    assert planned["create_code_channel"]["name"] == "Fix the login test"
    assert planned["furnish_code_channel"]["pull_request_tab"].endswith("/acme/app/pull/NEW")


def test_a_dry_run_leaves_out_the_set_up_which_would_have_the_network(plan, model, env):
    env["ONRECORD_CODE_SETUP"] = "exit 1"
    model.script(*FIX)

    plan("<@UBOT> fix the login")

    assert "set-up failed" not in model.results[3]
    assert "A dry run skips the team's set-up" in model.results[3]


@pytest.mark.parametrize("allowed", ["C1", None])
def test_a_dry_run_shows_the_page_as_slack_would_get_it(plan, model, env, allowed):
    env["SLACK_ALLOWED_CHANNEL_IDS"] = allowed
    model.script(START, use("show_html", title="Tries", html=TABLE + ACTIVE), reply())

    tabs = plan("The login locks people out", "show me a table")["furnish_code_channel"]

    assert (tabs["html_tab"], TABLE in tabs["body"], "alert" in tabs["body"]) == ("Tries", True, False)
