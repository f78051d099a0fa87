"""What each feature needs of the repository, the Slack app and the token. `init` and `doctor` go by it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from onrecord.settings import Settings
from onrecord.settings.bridge import Delivery

READ, WRITE = "read", "read and write"
# Contents: read is for following pushes to the settings file.
_TO_DELIVER: dict[Delivery, dict[str, str]] = {
    "workflow_dispatch": {"Actions": WRITE, "Issues": READ, "Pull requests": READ, "Contents": READ},
    "repository_dispatch": {"Contents": WRITE, "Actions": READ, "Issues": READ, "Pull requests": READ},
    "event_file": {"Contents": WRITE, "Actions": READ, "Issues": READ, "Pull requests": READ},
    "local": {"Issues": WRITE, "Actions": READ, "Pull requests": READ, "Contents": READ},
}
_TO_CANCEL_RUNS = {"mentions": {"Actions": WRITE}}
_TO_RUN_JOBS = {
    "mentions": {"Contents": READ, "Pull requests": WRITE},
    "tasks": {"Contents": WRITE},
    "images": {"Contents": WRITE},
    "decisions": {"Contents": WRITE, "Pull requests": WRITE},
    "reports": {"Contents": READ, "Discussions": WRITE},
}
# An App also does the work of the workflows.
_FOR_EVERY_APP = {"Metadata": READ, "Contents": READ, "Variables": READ}
_IN_ACTIONS = {
    **{name: {"Actions": WRITE} for name in ("sweep", "reconciler", "reminders", "event-files")},
    "drafts": {"Pull requests": WRITE},
    "report-backs": {"Discussions": READ},
    "fixtures": {"Contents": WRITE, "Pull requests": WRITE},
}


@dataclass(frozen=True)
class Feature:
    name: str
    summary: str
    workflows: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    # Whether the settings ask for it. With none, a feature is on where its workflows are installed.
    asked_for: Callable[[Settings], object] | None = None


def _in_any_channel(holds: Callable[[Settings, str], object]) -> Callable[[Settings], bool]:
    return lambda settings: any(holds(settings, channel) for channel in settings.slack_allowed_channel_ids)


def _has_controls(settings: Settings, channel_id: str) -> bool:
    return settings.buttons and settings.slack_postback_enabled and bool(settings.reactions_in(channel_id))


def _holds_drafts(settings: Settings, channel_id: str) -> bool:
    return settings.safe_mode_in(channel_id) != "off" or bool(settings.reviewed_in(channel_id))


# Every job reads a channel, asks whether it is private, and checks the person.
BASIC_SCOPES = ("channels:history", "channels:read", "users:read")
_IN_PRIVATE_CHANNELS = {"message.channels": "message.groups", "channel_archive": "group_archive"}

_FEATURES = (
    Feature(
        "reactions",
        "A reaction files an issue, a note, a decision or a risk",
        workflows=("slack-reaction.yml",),
        scopes=("reactions:read",),
        events=("reaction_added",),
        asked_for=_in_any_channel(Settings.files_from),
    ),
    Feature(
        "postback",
        "The thread gets the link, and hears what became of its issue",
        workflows=("slack-postback.yml",),
        scopes=("chat:write", "reactions:write"),
        events=("message.channels",),  # The answer to a question.
        asked_for=lambda settings: settings.slack_postback_enabled,
    ),
    Feature(
        "form",
        "A message shortcut opens a form, and the buttons on an issue's card work",
        scopes=("commands",),
        events=("reaction_removed",),  # An Undo.
        needs=("reactions", "postback"),
        asked_for=_in_any_channel(_has_controls),
    ),
    Feature("forget", "/forget, where post-back is off", workflows=("slack-forget.yml",)),
    Feature("home", "An App Home tab", events=("app_home_opened",), needs=("postback",)),
    Feature(
        "mentions",
        "Mention the app, and an agent answers",
        workflows=("slack-mention.yml",),
        scopes=("app_mentions:read", "files:read", "users:read.email"),
        events=("app_mention", "message.channels"),
        needs=("postback", "drafts"),
        asked_for=lambda settings: settings.mentions and settings.slack_postback_enabled,
    ),
    Feature(
        "dms",
        "Ask the agent in a direct message, and let it send one",
        scopes=("im:history", "im:read", "im:write"),
        events=("message.im",),
        needs=("mentions",),
        asked_for=lambda settings: settings.dm_user_ids or settings.send_dms,
    ),
    Feature(
        "tasks",
        "The agent changes code, in a draft pull request",
        needs=("mentions",),
        asked_for=lambda settings: settings.code_user_ids,
    ),
    Feature(
        "code-channels",
        "A task gets a Slack code channel",
        scopes=("assistant:write", "canvases:write", "code_channels:manage", "im:history"),
        # An agent lives in the Messages tab.
        events=("agent_session_stopped", "channel_archive", "message.im"),
        needs=("tasks",),
        asked_for=lambda settings: settings.uses_code_channels,
    ),
    Feature(
        "reminders",
        "Reminders, and watches on issues and pull requests",
        workflows=("slack-reminders.yml",),
        scopes=("im:history", "im:write"),
        needs=("mentions", "sweep"),
        asked_for=lambda settings: settings.reminders,
    ),
    Feature(
        "sync",
        "Every reply in a thread is copied to its issue",
        events=("message.channels",),
        needs=("reactions", "postback"),
        asked_for=_in_any_channel(Settings.syncs),
    ),
    Feature(
        "every-message",
        "A channel with file_every_message files each new message",
        events=("message.channels",),
        needs=("reactions",),
        asked_for=_in_any_channel(lambda settings, channel: settings.channel(channel).file_every_message),
    ),
    Feature(
        "images",
        "Screenshots are copied into a private repository",
        scopes=("files:read",),
        needs=("reactions",),
        asked_for=_in_any_channel(Settings.copies_images),
    ),
    Feature(
        "decisions",
        "A decision is proposed as a pull request to your folder of decision records",
        needs=("reactions",),
        asked_for=lambda settings: settings.decisions_folder,
    ),
    Feature(
        "drafts",
        "A person reviews what safe mode holds, and any closing of an issue",
        workflows=("slack-draft.yml",),
        asked_for=_in_any_channel(_holds_drafts),
    ),
    Feature("context", "Issues hear what Slack says about them", workflows=("slack-context.yml",)),
    Feature(
        "reconciler",
        "A weekly issue of what was promised and is not tracked",
        workflows=("slack-reconcile.yml",),
    ),
    Feature(
        "reports",
        "Scheduled reports",
        workflows=("slack-reports.yml", "slack-report-watch.yml"),
        asked_for=lambda settings: settings.reports,
    ),
    Feature(
        "report-backs",
        "Slack hears what your other workflows write",
        workflows=("slack-report-back.yml",),
        needs=("postback",),
        asked_for=lambda settings: settings.slack_artifact_channel_map,
    ),
    Feature("sweep", "A scheduled look for whatever no event started", workflows=("slack-sweep.yml",)),
    Feature(
        "fixtures",
        "Capture threads, and see in a pull request what would be written",
        workflows=("slack-fetch.yml",),
    ),
    Feature("private-channels", "Some of the channels are private", scopes=("groups:history", "groups:read")),
    Feature(
        "user-groups",
        "User groups say who may trigger it",
        scopes=("usergroups:read",),
        asked_for=lambda settings: settings.slack_allowed_trigger_usergroups,
    ),
    Feature(
        "event-files",
        "The bridge commits its triggers as files",
        workflows=("slack-event-files.yml",),
        asked_for=lambda settings: settings.delivery == "event_file",
    ),
)
FEATURES = {feature.name: feature for feature in _FEATURES}


def with_needs(names: Iterable[str]) -> list[Feature]:
    wanted = set(names)
    while missing := {need for name in wanted for need in FEATURES[name].needs} - wanted:
        wanted |= missing
    return [feature for feature in _FEATURES if feature.name in wanted]


def events_for(features: Collection[Feature]) -> list[str]:
    events = {event for feature in features for event in feature.events}
    if FEATURES["private-channels"] in features:
        events |= {private for public, private in _IN_PRIVATE_CHANNELS.items() if public in events}
    return sorted(events)


def scopes_for(features: Collection[Feature]) -> list[str]:
    return sorted({*BASIC_SCOPES, *(scope for feature in features for scope in feature.scopes)})


def permissions_for(delivery: Delivery, features: Iterable[Feature]) -> dict[str, str]:
    """What the bridge's GitHub token needs. With local delivery, the jobs use it too."""
    by_feature = _TO_RUN_JOBS if delivery == "local" else _TO_CANCEL_RUNS
    return _highest(_TO_DELIVER[delivery], *(by_feature.get(feature.name, {}) for feature in features))


def app_permissions(delivery: Delivery, features: Collection[Feature], settings: Settings) -> dict[str, str]:
    """What a GitHub App needs, for the bridge and the jobs together."""
    needs = [_FOR_EVERY_APP, permissions_for("local", features)]
    if delivery != "local":
        needs += [permissions_for(delivery, features), *(_IN_ACTIONS.get(each.name, {}) for each in features)]
    if any(each.project for each in (*settings.routes.values(), *settings.channels.values())):
        needs.append({"Projects": WRITE})
    return _highest(*needs)


def _highest(*needs: Mapping[str, str]) -> dict[str, str]:
    levels: dict[str, str] = {}
    for more in needs:
        levels |= {name: level for name, level in more.items() if levels.get(name) != WRITE}
    return levels


def in_words(levels: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {level}" for name, level in levels.items())
