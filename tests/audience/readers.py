"""All that each reader was shown, taken from the calls that the fakes received. Metadata counts."""

import base64
import json
from collections import defaultdict

from tests.audience.table import marked_in
from tests.audience.world import ASKER, AUTHOR, COLLEAGUE, GUEST, OUTSIDER, TEAM_CHANNEL

_PEOPLE = {ASKER: "asker", AUTHOR: "asker", COLLEAGUE: "team", GUEST: "guest", OUTSIDER: "guest"}


def found_by_reader(world, printed):
    texts = defaultdict(list, log=printed, model=[request.text for request in world.model.requests])
    for call in world.slack.writes:
        texts[_reader_of(call.params | _viewer_of(call, world.slack))].append(json.dumps(call.params))
    # Slack itself posts a code channel's summary in the thread that it came from.
    texts["channel"] += [each["text"] for each in world.slack.messages("C1") if each.get("user") == "UBOT"]
    texts["github"] = [*map(_written, world.github.writes), *_committed(world.github)]
    return {reader: marked_in("\n".join(each)) for reader, each in texts.items()}


def _viewer_of(call, slack):
    """A dialog is shown to the person who clicked."""
    opened = slack.extra.get("trigger_ids", {}).get(call.params.get("trigger_id"))
    updated = (each.user for each in slack.extra.get("modals", []) if each.id == call.params.get("view_id"))
    return {"user": user} if (user := opened["user"] if opened else next(updated, None)) else {}


def _reader_of(arguments):
    channel = arguments.get("channel") or arguments.get("channel_id") or ""
    if person := arguments.get("user") or arguments.get("user_id"):
        return _PEOPLE[person]
    if channel.startswith("D"):
        return _PEOPLE[f"U{channel[1:]}"]
    return "team" if channel == TEAM_CHANNEL else "channel"


def _written(call):
    content = call.params.get("content", "") if isinstance(call.params, dict) else ""
    return f"{call.path} {json.dumps(call.params)} {base64.b64decode(content)}"


def _committed(github):
    """The names of branches, and each commit's message and what it changed."""
    git = github.repo.git
    yield from git.refs
    for commit in git.commits.values():
        if commit.author != "octocat":
            before = git.commits[commit.parent].files if commit.parent else {}
            yield commit.message
            yield from (f"{path} {new}" for path, new in commit.files.items() if before.get(path) != new)
