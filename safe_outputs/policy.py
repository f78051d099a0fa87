"""Decides where a batch may write."""

from collections.abc import Iterable

from onrecord.records import labels
from onrecord.settings import Settings
from safe_outputs.batch import Batch
from safe_outputs.refusals import NotNeeded, Refusal


class Policy:
    """Each method returns the value that passed, or raises a refusal."""

    def __init__(self, settings: Settings, batch: Batch) -> None:
        self.settings = settings
        self.batch = batch

    @property
    def home(self) -> str:
        """The repository that the batch is for."""
        if self.batch.repository:
            return self.batch.repository
        thread = self.batch.thread
        return self.settings.repository_for(thread.channel_id) if thread else self.settings.repository

    def repository(self, named: str | None) -> str:
        if named is None:
            return self.home
        for configured in self.batch.repositories(self.settings):
            if named.lower() == configured.lower():
                return configured
        raise Refusal("repository-not-allowed", f"{named} is not in ONRECORD_ALLOWED_REPOSITORIES.")

    def slack_is_on(self) -> None:
        if not self.settings.slack_postback_enabled:
            raise NotNeeded("postback-off", "SLACK_POSTBACK_ENABLED is off, so nothing is written to Slack.")

    def channel(self, channel_id: str) -> str:
        settings = self.settings
        self.slack_is_on()
        if settings.posts_in(channel_id) or channel_id == self.batch.admitted:
            return channel_id
        if self.batch.by_rules and channel_id in settings.slack_allowed_channel_ids:
            raise NotNeeded("channel-read-only", f"{channel_id} is not in SLACK_WRITE_CHANNEL_IDS.")
        setting = (
            "SLACK_WRITE_CHANNEL_IDS" if settings.slack_write_channel_ids else "SLACK_ALLOWED_CHANNEL_IDS"
        )
        raise Refusal("channel-not-allowed", f"{channel_id} is not in {setting}.")

    def free_text_in(self, channel_id: str) -> None:
        settings = self.settings
        # Strict mode makes drafts of fixed wording too, and a draft comes back as free text.
        if self.batch.reviewed and settings.safe_mode_in(channel_id) == "strict":
            return
        if not settings.takes_free_text(channel_id):
            raise Refusal("free-text-not-allowed", f"{channel_id} takes only templates with no free text.")

    def labels(self, names: Iterable[str]) -> tuple[str, ...]:
        unique = tuple({name.casefold(): name for name in names}.values())
        if self.batch.by_rules:
            return unique
        allowed = self._listed_labels
        for name in unique:
            if name.casefold() in labels.RESERVED:
                raise Refusal("label-not-allowed", f"Only onrecord itself sets the label {name!r}.")
            if "*" not in allowed and name.casefold() not in allowed:
                raise Refusal("label-not-allowed", f"The label {name!r} is not in ONRECORD_ALLOWED_LABELS.")
        return unique

    def could_say_anything(self, names: Iterable[str]) -> bool:
        """Where any label is allowed, an agent can make one up."""
        return not self.batch.by_rules and any(name.casefold() not in self._listed_labels for name in names)

    @property
    def _listed_labels(self) -> set[str]:
        settings = self.settings
        for_channels = (label for channel in settings.channels.values() for label in channel.labels)
        listed = (*labels.OPEN_TO_AGENTS, *settings.allowed_labels, *settings.sensitive_labels, *for_channels)
        return {name.casefold() for name in listed}

    def sensitive(self, names: Iterable[str]) -> list[str]:
        listed = {name.casefold() for name in self.settings.sensitive_labels}
        return [name for name in names if name.casefold() in listed]

    def target_must_be_ours(self, number: int) -> bool:
        """Refuses a target outright, or says whether it passes only as one of our own."""
        targets = self.settings.allowed_targets
        if self.batch.by_rules or "*" in targets or str(number) in targets:
            return False
        if "own" not in targets:
            raise Refusal("target-not-allowed", f"#{number} is not in ONRECORD_ALLOWED_TARGETS.")
        return True
