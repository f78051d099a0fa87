"""The agent and its tasks in a hub, as three jobs."""

import json

import pytest

from tests.rig import project
from tests.rig.clone import Clone
from tests.rig.github.git_http import mirror_of
from tests.rig.hub import MOBILE
from tests.rig.model import reply, use

SITE = "acme/site"
FILE = use("create_issue", title="Crash for Zanzibar Ltd", body="See the secret sauce.")
FIX = (project.START, project.EDIT, reply("Fixed."))
OPTED_IN = {"ONRECORD_COPY_TEXT": "always"}


def going_to(name):
    return use("use_repository", name=name)


@pytest.fixture
def ask(team, onrecord, github, env, faults):
    """Gives the calls that the agent's job made to GitHub."""
    env |= {"ONRECORD_HANDOFF_KEY": "k" * 32, "GITHUB_RUN_ID": "7", "ONRECORD_CODE_USER_IDS": "U2"}
    github.add_files(project.FILES, repo=MOBILE)
    mirror_of(github, MOBILE)

    def ask(text="what is wrong?", *, ts=None, channel="C1", by="U1", under=None, **more):
        ts = ts or team.mention(text, under, channel=channel, by=by)
        more |= team.turn_event(ts, channel=channel)
        assert onrecord("gather", "a", env=more).exit_code == 0
        start = len(github.calls)
        keyless = {"SLACK_BOT_TOKEN": None, "ONRECORD_GITHUB_APP_PRIVATE_KEY": None}
        assert onrecord("propose", "a", "b", env=more | keyless).exit_code == 0
        calls = github.calls[start:]
        onrecord("run", "--proposed", "b", "--turn", ts, env=more)
        return calls

    return ask


def test_it_reads_and_files_in_another_repository_with_tokens_that_only_read(
    ask, model, team, github, tmp_path
):
    model.script(
        going_to(MOBILE), use("read_file", path="login.py"), FILE, reply("See acme/mobile/login.py:2.")
    )

    calls = ask()

    [issue], [answer] = github.issues(MOBILE), team.heard()
    secrets = {call.token for call in calls} & github.tokens.keys()
    assert "tries < 2" in model.results[1]
    assert "secret sauce" in issue.body
    assert f"<{issue.html_url}|acme/mobile#1>" in answer
    assert f"{MOBILE}/blob/" in answer
    assert {level for each in secrets for level in github.tokens[each].permissions.values()} == {"read"}
    assert {len(github.tokens[each].repos) for each in secrets} == {1}
    assert not any(each.encode() in (tmp_path / "a").read_bytes() for each in secrets)


def test_a_listing_covers_every_repository_with_no_clone_and_the_answer_links_what_it_names(
    ask, model, team, github
):
    github.add_issue("VAT is wrong on the web")
    github.add_issue("Crash", repo=MOBILE)
    there = github.add_issue("VAT is wrong in the app", repo=MOBILE)
    model.script(
        use("list_issues", words="vat"),
        going_to("Mobile"),
        use("get_issue", number=1),
        use("list_issues", only_here=True),
        reply("See acme/mobile#2, or `#2`. Neither #1 nor #7 is clear."),
    )

    calls = ask()

    names = [{line.split()[0] for line in model.results[n].splitlines()} for n in (0, 3)]
    assert names == [{"acme/app#1", "acme/mobile#2"}, {"acme/mobile#1", "acme/mobile#2"}]
    assert not any(".git" in call.name.replace(".github", "") and MOBILE in call.name for call in calls)
    assert team.heard() == [
        f"See <{there.html_url}|acme/mobile#2>, or <{there.html_url}|#2>. Neither #1 nor #7 is clear."
    ]


@pytest.mark.graphql
def test_it_knows_and_changes_an_issue_that_it_filed_in_another_repository(ask, model, team, github):
    root = team.mention("file this for the app")
    model.script(going_to(MOBILE), FILE, reply())
    ask(ts=root)
    model.script(going_to(MOBILE), use("assign_issue", number=1, add=["maintainer"]), reply())

    ask("assign it", under=root)

    [issue] = github.issues(MOBILE)
    assert f"- issue {issue.html_url}" in model.runs[-1].text
    assert team.heard()[-1].endswith(f"Assigned `maintainer` to <{issue.html_url}|acme/mobile#1>.")
    assert issue.assignees == ["maintainer"]


def test_a_guest_cannot_choose_a_repository_that_the_channel_does_not_file_in(ask, model, slack, github):
    slack.channel("C1").members.append(slack.add_user("U4", guest=True))
    model.script(FILE, reply())

    ask(f"file this in {MOBILE}", by="U4", SLACK_ALLOWED_USER_IDS="U4")

    assert "not-for-guests" in model.results[0]
    assert github.issues(MOBILE) == []


@pytest.mark.parametrize("request_text", ["what is open?", f"what is open in {MOBILE}?"])
def test_an_outside_channel_that_shares_its_repository_gets_no_other(
    ask, model, team, slack, github, request_text
):
    slack.channel("C1").info["is_ext_shared"] = True
    github.add_issue("Crash for Zanzibar", repo=MOBILE)
    model.script(use("list_issues"), going_to(MOBILE), use("get_issue", number=1), reply("See #1."))
    channels = {"C1": {"share_repository": True}, "C2": {"repository": MOBILE}}

    ask(request_text, ONRECORD_CHANNELS=json.dumps(channels))

    assert "Zanzibar" not in str(model.results)
    assert team.heard() == ["See #1."]


@pytest.mark.parametrize("request_text", ["what is open?", f"what is open in {MOBILE}?"])
def test_a_guest_who_joins_during_a_turn_hears_nothing_of_a_repository_that_is_not_shared(
    ask, model, team, slack, github, request_text
):
    def answer(request):
        slack.channel("C1").members.append(slack.add_user("U4", guest=True))
        return reply("Zanzibar crashes." if "Zanzibar" in request.results[0] else "Nothing.")

    github.add_issue("Crash for Zanzibar", repo=MOBILE)
    model.script(use("list_issues"), answer)
    channels = {"C1": {"share_repository": True}, "C2": {"repository": MOBILE}}

    ask(request_text, ONRECORD_CHANNELS=json.dumps(channels))

    [draft] = [each for each in github.issues() + github.issues(MOBILE) if "slack-draft" in each.labels]
    assert "Zanzibar crashes." in draft.body
    assert "Zanzibar" not in str(team.heard())


@pytest.mark.parametrize("is_private", [True, False])
def test_a_terminal_has_the_others_too_unless_it_writes_in_public(
    model, github, onrecord, tmp_path, is_private
):
    Clone(tmp_path, f"{github.server_url}/acme/app.git").commit(project.FILES)
    github.repo.private = is_private
    github.add_issue("Crash for Zanzibar", repo=MOBILE)
    model.script(use("list_issues"), reply())

    assert onrecord("ask", "what is open?").exit_code == 0

    assert ("acme/mobile#1" in model.results[0]) == is_private


def test_a_turn_that_is_tried_again_files_nothing_twice(ask, model, team, slack, github):
    ts = team.mention("file this in both")
    model.script(FILE, going_to(MOBILE), FILE, reply("Done."))
    slack.fail("status", on="chat.postMessage", times=None)
    ask(ts=ts)
    slack.recover()
    model.script(FILE, going_to(MOBILE), FILE, reply("Done."))

    ask(ts=ts)

    assert (len(github.issues()), len(github.issues(MOBILE)), len(team.heard())) == (1, 1, 1)


def test_a_turn_that_may_read_private_code_writes_only_a_link_in_public(ask, model, hub, github):
    hub.add_repo(SITE, private=False)
    model.script(going_to(SITE), FILE, reply("Done."))

    ask(**OPTED_IN)

    [issue] = github.issues(SITE)
    assert not any(word in issue.title + issue.body for word in ("Zanzibar", "sauce"))


def test_a_turn_that_writes_words_in_public_reads_no_private_repository(ask, model, hub, github):
    hub.add_repo(SITE, private=False)
    model.script(going_to(MOBILE), FILE, reply("Done."))

    calls = ask(f"look at {SITE}", **OPTED_IN)

    assert not any(MOBILE in call.name for call in calls)
    assert "secret sauce" in github.issues(SITE)[0].body


def test_a_draft_says_whose_issue_it_would_close(ask, model, github):
    github.add_issue("Crash", repo=MOBILE)
    model.script(going_to(MOBILE), use("close_issue", number=1, reason="completed"), reply("Done."))

    ask()

    assert github.issue(1).title == "[Draft] Approve closing issue 1 of acme/mobile"


def test_a_public_hub_holds_no_draft_about_a_private_issue(ask, model, github):
    github.repo.private = False
    github.add_issue("Crash", repo=MOBILE)
    model.script(going_to(MOBILE), use("close_issue", number=1, reason="completed"), reply("Done."))

    ask()

    assert github.issues() == []


def test_a_bad_repository_is_named_and_the_turn_goes_on(ask, model, hub, posted):
    hub.add_repo("acme/old", installed=False)
    model.script(reply("Nothing."))

    ask()

    assert posted("C1") == ["Nothing."]
    assert "acme/old" in posted("C9")[0]


def test_a_thread_that_a_route_filed_goes_on_in_that_repository(ask, model, team, slack, onrecord, env):
    env["ONRECORD_ROUTES"] = json.dumps({"mobile": {"emoji": ["iphone"], "repository": MOBILE}})
    root = team.say()
    slack.react("C1", root, "U1", "iphone")
    inputs = {"key": f"slack-reaction-intake:C1:{root}:route-mobile", "channel_id": "C1", "thread_ts": root}
    onrecord("run", env=onrecord.event("workflow_dispatch", {"inputs": inputs}))
    model.script(use("read_file", path="login.py"), reply("Two tries."))

    ask(under=root)

    assert "tries < 2" in model.results[0]


def test_the_sweep_starts_a_request_that_names_another_repository(team, github, onrecord):
    ts = team.mention(f"what is wrong in {MOBILE}?")

    onrecord("run", "--job", "sweep")

    assert [each.inputs["key"] for each in github.dispatches] == [f"slack-mention:C1:{ts}"]


def test_a_task_changes_its_channels_repository_and_skips_ci(ask, model, hub, github):
    model.script(going_to("acme/app"), project.START, going_to(MOBILE), *FIX)

    ask(channel="C2", by="U2")

    [pull] = github.pulls(MOBILE)
    assert f"changes only {MOBILE}" in model.results[1]
    assert (pull.author, pull.pull["draft"], github.issues()) == (hub.login, True, [])
    assert "[skip ci]" in hub.mobile.git.head(project.BRANCH).message


def test_a_task_can_add_no_workflow(ask, model, github):
    workflow = use("write_file", path=".github/workflows/x.yml", content="on: create\n")
    model.script(project.START, workflow, project.EDIT, reply("Fixed."))

    ask(channel="C2", by="U2")

    assert set(github.files(project.BRANCH, repo=MOBILE)) == {"README.md", *project.FILES}


def test_a_branch_is_created_before_it_has_the_patch_where_that_starts_a_workflow(ask, model, hub, github):
    github.add_workflow("on: create", "preview.yml", repo=MOBILE)
    heads = []
    github.fail(
        "pass",
        on="POST *git-receive-pack",
        times=None,
        after=lambda _: heads.append(hub.mobile.git.head(project.BRANCH).files["login.py"]),
    )
    model.script(*FIX)

    ask(channel="C2", by="U2")

    assert [b"< 3" in each for each in heads] == [False, True]


@pytest.mark.parametrize(
    ("step", "pulls"),
    [("uses: actions/labeler@v5", 1), ("run: git checkout ${{ github.event.pull_request.head.sha }}", 0)],
)
def test_no_pull_request_is_opened_where_a_workflow_would_run_it_all_the_same(
    ask, model, team, github, step, pulls
):
    workflow = f"on: pull_request_target\njobs:\n  one:\n    steps:\n      - {step}\n"
    github.add_workflow(workflow, "pulls.yml", repo=MOBILE)
    model.script(*FIX)

    ask(channel="C2", by="U2")

    assert len(github.pulls(MOBILE)) == pulls
    assert ("would-start-ci" in " ".join(team.heard())) == (not pulls)
