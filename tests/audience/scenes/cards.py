"""An issue's card is kept current, and its controls are used."""

from tests.audience.scenes import scene
from tests.audience.table import LINK, WORDS
from tests.audience.world import ASKER, succeeded
from tests.rig.cards import Card

OTHER = "acme/other"


@scene(
    asked="person",
    jobs="postbacks",
    outputs="SlackUpdateCard ChangeIssue TransferIssue SlackClearRequest",
    channel=LINK | {"label", "assignee", "title"},
)
def a_card_and_its_controls(world):
    github, issue = world.github, world.file()
    card = Card(world.team, world.slack)
    world.triage(issue)
    issue.title = WORDS["title"]
    succeeded(world.team.on(github.label(issue.number, "bug", by="maintainer")))
    card.use("label", ASKER, add=["P1"])

    github.add_repo(OTHER, private=github.repo.private)
    token = github.actions_token("acme/app", OTHER)
    world.env |= {"ONRECORD_ALLOWED_REPOSITORIES": OTHER, "GITHUB_TOKEN": token}
    card.use("move", ASKER, move_to=OTHER)


@scene(asked="person", jobs="postbacks", outputs="SlackUpdateCard", channel=LINK)
def a_join_is_undone(world):
    original = world.github.add_issue(WORDS["title"])
    succeeded(world.team.mark(world.team.say(f"same as #{original.number}", by=ASKER), by=ASKER))

    Card(world.team, world.slack).use("undo-join", ASKER)
