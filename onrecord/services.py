"""A job's Slack and GitHub clients, connected when first needed."""

from functools import cached_property

from pydantic import SecretStr

from onrecord.github.reader import GitHubReader
from onrecord.network.retry import RetryPolicy
from onrecord.settings import Settings
from onrecord.slack.client import SlackClient
from onrecord.slack.reader import SlackReader


class Services:
    def __init__(self, settings: Settings, retry_policy: RetryPolicy | None = None) -> None:
        self.settings = settings
        self.retry_policy = retry_policy or RetryPolicy.of_a_job(settings)
        self._repositories: dict[str, GitHubReader] = {}

    @cached_property
    def slack(self) -> SlackReader:
        return SlackReader(SlackClient(self.settings, self.retry_policy))

    @property
    def unfiltered(self) -> "Services":
        """Includes forgotten messages' text, for callers that copy nothing out of Slack."""
        return self

    def github(self, repository: str | None = None) -> GitHubReader:
        name = repository or self.settings.repository
        if name.lower() not in self._repositories:
            # PyGithub is slow to import, and no dry run needs it.
            from onrecord.github.client import GitHubClient

            client = GitHubClient(self.settings, self.retry_policy, name)
            self._repositories[name.lower()] = GitHubReader(client, name, self.settings)
        return self._repositories[name.lower()]

    @property
    def has_used_slack(self) -> bool:
        return "slack" in vars(self)

    @property
    def github_calls(self) -> int:
        """To all repositories, which share a rate limit."""
        return sum(each.client.calls for each in self.unfiltered.repositories_in_use())

    def repositories_in_use(self) -> list[GitHubReader]:
        return list(self._repositories.values())

    def with_github_token(self, token: SecretStr | None) -> "Services":
        """For what the job's own token cannot read. With no other token, returns these same services."""
        if token is None:
            return self
        settings = self.settings.model_copy(update={"github_token": token, "github_app_id": None})
        return Services(settings, self.retry_policy)

    def forget(self) -> None:
        for reader in self._repositories.values():
            reader.forget()
