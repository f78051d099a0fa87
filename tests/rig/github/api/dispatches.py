"""Starting workflows. Inputs are judged by the workflow file in the repository."""

import functools
import json
import zlib

import yaml

from tests.rig.calls import Reply
from tests.rig.clock import iso
from tests.rig.github import shapes
from tests.rig.github.records import Dispatch
from tests.rig.github.routes import REPO, GitHubError, not_found, route
from tests.rig.yaml_files import load_yaml

WORKFLOW = REPO + "/actions/workflows/{workflow_id}"
FOLDER = ".github/workflows/"


@route("GET", WORKFLOW, needs="actions:read")
def get_workflow(request, workflow_id):
    return _show_workflow(request, *find_workflow(request.repo, workflow_id))


@route("GET", REPO + "/actions/workflows", needs="actions:read")
def list_workflows(request):
    files = request.repo.git.head(request.repo.default_branch).files
    paths = sorted(path for path in files if path.startswith(FOLDER))
    reply = request.page(paths, lambda _, path: _show_workflow(request, path, _parse(files[path])))
    reply.body = {"total_count": len(paths), "workflows": reply.body}
    return reply


def _show_workflow(request, path, workflow):
    html_url = (
        f"{request.github.server_url}/{request.repo.full_name}/blob/{request.repo.default_branch}/{path}"
    )
    return {
        "id": workflow_number(path),
        "node_id": f"W_{workflow_number(path)}",
        "name": workflow.get("name", path),
        "path": path,
        "state": request.github.extra.get("workflow_states", {}).get(path.removeprefix(FOLDER), "active"),
        "url": f"{shapes.repo_url(request.github, request.repo)}/actions/workflows/{workflow_number(path)}",
        **dict.fromkeys(["html_url", "badge_url"], html_url),
        **dict.fromkeys(["created_at", "updated_at"], iso(request.repo.created_at)),
    }


@route("POST", WORKFLOW + "/dispatches", needs="actions:write")
def dispatch_workflow(request, workflow_id):
    github, repo, ref, sent = (
        request.github,
        request.repo,
        request.json.get("ref"),
        request.json.get("inputs", {}),
    )
    path, workflow = find_workflow(repo, workflow_id)
    full_refs = [name for name in (ref, f"refs/heads/{ref}", f"refs/tags/{ref}") if name in repo.git.refs]
    if not full_refs:
        raise GitHubError(422, f"No ref found for: {ref}")
    inputs = _checked_inputs(_declared_inputs(workflow), sent)
    payload = github.webhook(repo, request.login, inputs=inputs, ref=full_refs[0], workflow=path)
    details = {"workflow": path.removeprefix(FOLDER), "ref": ref, "inputs": sent, "run_id": github.next_id()}
    dispatch = Dispatch("workflow_dispatch", repo.full_name, request.login, payload, **details)
    always = request.call.headers.get("x-github-api-version", "") >= "2026-03-10"
    wanted = github.run_details and (always or request.json.get("return_run_details"))
    return _record(
        github, dispatch, Reply(200, _run_details(request, dispatch.run_id)) if wanted else Reply(204)
    )


@route("POST", REPO + "/dispatches", needs="contents:write")
def dispatch_repository(request):
    """Answers 204 whether or not any workflow listens."""
    github, repo = request.github, request.repo
    event_type, sent = request.json.get("event_type", ""), request.json.get("client_payload", {})
    if not 1 <= len(event_type) <= 100 or len(sent) > 10 or len(json.dumps(sent)) >= 65_536:
        raise GitHubError(
            422, "Invalid request: event_type takes 100 characters, client_payload 10 keys and 64 KB."
        )
    payload = github.webhook(
        repo, request.login, action=event_type, branch=repo.default_branch, client_payload=sent
    )
    details = {"event_type": event_type, "client_payload": sent}
    return _record(
        github, Dispatch("repository_dispatch", repo.full_name, request.login, payload, **details), Reply(204)
    )


def workflow_number(path):
    return zlib.crc32(path.encode())


def find_workflow(repo, workflow_id):
    """The path and content of a workflow on the default branch, by file name or number."""
    for path, content in repo.git.head(repo.default_branch).files.items():
        if path.startswith(FOLDER) and workflow_id in (path.removeprefix(FOLDER), str(workflow_number(path))):
            return path, _parse(content)
    raise not_found()


@functools.cache
def _parse(content):
    """GitHub lists a file that is no workflow too."""
    try:
        return load_yaml(content) or {}
    except yaml.YAMLError:
        return {}


def _declared_inputs(workflow):
    triggers = workflow.get("on", workflow.get(True, {}))  # YAML 1.1 reads a bare `on` as true.
    if not isinstance(triggers, dict):
        triggers = dict.fromkeys([triggers] if isinstance(triggers, str) else triggers)
    if "workflow_dispatch" not in triggers:
        raise GitHubError(422, "Workflow does not have 'workflow_dispatch' trigger")
    return (triggers["workflow_dispatch"] or {}).get("inputs") or {}


def _checked_inputs(declared, sent):
    if len(sent) > 25 or len(json.dumps(sent, ensure_ascii=False)) > 65_535:
        raise GitHubError(422, "inputs are too large.")
    if unexpected := sorted(sent.keys() - declared.keys()):
        raise GitHubError(422, f"Unexpected inputs provided: {json.dumps(unexpected)}")
    inputs = {}
    for name, rules in declared.items():
        if (value := _checked_input(name, rules or {}, sent)) != "":
            inputs[name] = value
    return inputs


def _checked_input(name, rules, sent):
    value = rules.get("default", "") if sent.get(name, "") == "" else sent[name]
    if not isinstance(value, str | int | float):
        raise GitHubError(422, f"Invalid value for input '{name}'")
    value = value if isinstance(value, str) else json.dumps(value)
    if rules.get("required") and not value:
        raise GitHubError(422, f"Required input '{name}' not provided")
    allowed = ["true", "false"] if rules.get("type") == "boolean" else rules.get("options")
    if value and allowed and value not in map(str, allowed):
        raise GitHubError(
            422, f"Provided value '{value}' for input '{name}' not in the list of allowed values"
        )
    return value


def _run_details(request, run_id):
    return {
        "workflow_run_id": run_id,
        "run_url": f"{shapes.repo_url(request.github, request.repo)}/actions/runs/{run_id}",
        "html_url": f"{request.github.server_url}/{request.repo.full_name}/actions/runs/{run_id}",
    }


def _record(github, dispatch, reply):
    github.dispatches.append(dispatch)
    if github.on_dispatch:
        reply.then = functools.partial(github.on_dispatch, dispatch)
    return reply
