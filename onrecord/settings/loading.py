"""Loads settings: the environment, the repository's variables, `.env`, then `.github/onrecord.toml`."""

import difflib
import json
import os
import tomllib
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from onrecord.core.decoding import decode
from onrecord.core.errors import InputError, reason_for
from onrecord.settings import Settings
from onrecord.settings.values import variable_name

SETTINGS_FILE = Path(".github/onrecord.toml")
# A workflow passes all its repository's variables in this one, so that none can be left out by mistake.
VARIABLES = "ONRECORD_VARIABLES"
_NAMES = {variable_name(field) for field in Settings.model_fields}


def load_settings(environment: Mapping[str, str] = os.environ, file: bytes | None = None) -> Settings:
    """`file` stands in for the settings file."""
    try:
        given = {name.lower(): value for name, value in environment.items()}
        sources = (given, repository_variables(environment), dotenv_variables(), _settings_file(file))
        return Settings.model_validate(dict(ChainMap(*map(tidy, sources))))
    except UnicodeDecodeError:
        raise InputError(".env is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        raise InputError("\n".join(describe_problem(problem) for problem in error.errors())) from None


def describe_problem(problem: Any) -> str:
    name, *inner = problem["loc"] or ("settings",)
    place = ".".join(
        [str(name).upper(), *(step for step in inner if isinstance(step, str) and step != "[key]")]
    )
    reason = reason_for(problem)
    if problem["type"] == "bool_parsing":
        reason = "write true or false"
    elif problem["type"] == "model_type":
        reason = f"write it as a table, under a line such as [{str(name).removeprefix('onrecord_')}.NAME]"
    return f"{place}: {reason}{'' if reason.endswith('?') else '.'}"


def tidy(values: dict[str, Any]) -> dict[str, Any]:
    stripped = {name: value.strip() if isinstance(value, str) else value for name, value in values.items()}
    return {name: value for name, value in stripped.items() if name in _NAMES and value != ""}


def repository_variables(environment: Mapping[str, str] = os.environ) -> dict[str, Any]:
    try:
        variables = json.loads(environment.get(VARIABLES) or "{}") or {}
        return {name.lower(): value for name, value in variables.items()}
    except (json.JSONDecodeError, AttributeError):
        raise InputError(f"{VARIABLES} is not a JSON object. Set it to ${{{{ toJSON(vars) }}}}.") from None


def dotenv_variables() -> dict[str, Any]:
    if not Path(".env").exists():
        return {}
    from pydantic_settings import BaseSettings, DotEnvSettingsSource  # Slow to import, and a job has no .env.

    return dict(DotEnvSettingsSource(BaseSettings, env_file=".env", env_file_encoding="utf-8-sig").env_vars)


def _settings_file(file: bytes | None) -> dict[str, Any]:
    if file is None and not SETTINGS_FILE.exists():
        return {}
    try:
        written = tomllib.loads(decode(SETTINGS_FILE.read_bytes() if file is None else file, SETTINGS_FILE))
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InputError(f"{SETTINGS_FILE} cannot be read as TOML: {error}") from None
    return {name_in_file(name): value for name, value in written.items()}


def field_in_file(written: str) -> str:
    return written.lower().replace("-", "_").removeprefix("onrecord_")


def name_in_file(written: str) -> str:
    field = field_in_file(written)
    if field not in Settings.model_fields:
        similar = difflib.get_close_matches(field, Settings.model_fields, n=1)
        hint = f"Did you mean {similar[0]}?" if similar else "docs/settings.md lists them."
        raise InputError(f"{SETTINGS_FILE}: there is no setting {written!r}. {hint}")
    if "SecretStr" in str(Settings.model_fields[field].annotation):
        raise InputError(
            f"{SETTINGS_FILE}: {written} is a secret, and this file is committed. "
            f"Remove it, and set {variable_name(field).upper()} in the environment."
        )
    return variable_name(field)
