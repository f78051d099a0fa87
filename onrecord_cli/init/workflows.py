"""Adapts the shipped workflows to the team's choices."""

import re

from onrecord.core.resources import shipped
from onrecord_cli.init.choices import Choices
from onrecord_cli.init.vendoring import VENDOR_FOLDER

_ALWAYS = ("slack-doctor.yml",)
_OUR_ACTION = re.compile(rf"uses: \./{re.escape(VENDOR_FOLDER)}/(actions/[\w-]+)$", re.MULTILINE)
# A shipped workflow grants the least, and says in such a comment what needs more.
_NEEDS_WRITE = {
    "tasks": "ONRECORD_CODE_USER_IDS",
    "images": "ONRECORD_COPY_IMAGES",
    "decisions": "ONRECORD_DECISIONS_FOLDER",
}
# The `permissions` of a job that is given the model's key. A job's lines are blank or indented by four.
_OF_THE_MODELS_JOB = re.compile(r"^    permissions:\n(?=(?:(?:    .*)?\n)*? +model-api-key:)", re.MULTILINE)
_COPILOT = "      copilot-requests: write # ask Copilot. It gives no access to a repository\n"


def workflows_for(choices: Choices) -> dict[str, str]:
    names = [*(name for feature in choices.chosen for name in feature.workflows), *_ALWAYS]
    return {
        f".github/workflows/{name}": _fitted((shipped("workflows") / name).read_text("utf-8"), choices)
        for name in names
    }


def _fitted(workflow: str, choices: Choices) -> str:
    for feature, setting in _NEEDS_WRITE.items():
        if choices.has(feature):
            workflow = re.sub(rf": read(?= #.*{setting}.* needs write)", ": write", workflow)
            workflow = re.sub(rf"# (?=\w+: .* # {setting} needs this)", "", workflow)
    if choices.copilot:
        workflow = _OF_THE_MODELS_JOB.sub(rf"\g<0>{_COPILOT}", workflow)
    if choices.source:
        repository, _, ref = choices.source.partition("@")
        return _OUR_ACTION.sub(rf"uses: {repository}/\1@{ref}", workflow)
    # zizmor would have `$/` for `./`, which neither actionlint nor Enterprise Server takes.
    return _OUR_ACTION.sub(r"\g<0> # zizmor: ignore[self-repository]", workflow)
