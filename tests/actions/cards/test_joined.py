"""The card of a report that was added to another issue."""

import pytest

from tests.rig.breaking import broken_runs
from tests.rig.cards import Card
from tests.rig.desk import Desk
from tests.rig.requests import notices

pytestmark = pytest.mark.graphql
WRONG = "Zanzibar Ltd cannot pay their invoice, same as #1"


def join(team, slack, text=WRONG):
    team.mark(ts := team.say(text))
    return ts, Card(team, slack)


@pytest.mark.parametrize("from_slack", [True, False])
def test_undo_takes_the_report_back_and_a_new_reaction_files_it_apart(team, slack, github, from_slack):
    original = team.file()[1] if from_slack else github.add_issue("Login")
    ts, card = join(team, slack)

    assert card.post.text.count(github.server_url) == 1

    card.use("undo-join")

    assert "Zanzibar" not in str([each.body for each in original.comments])
    assert (original.state, card.post.blocks or None, slack.ephemerals) == ("open", None, [])
    assert "taken back" in card.post.text
    assert "2 threads" not in str([each.blocks for each in slack.posts])
    team.on(github.close(1))
    assert [each for each in slack.posts if each.thread_ts == ts] == [card.post]

    for _ in range(2):
        team.run(ts)
    [_, own] = github.issues()
    assert "Zanzibar" in own.body


def test_only_its_own_people_may_undo_it(team, slack, github):
    original = github.add_issue("Login")
    slack.add_user("U3", "Cy")

    join(team, slack)[1].use("undo-join", "U3")

    assert "Only the message's author" in slack.ephemerals[0].text
    assert len(original.comments) == 1


@pytest.mark.parametrize("control", ["undo-join", "remove-text"])
def test_one_run_carries_out_the_clicks_of_every_thread(team, slack, github, control):
    original = github.add_issue("Login")
    cards = [join(team, slack)[1] for _ in range(2)]

    for card in (*cards, cards[1]):
        card.click(control)
    assert cards[1].run().exit_code == 0

    assert "Zanzibar" not in str([each.body for each in original.comments])
    assert (cards[1].is_pending, slack.ephemerals) == (False, [])


def test_an_undo_that_is_killed_after_any_write_is_finished_once(tmp_path):
    def prepare(team, slack, github):
        github.add_issue("Login")
        (card := join(team, slack)[1]).click("undo-join")
        return card.run

    for slack, github in broken_runs("killed-after", tmp_path, prepare):
        assert sum("by mistake" in each.body for each in github.comments()) == 1
        assert ("taken back" in slack.posts[0].text, slack.ephemerals) == (True, [])


def test_among_outsiders_the_shortcut_gives_the_card_again(team, slack, github):
    slack.channel("C1").info["is_ext_shared"] = True
    original = github.add_issue("Login")
    team.mark(team.say(WRONG))
    slack.ephemerals.clear()

    with Desk(team, slack, github) as desk:
        desk.open_form(slack.posts[0].ts)
        desk.press(Card(team, slack).post, "Undo", by="U2")
        assert desk.run().exit_code == 0

    assert "Zanzibar" not in original.comments[0].body
    assert "taken back" in notices(slack)[-1].text
    [_, taken_back] = team.heard()
    assert taken_back.startswith("We are no longer tracking this.")


def test_outsiders_hear_of_an_undo_only_when_their_last_issue_goes(team, hub, slack, github):
    slack.channel("C1").info["is_ext_shared"] = True
    root, _ = team.file()
    first = Card(team, slack)
    hub.route(root)
    second = Card(team, slack)
    told = team.heard()

    second.use("undo")
    assert team.heard() == told

    first.use("undo")
    assert team.heard()[-1].startswith("We are no longer tracking this.")
