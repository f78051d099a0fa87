"""Checks for misspelt settings, which nothing reads."""

import difflib
from collections.abc import Iterator, Sequence
from functools import cache

from onrecord.settings.services import RunnerSettings
from onrecord.settings.values import variable_name
from onrecord_cli.doctor.findings import Diagnosis, Findings, Status, failed, warning
from onrecord_cli.doctor.install import Install
from onrecord_cli.doctor.sources import ENVIRONMENT, NAMES, SECRETS, VARIABLES, SettingsSource

_OURS = "onrecord_"
# Commands read these themselves.
_OPTIONS = {
    f"{_OURS}{name}"
    for name in (
        "continues",
        "dry_run",
        "filed",
        "gathered",
        "job",
        "key",
        "model_follows",
        "proposed",
        "turn",
        "variables",
    )
}
_TYPED_BY_PEOPLE = sorted(NAMES - {*map(variable_name, RunnerSettings.model_fields)})
# By prefix, how alike the rest must be. Any lower, and SLACK_CHANNEL_ID would pass for a slip.
_LIKENESS = {_OURS: 0.78, "slack_": 0.8, "": 0.9}


def check(install: Install) -> Findings:
    yield from typos_in(install.loaded.sources)
    return "No name looks misspelt."


def typos_in(sources: Sequence[SettingsSource]) -> Iterator[Diagnosis]:
    given: set[str] = set()
    for source in sources:
        given |= source.values.keys()
        for name in sorted(source.values.keys() - NAMES - _OPTIONS):
            yield from _unknown(name, source, given)
        for name in sorted(source.values.keys() & SECRETS) if source.label == VARIABLES else ():
            yield failed(
                f"{name.upper()} is an Actions variable, which logs show in full.",
                f"Replace the secret, run `gh secret set {name.upper()}`, and delete the variable.",
            )


def _unknown(name: str, source: SettingsSource, given: set[str]) -> Iterator[Diagnosis]:
    meant, is_ours = _meant_by(name, source), name.startswith(_OURS)
    detail = f"{name[:80].upper()}, in {source.label}, is no setting."
    if meant and (is_ours or meant not in given):
        # DATABASE_URL or SLACK_API_TOKEN may well be another program's.
        may_be_others = not is_ours and (meant in SECRETS or meant.startswith(_OURS))
        status = Status.WARNING if may_be_others else Status.FAILED
        yield Diagnosis(status, detail, f"If you meant {meant.upper()}, rename it.")
    elif is_ours:
        yield warning(detail, "Remove it, or find the right name in docs/settings.md.")


def _meant_by(name: str, source: SettingsSource) -> str | None:
    if (bare := name.removeprefix(_OURS)) in NAMES:
        return bare
    if f"{_OURS}{name}" in NAMES and (source.label != ENVIRONMENT or name.startswith("github_app_")):
        return f"{_OURS}{name}"
    if name.startswith("github_") and source.label == ENVIRONMENT:  # A runner sets dozens.
        return None
    return _most_like(name)


@cache
def _most_like(name: str) -> str | None:
    prefix = next(each for each in _LIKENESS if name.startswith(each))
    ours = {each.removeprefix(prefix): each for each in _TYPED_BY_PEOPLE}
    similar = difflib.get_close_matches(name.removeprefix(prefix), ours, 1, _LIKENESS[prefix])
    return ours[similar[0]] if similar else None
