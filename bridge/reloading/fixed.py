"""The settings that keep the value they had at the start."""

from onrecord.settings import Settings
from onrecord.settings.services import RunnerSettings

# The server, the inbox and the connections are built from these. Nor may a push redirect a token.
_ALWAYS = (
    *(name for name, field in Settings.model_fields.items() if "SecretStr" in str(field.annotation)),
    *RunnerSettings.model_fields,
    "slack_api_url",
    "github_api_url",
    "github_graphql_url",
    "github_server_url",
    "github_repository",
    "github_app_id",
    "delivery",
    "drain_seconds",
    "log_level",
    "templates_dir",
    "receipt_file",
)
# What a job may run, read and send keys to. On the bridge's machine, only its operator decides that.
_WITH_LOCAL_JOBS = (
    "engine",
    "model_base_url",
    "brave_api_url",
    "mcp_servers",
    "checkouts",
    "slack_agent_instructions_file",
    "transcripts_dir",
    "report_prompts_dir",
    "context_file",
    "sandbox_paths",
    "code_commands",
    "code_setup",
)


def with_fixed_kept(edited: Settings, running: Settings) -> tuple[Settings, list[str]]:
    """The settings to run with, and the fields whose edit must wait for a restart."""
    fixed = (*_ALWAYS, *(_WITH_LOCAL_JOBS if running.delivery == "local" else ()))
    waiting = [name for name in differences(edited, running) if name in fixed]
    return edited.model_copy(update={name: getattr(running, name) for name in waiting}), waiting


def differences(one: Settings, other: Settings) -> list[str]:
    return [name for name in Settings.model_fields if getattr(one, name) != getattr(other, name)]
