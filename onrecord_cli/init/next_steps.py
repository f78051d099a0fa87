"""Lists what is left for a person to do. After a later run, that is only what its changes call for."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template

from actions.model.engines import extra_of
from onrecord_cli.features import READ, app_permissions, in_words, permissions_for
from onrecord_cli.init.choices import Choices
from onrecord_cli.init.flags import Flags
from onrecord_cli.init.gh import GhLine
from onrecord_cli.init.installation import InstallPlan
from onrecord_cli.init.keys import app_key_file, handoff_key_file
from onrecord_cli.init.manifest import MANIFEST_FILE, link_to_create

_FOR_THE_DOCTOR = ("Contents", "Variables")


@dataclass(frozen=True)
class _Credentials:
    """What `.env` must hold."""

    for_events: str | None
    github_permissions: str


@dataclass(frozen=True)
class _App:
    """`is_new` is whether the user has yet to install it and store its key."""

    is_new: bool
    key_file: Path
    repositories: list[str]
    permissions: str
    has_new_permissions: bool


def next_steps(
    installation: InstallPlan, flags: Flags, *, everything: bool, for_app: bool
) -> tuple[str, list[GhLine]]:
    """The text, and those of its `gh` lines that can be run for the user."""
    choices, folder, model = installation.choices, installation.folder, flags.model
    before = installation.earlier.choices if installation.earlier and not everything else None
    results = {change.path: change.result for change in installation.changes}
    credentials = _credentials(choices)
    app = _app(installation, before, is_new=for_app or not before)
    gh_lines = _gh_lines(installation, before, model, app) if choices.uses_actions else []
    text = _render_steps(
        app=app,
        invites=[name for name in flags.names.values() if name.startswith("#")],
        has_slack_app=bool(flags.names),
        quote=lambda path: shlex.quote(str(path)),
        gh_lines=gh_lines,
        choices=choices,
        before=before,
        new=[feature.name for feature in choices.chosen if not (before and before.has(feature.name))],
        changed={change.path for change in installation.changes if change.result != change.current},
        folder=folder,
        model=model and shlex.quote(model),
        extra=extra_of(str(installation.settings.get("engine"))),
        unset=_unset_allowlists(installation),
        manifest_file=MANIFEST_FILE,
        link=link_to_create(results[MANIFEST_FILE], choices),
        new_credentials=None if before and _credentials(before) == credentials else credentials,
        credentials=credentials,
        has_old_source=installation.has_old_source,
        is_movable=choices.source and not re.search(r"@[0-9a-f]{40}$", choices.source),
        scheduled=choices.local_schedules,
    )
    return text, [line for line in gh_lines if line.kind == "secret" or line.body]


def _app(installation: InstallPlan, before: Choices | None, *, is_new: bool) -> _App | None:
    if not (app_id := installation.settings.get("github_app_id")):
        return None
    settings, choices = installation.folder.settings(), installation.choices
    levels = app_permissions(choices.delivery, choices.chosen, settings)
    return _App(
        is_new=is_new,
        key_file=app_key_file(app_id),
        repositories=list(settings.repositories),
        permissions=in_words(levels),
        has_new_permissions=bool(
            before and levels != app_permissions(before.delivery, before.chosen, settings)
        ),
    )


def _gh_lines(
    installation: InstallPlan, before: Choices | None, model: str | None, app: _App | None
) -> list[GhLine]:
    starts_actions, lines = not (before and before.uses_actions), []
    if starts_actions:
        lines.append(GhLine("secret", "SLACK_BOT_TOKEN"))
        lines += [GhLine("variable", name) for name in _unset_allowlists(installation)]
    if starts_actions or model:
        lines.append(GhLine("secret", "ONRECORD_HANDOFF_KEY", file=handoff_key_file(installation.folder)))
    if app and (app.is_new or starts_actions) and app.key_file.exists():
        lines.append(GhLine("secret", "ONRECORD_GITHUB_APP_PRIVATE_KEY", file=app.key_file))
    if model and not installation.choices.copilot:
        lines.append(GhLine("secret", "ONRECORD_MODEL_API_KEY"))
    if model:
        lines.append(GhLine("variable", "ONRECORD_MODEL", model))
    if starts_actions and before and not app:
        lines.append(GhLine("variable", "ONRECORD_TRUSTED_AUTHORS"))
    return lines


def _render_steps(**facts: object) -> str:
    return _template().render(facts).rstrip()


@cache
def _template() -> Template:
    source = Path(__file__).with_name("next_steps.txt.j2").read_text("utf-8")
    template: Template = Template(source, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    return template


def _credentials(choices: Choices) -> _Credentials | None:
    if not choices.needs_dotenv:
        return None
    levels = permissions_for(choices.delivery, choices.chosen)
    levels |= {name: READ for name in _FOR_THE_DOCTOR if choices.uses_actions and name not in levels}
    for_events = "SLACK_SIGNING_SECRET" if choices.events_url else "SLACK_APP_TOKEN"
    return _Credentials(for_events if choices.events else None, in_words(levels))


def _unset_allowlists(installation: InstallPlan) -> list[str]:
    get = installation.settings.get
    is_set = {
        "SLACK_ALLOWED_CHANNEL_IDS": get("slack_allowed_channel_ids"),
        "SLACK_ALLOWED_USER_IDS": get("slack_allowed_user_ids") or get("slack_allowed_trigger_usergroups"),
    }
    return [name for name, value in is_set.items() if not value]
