"""Whether a request is Slack's: https://docs.slack.dev/authentication/verifying-requests-from-slack"""

from slack_sdk.signature import SignatureVerifier

from onrecord.settings import Settings

# The verifier overflows on a timestamp of some hundred digits.
_LONGEST_TIMESTAMP = 20


class Signatures:
    """With no secret, as under Socket Mode, nothing is valid."""

    def __init__(self, settings: Settings) -> None:
        secrets = (settings.slack_signing_secret, settings.slack_previous_signing_secret)
        self._verifiers = [SignatureVerifier(secret.get_secret_value()) for secret in secrets if secret]

    def are_valid(self, body: bytes, timestamp: str, signature: str) -> bool:
        if len(timestamp) > _LONGEST_TIMESTAMP:
            return False
        return any(verifier.is_valid(body, timestamp, signature) for verifier in self._verifiers)
