"""Checks that each needed workflow is on the default branch, can start, and has its inputs and actions."""

import re
from collections.abc import Iterator
from functools import partial
from posixpath import normpath

from onrecord.github.configuration import can_see_file
from onrecord.settings import Settings
from onrecord_cli.doctor.findings import (
    Diagnosis,
    Findings,
    Status,
    each,
    failed,
    listed,
    not_checked,
    not_needed,
    warning,
)
from onrecord_cli.doctor.install import Install
from onrecord_cli.doctor.needs import (
    DECIDING_SETTINGS,
    DISPATCHES,
    HUB_DISPATCHES,
    Dispatch,
    files_of,
    in_use,
)
from onrecord_cli.doctor.remote import WORKFLOWS, RemoteRepository
from onrecord_cli.doctor.workflow_file import WorkflowFile, words
from onrecord_cli.features import FEATURES, Feature, with_needs
from onrecord_cli.init.vendoring import VENDOR_FOLDER

_SWITCHES = {
    "reactions": "reactions = []",
    "mentions": "mentions = false",
    "reminders": "reminders = false",
}
# By workflow: the features that commit from it.
_COMMITTING = {"mentions": ["tasks"], "reactions": ["images", "decisions"], "drafts": ["decisions"]}
# A channel's own repository needs none of these.
_IN_ONE_REPOSITORY = ("reports", "report-backs")
_RESTORE = "`onrecord init --overwrite PATH` puts this version's file back."
_FROM_A_SOURCE = re.compile(r"([\w-]+/[\w.-]+)/(actions/[\w-]+)@(\S+)")


def check(install: Install) -> Findings:
    install.relies_on(*DECIDING_SETTINGS, *(dispatch.file_setting for dispatch in DISPATCHES.values()))
    if install.is_local:
        yield not_needed("With local delivery, the bridge runs the jobs.")
        return None
    repositories = install.repositories()
    yield from each(repositories, lambda name: _in_repository(install.remote(name), install.settings))
    return f"Those for {listed(_with_workflows(install))} are on the default branch, and in order."


def _with_workflows(install: Install) -> list[str]:
    return [each.name for each in in_use(install.settings, install.installed_workflows()) if each.workflows]


def _in_repository(remote: RemoteRepository, settings: Settings) -> Iterator[Diagnosis]:
    is_hub = settings.is_hub(remote.name)
    used = [
        each for each in in_use(settings, remote.workflows) if is_hub or each.name not in _IN_ONE_REPOSITORY
    ]
    implied = [each for each in with_needs(each.name for each in used) if each.name not in DISPATCHES]
    if not any(feature.workflows for feature in used):
        yield warning(f"No feature is on in {remote.name}.", "Allow a channel, and run `onrecord init`.")
    for feature in dict.fromkeys([*used, *implied]):
        yield from each(files_of(feature, settings), partial(_workflow, remote, settings, feature, used))


def _workflow(
    remote: RemoteRepository, settings: Settings, feature: Feature, used: list[Feature], name: str
) -> Iterator[Diagnosis]:
    if obstacle := _why_it_cannot_start(name, feature, remote):
        yield Diagnosis(Status.FAILED if feature in used else Status.WARNING, *obstacle)
        return
    file = WorkflowFile(f"{name} in {remote.name}", remote.file(f"{WORKFLOWS}{name}") or b"")
    yield from _contents(file, feature, used, settings)
    yield from _actions(file, remote)
    if settings.engine == "copilot" and not settings.model_base_url:
        yield from _copilot(file)


def _why_it_cannot_start(name: str, feature: Feature, remote: RemoteRepository) -> tuple[str, str] | None:
    """The reason and its fix. A token that cannot read files still learns what the listing tells."""
    path, state = f"{WORKFLOWS}{name}", remote.workflows.get(name)
    if state is None and can_see_file(remote.github, path):
        return f"Actions does not list {name} in {remote.name}.", "Allow Actions under Settings > Actions."
    if state not in (None, "active"):
        return (
            f"{name} is off in {remote.name} ({state}).",
            f"Run `gh workflow enable {name} -R {remote.name}`.",
        )
    if state is None or remote.file(path) is None:
        return f"{name} is not on {remote.branch} in {remote.name}.", _add(feature, remote)
    return None


def _add(feature: Feature, remote: RemoteRepository) -> str:
    switch = _SWITCHES.get(feature.name)
    fix = (
        f"Commit it, and push to {remote.branch}. "
        f"`onrecord init --with {feature.name}` writes it, with --overwrite PATH if it was deleted."
    )
    return fix + (f" Or, to do without, put `{switch}` in the settings file." if switch else "")


def _contents(
    file: WorkflowFile, feature: Feature, used: list[Feature], settings: Settings
) -> Iterator[Diagnosis]:
    is_a_hub = settings.github_app_id and len(settings.repositories) > 1
    if dispatch := (DISPATCHES | HUB_DISPATCHES if is_a_hub else DISPATCHES).get(feature.name):
        yield from _inputs(file, dispatch)
        yield from _delivery(file, dispatch, settings)
    committing = [name for name in _COMMITTING.get(feature.name, ()) if FEATURES[name] in used]
    if committing and not file.lets_the_gate_write("contents"):
        yield failed(
            f"{file.name} cannot commit, which {' and '.join(committing)} need.",
            "Give the job that uses actions/run `contents: write`.",
        )
    if feature.name in ("postback", "forget"):
        yield from _forgetting(file, used, settings)
    if feature.name == "report-backs":
        followed = words((file.trigger("workflow_run") or {}).get("workflows"))
        if missing := [name for name in settings.slack_artifact_channel_map if name not in followed]:
            yield failed(f"{file.name} does not follow {listed(missing)}.", "Add that under `workflows:`.")


def _forgetting(file: WorkflowFile, used: list[Feature], settings: Settings) -> Iterator[Diagnosis]:
    """/forget must be able to write wherever a feature leaves a copy."""
    names = {each.name for each in used}
    needs = {
        "issues": True,
        "pull-requests": names & {"mentions", "decisions"},
        "discussions": any(each.category for each in settings.reports.values()),
        "contents": names & {"images", "decisions"},
    }
    if lacking := [
        f"`{name}: write`" for name in needs if needs[name] and not file.lets_the_gate_write(name)
    ]:
        yield failed(
            f"With {file.name}, /forget would leave copies.",
            f"Give the job that uses actions/run {listed(lacking)}.",
        )


def _copilot(file: WorkflowFile) -> Iterator[Diagnosis]:
    """Copilot is given the token of the model's job."""
    for granted in file.permissions_of_the_model():
        writes = {name for name, level in (granted or {}).items() if level == "write"}
        if granted is None or writes - {"copilot-requests"}:
            yield failed(
                f"In {file.name}, the token that Copilot gets may be able to write.",
                "List that job's permissions, with no `write` but `copilot-requests`.",
            )
        elif not writes:
            yield failed(
                f"In {file.name}, the model's job may not ask Copilot.",
                "Run `onrecord init --model copilot`, which adds `copilot-requests: write`.",
            )


def _inputs(file: WorkflowFile, dispatch: Dispatch) -> Iterator[Diagnosis]:
    """GitHub refuses a dispatch with an input too many or too few. Jobs dispatch under any delivery."""
    declared, sent = file.inputs(), dispatch.inputs.model_fields
    if file.trigger("workflow_dispatch") is None:
        yield failed(f"{file.name} has no workflow_dispatch trigger.", f"Add it. {_RESTORE}")
    elif missing := [name for name in sent if name not in declared]:
        yield failed(f"{file.name} lacks inputs: {listed(missing)}.", f"Declare them. {_RESTORE}")
    if unsent := [name for name, is_required in declared.items() if is_required and name not in sent]:
        yield failed(
            f"{file.name} requires inputs that nothing sends: {listed(unsent)}.", "Give them defaults."
        )


def _delivery(file: WorkflowFile, dispatch: Dispatch, settings: Settings) -> Iterator[Diagnosis]:
    listening = file.trigger("repository_dispatch")
    hears = listening is not None and dispatch.event_type in words(
        listening.get("types", dispatch.event_type)
    )
    if settings.delivery == "repository_dispatch" and not hears:
        yield failed(
            f"{file.name} does not listen for {dispatch.event_type}, and GitHub drops it without a word.",
            "Add it to the `types` of repository_dispatch.",
        )
    if not (file.run_name.startswith("onrecord ${{") and file.run_name.endswith("}}")):
        yield failed(
            f"{file.name} has another run-name, so its runs cannot be found.", f"Restore it. {_RESTORE}"
        )


def _actions(file: WorkflowFile, remote: RemoteRepository) -> Iterator[Diagnosis]:
    """Each must exist: vendored, or in its source repository."""
    for action in file.actions():
        if action.startswith(f"./{VENDOR_FOLDER}/"):
            yield from _vendored(normpath(action), remote)
        elif found := _FROM_A_SOURCE.fullmatch(action):
            yield from _from_a_source(found[1], found[2], found[3], remote)


def _vendored(folder: str, remote: RemoteRepository) -> Iterator[Diagnosis]:
    if remote.file(f"{folder}/action.yml") is None:
        yield failed(
            f"{folder} is not on {remote.branch} in {remote.name}.",
            f"Run `onrecord init`, and commit all of {VENDOR_FOLDER}.",
        )


def _from_a_source(source: str, folder: str, ref: str, remote: RemoteRepository) -> Iterator[Diagnosis]:
    if can_see_file(remote.github, f"{folder}/action.yml", ref, source):
        return
    if can_see_file(remote.github, "", repository=source):
        yield failed(
            f"{source} has no {folder} at {ref}.", "Run `onrecord init --source` with a ref that has."
        )
    else:
        yield not_checked(
            f"The token cannot see {source}, where the actions come from.",
            "See that the name is right, and that its Settings > Actions > Access lets this repository in.",
        )
