"""Settings for the model, the engine that drives it, and what its tools may reach."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from onrecord.settings.values import (
    BaseUrl,
    RepositoryName,
    SettingsGroup,
    UserId,
    lower_case,
    parse_json,
    shaped,
    split_words,
)

# Whether there is one of that name is for actions/model/engines to say.
EngineName = Annotated[str, BeforeValidator(lower_case), shaped(r"[\w-]+", "an engine such as pydantic-ai")]
ToolName = Annotated[
    str, shaped(r"[A-Za-z][A-Za-z0-9_-]{0,47}", "a name of up to 48 letters, digits, _ and -")
]
Domain = Annotated[
    str,
    BeforeValidator(lower_case),
    shaped(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)+", "a domain such as docs.example.com"),
]


def is_safe_transport(url: str) -> bool:
    """HTTPS, or plain HTTP that never leaves the machine."""
    parts = urlsplit(url)
    try:
        is_loopback = parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    except ValueError:
        is_loopback = False
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback)


def _over_safe_transport(url: str) -> str:
    if not is_safe_transport(url):
        raise ValueError("it must be an https address, or an http one on loopback")
    return url


class ApprovedTool(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    schema_sha256: Annotated[str, shaped(r"[0-9a-f]{64}", "64 lower-case hex digits")] | None = None


def _by_name(tools: object) -> object:
    return {name: {} for name in tools} if isinstance(tools, list) else tools


class McpServer(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    url: Annotated[str, AfterValidator(_over_safe_transport)]
    tools: Annotated[dict[ToolName, ApprovedTool], BeforeValidator(_by_name)]


def is_copilot(model: object) -> bool:
    """`copilot`, or `copilot:NAME`."""
    return str(model).partition(":")[0] == "copilot"


class AgentSettings(SettingsGroup):
    model: str | None = None
    engine: EngineName = "pydantic-ai"
    model_base_url: BaseUrl | None = None
    model_api_key: SecretStr | None = None
    handoff_key: SecretStr | None = None

    turn_seconds: PositiveFloat = 300
    turn_steps: PositiveInt = 40
    turn_tokens: PositiveInt = 1_000_000
    turn_cost_usd: PositiveFloat = 2
    model_questions: NonNegativeInt = 20

    slack_agent_instructions: str | None = None
    slack_agent_instructions_file: Path | None = None
    audience: Annotated[Literal["engineers", "support"], BeforeValidator(lower_case)] = "engineers"
    answer_characters: Annotated[int, Field(ge=200, le=10_500)] = 7500

    checkouts: Annotated[dict[RepositoryName, Path], BeforeValidator(parse_json)] = {}
    git_identities: Annotated[dict[str, UserId], BeforeValidator(parse_json)] = {}
    mcp_servers: Annotated[dict[ToolName, McpServer], BeforeValidator(parse_json)] = {}
    mcp_tokens: SecretStr | None = None

    web_domains: Annotated[tuple[Domain, ...], BeforeValidator(split_words)] = ()
    brave_api_key: SecretStr | None = None
    brave_api_url: BaseUrl = "https://api.search.brave.com"

    @field_validator("engine")
    @classmethod
    def _copilot_names_its_engine(cls, engine: str, given: ValidationInfo) -> str:
        return "copilot" if is_copilot(given.data.get("model")) else engine

    @model_validator(mode="after")
    def _one_source_of_instructions(self) -> Self:
        if self.slack_agent_instructions and self.slack_agent_instructions_file:
            raise ValueError("Set SLACK_AGENT_INSTRUCTIONS or SLACK_AGENT_INSTRUCTIONS_FILE, not both")
        return self
