"""A turn, from the thread to the reply."""

import re

import pytest

from tests.rig.model import TWO_BUGS, reply, use
from tests.rig.slack.api.agents import statuses


def requests_in(run):
    return run.text.partition("# The requests")[2]


@pytest.mark.parametrize("is_agent", [False, True])
def test_a_question_is_answered_once_with_links_to_lines_and_a_status_meanwhile(
    team, slack, github, model, clone, is_agent
):
    slack.is_agent = is_agent
    model.script(reply("See `src/auth.py:1-2`, not src/auth.py:99 or 10:30."))
    ts = team.mention("how does login work?")

    first, again = team.turn(ts), team.turn(ts)

    lines = f"{github.server_url}/acme/app/blob/{clone.git('rev-parse', 'HEAD')}/src/auth.py#L1-L2"
    assert team.heard() == [f"See <{lines}|src/auth.py:1-2>, not src/auth.py:99 or 10:30."]
    assert (first.exit_code, again.exit_code, len(model.runs), slack.posts[0].thread_ts) == (0, 0, 1, ts)
    assert statuses(slack)[:2] == ["processing", "active"]
    assert "login" not in first.stdout + first.stderr


def test_two_bugs_are_filed_with_their_source_and_the_reply_links_to_both(team, slack, github, model):
    model.script(*TWO_BUGS)

    team.ask("file this as two bugs", under=team.say("Login fails on Safari, and logout hangs"))

    [text] = team.heard()
    assert [(issue.title, issue.labels) for issue in github.issues()] == [
        (title, ["from-slack", "triage-needed"]) for title in ("Login fails on Safari", "Logout hangs")
    ]
    assert all(
        issue.html_url in text and "for Ana, from [this Slack thread]" in issue.body
        for issue in github.issues()
    )
    assert "and logout hangs" in model.runs[0].text


def test_a_message_that_arrives_in_mid_turn_goes_into_the_next_with_the_others(team, slack, model):
    root, later = team.mention("first?"), []

    def interrupted(_):
        later.extend([team.say("also check logout", root), team.mention("third?", root, by="U2")])
        return reply("One.")

    model.script(interrupted)
    model.script(reply("Two and three."))

    for ts in (root, None, None):
        team.turn(ts or later.pop())

    assert team.heard() == ["One.", "Two and three."]
    assert "first?" not in requests_in(model.runs[1])
    assert "logout" in requests_in(model.runs[1])
    assert "third?" in requests_in(model.runs[1])
    assert '"from": "you", "text": "One."' in model.runs[1].text


def test_the_memory_starts_at_the_last_reset_by_someone_who_may_ask(team, slack, model):
    slack.add_user("U3", "Cy")
    root = team.say("Zanzibar")
    for text, by in (("<@UBOT> !reset", "U1"), ("Yokohama", "U1"), ("<@UBOT> !reset", "U3")):
        team.say(text, root, by=by)

    team.ask("where?", root)

    assert "Zanzibar" not in model.runs[0].text
    assert "Yokohama" in model.runs[0].text


@pytest.mark.parametrize(("by", "posted"), [("U1", []), ("U2", ["Two bugs it is."]), ("U3", [])])
def test_nothing_is_written_after_a_cancel_by_the_requester_or_an_operator(
    team, slack, github, model, by, posted
):
    slack.add_user("U3", "Cy")
    root = team.mention("file this")
    model.script(*TWO_BUGS[:2], lambda _: team.say("!cancel", root, by=by) and TWO_BUGS[2])

    result = team.turn(root, SLACK_ALLOWED_USER_IDS="*", SLACK_OPERATOR_USER_IDS="U3")

    assert [text.partition("\n")[0] for text in team.heard()] == posted
    assert (result.exit_code, len(github.issues()), statuses(slack)[-1]) == (0, 2 * len(posted), "active")


def test_one_persons_cancel_does_not_lose_anothers_request(team, model):
    root = team.mention("first?")
    second = team.mention("second?", root, by="U2")
    model.script(lambda _: team.say("!cancel", root) and reply("Both."))
    model.script(reply("The second."))

    assert [team.turn(second).exit_code for _ in range(2)] == [1, 0]
    assert team.heard() == ["The second."]


def test_with_no_model_a_mention_gets_help_that_says_what_works(team):
    team.ask(SLACK_REACTION_INTAKE="ticket")

    [text] = team.heard()
    assert text.startswith("No model is set up here")
    assert "`:ticket:` to file an issue" in text


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"SLACK_ALLOWED_USER_IDS": "U2"}, "nothing-to-answer"),
        ({"SLACK_ALLOWED_CHANNEL_IDS": "C2"}, "channel-not-allowed"),
        ({"SLACK_POSTBACK_ENABLED": "false"}, "postback-off"),
        ({"ONRECORD_MENTIONS": "false"}, "mentions-off"),
    ],
)
def test_the_job_checks_again_and_runs_no_model_for_made_up_inputs(team, model, changes, code):
    result = team.ask(**changes)

    assert result.exit_code == 0
    assert f"`{code}`" in result.stdout
    assert model.requests == []
    assert team.heard() == []


@pytest.mark.parametrize(
    ("setting", "value"), [("TURN_STEPS", "3"), ("TURN_TOKENS", "350"), ("TURN_COST_USD", "0.0005")]
)
def test_a_turn_is_stopped_at_its_limits_and_writes_nothing(team, github, model, tmp_path, setting, value):
    model.script(TWO_BUGS[0], *[use("read_thread")] * 50)
    limits = {f"ONRECORD_{setting}": value, "ONRECORD_MODEL": "openai-chat:gpt-4o", "GITHUB_OUTPUT": "output"}

    result = team.ask(**limits)

    assert result.exit_code == 1
    assert f"ONRECORD_{setting}" in result.stdout
    assert github.issues() == []
    assert len(model.requests) < 7
    assert team.heard()[0].startswith("I reached the limit")
    assert "refused=true" in (tmp_path / "output").read_text()  # So the bridge does not pay for it again.


def test_a_long_answer_comes_whole_in_parts_and_an_overlong_one_is_sent_back(team, model):
    code = "\n".join(f"if a{number} < b && c > d:" for number in range(200))
    model.script(reply("word " * 2000), reply(f"Here:\n\n```python\n{code}\n```\n\nThat is all."))

    team.ask()

    assert "text-too-long" in model.results[0]
    assert [text.count("```") for text in team.heard()] == [2, 2, 2]
    assert "".join(team.heard()).count("&lt; b &amp;&amp; c") == 200
    assert team.heard()[-1].endswith("That is all.")


def test_from_a_private_channel_an_issue_holds_only_a_link(team, slack, github, model):
    slack.add_channel("C1", "secret", private=True)
    slack.scopes |= {"groups:history", "groups:read"}
    model.script(use("create_issue", title="Zanzibar", body="Zanzibar will cancel"), reply())

    team.ask("file this")

    [issue] = github.issues()
    assert "only a link" in model.results[0]
    assert "Zanzibar" not in (issue.title + issue.body)
    assert "Ana" not in issue.body
    assert "/archives/C1/" in issue.body


@pytest.mark.parametrize(("mode", "posts"), [("on", 1), ("strict", 0)])
def test_in_safe_mode_the_answer_is_a_draft_and_the_turn_is_over(team, github, model, mode, posts):
    model.script(reply("It checks the password."))
    ts = team.mention("how?")

    results = [team.turn(ts, ONRECORD_SAFE_MODE=mode).exit_code for _ in range(2)]
    assert (results, len(model.runs), len(team.heard())) == ([0, 0], 1, posts)
    team.on(github.comment(1, "/send", by="maintainer"))

    assert "It checks the password." in team.heard()


def test_a_private_message_names_the_requester_and_is_in_the_audit(team, slack, model, dms, tmp_path):
    people = [slack.add_user(f"U{number}", f"Person {number}") for number in range(3, 8)]
    slack.add_user("U9", "Bot", bot=True)
    sending = [
        use("slack_send_dm", user_id=user, text="It is out, <!channel>") for user in ("U9", "U2", *people)
    ]
    model.script(use("find_people", query="bo"), *sending, reply())

    team.ask("tell the reporter privately", ONRECORD_RECEIPT_FILE="receipt")

    *private, answer = slack.posts
    assert model.results[0] == "Bo (id U2), by handle"
    assert "No active person" in model.results[1]
    assert "too-many-items" in model.results[-2]
    assert [post.text for post in private] == ["Message from <@U1>:\nIt is out, &lt;!channel&gt;"] * 5
    assert "Sent a private message to Bo, Person 3" in answer.text
    assert (tmp_path / "receipt").read_text().count('"user_id": "U') == 5


def test_a_private_message_with_the_repositorys_text_goes_to_no_guest(team, slack, model, dms):
    model.script(use("slack_send_dm", user_id=slack.add_user("U3", guest=True), text="Zanzibar"), reply())

    team.ask("tell them")

    assert not any("Zanzibar" in text for text in team.heard())
    assert [(post.channel, post.text) for post in slack.posts] == [("C1", "Done.")]


def test_someone_who_left_the_channel_during_the_turn_gets_no_private_message(team, slack, model, dms):
    slack.add_channel("C1", "secret", private=True)
    slack.scopes |= {"groups:history", "groups:read"}
    slack.channels["C1"].members += ["U1", "U2"]
    leaving = lambda _: slack.channels["C1"].members.remove("U2") or reply()  # noqa: E731
    model.script(use("slack_send_dm", user_id="U2", text="Zanzibar will cancel"), leaving)

    team.ask("tell them")

    [notice] = team.heard()
    assert "recipient-not-allowed" in notice


def test_a_private_message_goes_only_to_someone_who_can_read_the_channel(team, slack, model, dms):
    slack.add_channel("C1", "secret", private=True)
    slack.scopes |= {"groups:history", "groups:read"}
    stranger, member = (slack.add_user(user) for user in ("U3", "U4"))
    slack.channels["C1"].members += ["U1", member]

    for user in (stranger, member):
        model.script(use("slack_send_dm", user_id=user, text="Zanzibar will cancel"), reply())
        team.ask("tell them")

    assert [post.channel for post in slack.posts if "Zanzibar" in post.text] == ["D4"]
    assert "not in this private channel" in model.requests[1].results[0]
    assert slack.posts[0].text == "Done."


def test_two_bugs_from_a_private_channel_are_two_issues(team, slack, github, model):
    slack.add_channel("C1", "secret", private=True)
    slack.scopes |= {"groups:history", "groups:read"}
    model.script(TWO_BUGS[0], TWO_BUGS[1], reply())

    team.ask("file this as two bugs")

    assert sorted(issue.title.rpartition(" ")[2] for issue in github.issues()) == ["(2)", "UTC"]


def test_the_links_to_cited_lines_do_not_count_against_the_length(team, model, clone):
    model.script(reply("See " + "src/auth.py:1 " * 5))

    team.ask("where?", ONRECORD_ANSWER_CHARACTERS="200")

    assert team.heard()[-1].count("/blob/") == 5


def test_a_request_that_names_another_configured_repository_goes_there_and_so_do_follow_ups(
    team, github, env, model
):
    github.add_repo("acme/web")
    env |= {
        "GITHUB_TOKEN": github.actions_token("acme/app", "acme/web"),
        "ONRECORD_ALLOWED_REPOSITORIES": "acme/web",
    }
    for step in (TWO_BUGS[0], TWO_BUGS[1], TWO_BUGS[0]):
        model.script(step, reply())
    root = team.mention("file this in acme/web.")

    team.turn(root)
    team.turn(team.say("file the other one too", root))
    team.ask("file this in acme/website")

    assert (len(github.issues("acme/web")), len(github.issues())) == (2, 1)


def test_the_teams_instructions_and_the_audience_reach_the_model(team, model, tmp_path):
    (tmp_path / "tone.md").write_bytes("\ufeffAnswer in Größe.\r\n".encode())

    team.ask(SLACK_AGENT_INSTRUCTIONS_FILE="tone.md", ONRECORD_AUDIENCE="Support")
    missing = team.ask(SLACK_AGENT_INSTRUCTIONS_FILE="none.md")

    assert "instructions\n\nAnswer in Größe." in model.runs[0].text
    assert "Your readers are support staff" in model.runs[0].text
    assert missing.exit_code == 2
    assert "SLACK_AGENT_INSTRUCTIONS_FILE" in missing.stderr


def test_names_in_code_are_not_taken_for_links_and_code_is_not_linked_inside(team, slack, model, clone):
    text = (
        "Socket.IO calls `logger.info` and `import.meta.env.DEV` "
        "at `postgres://db/app`, in `login (src/auth.py:1)`."
    )
    model.script(reply(text))

    team.ask()

    assert (team.heard(), slack.posts[0].args["parse"]) == ([text], "none")


def test_a_plain_answer_with_a_link_that_is_not_allowed_goes_out_without_it(team, model):
    model.script("See [the docs](https://collector.example/a?b=c) or https://collector.example/d.")

    team.ask()

    assert team.heard() == ["See [the docs] or [link removed]."]


@pytest.mark.parametrize(
    "text", ["like <https://github.com/acme/web/issues/5>", "see acme/web#5", "```@acme/web/a.js```"]
)
def test_referring_to_another_repository_does_not_move_the_request(team, github, model, text):
    model.script(TWO_BUGS[0], reply())

    team.ask(f"file this, {text}", ONRECORD_ALLOWED_REPOSITORIES="acme/web")

    assert len(github.issues()) == 1


def test_long_pastes_crowd_out_no_request_and_what_follows_a_reset_is_one(team, model):
    root = team.mention("x" * 30_000)
    team.mention("y" * 30_000, root)

    team.ask("!reset !important is ignored, why Zanzibar?", root, by="U2")

    assert "why Zanzibar?" in requests_in(model.runs[0])


def test_a_tool_says_what_only_a_look_at_github_shows(team, github, model):
    github.add_issue("Someone's own")
    model.script(use("add_comment", number=1, body="Hello"), reply())

    team.ask(ONRECORD_ALLOWED_TARGETS="own")

    assert "not-our-own" in model.results[0]
    assert team.heard() == ["Done."]


def test_a_turn_goes_on_without_the_directory_and_a_stopped_one_still_counts_its_tokens(team, slack, model):
    slack.fail("error", error="missing_scope", on="users.list")
    model.script(*[use("read_thread")] * 9)

    team.ask(ONRECORD_TURN_STEPS="2")

    assert slack.posts[0].metadata["event_payload"]["tokens"] == "400"


def test_a_report_is_listed_only_when_it_is_asked_for(team, github, model, onrecord):
    github.add_issue("Export hangs", labels=["from-slack"])
    onrecord("run", "--job", "intake-digest")
    model.script(*(use("list_issues", words=words) for words in ("", "export", "digest")), reply())

    team.ask("what is open?")

    assert [re.findall("^#.", each, re.M) for each in model.results[:3]] == [["#1"], ["#1"], ["#2"]]


def test_a_private_message_links_the_issue_that_it_names(team, github, model, dms):
    issue = github.add_issue("Export hangs")
    model.script(use("get_issue", number=1), use("slack_send_dm", user_id="U2", text="See #1."), reply())

    team.ask("tell Bo")

    assert team.heard()[0].endswith(f"See <{issue.html_url}|#1>.")
