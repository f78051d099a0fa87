"""From a verified envelope to a stored trigger. Every way in ends here, and nothing here uses the network."""

from bridge.envelopes import Envelope
from bridge.inbox import Inbox, StoreError
from bridge.kinds import KIND_OF_EVENT
from bridge.metrics import EVENTS
from bridge.trigger import Trigger
from onrecord.logs import log
from onrecord.settings import Settings
from onrecord.skips import Skip

_UNHANDLED = Skip(code="other-event", detail="onrecord does not use this type of event.")
_OTHER_WORKSPACE = Skip(code="other-workspace", detail="The event's workspace is not in SLACK_TEAM_ID.")
_RATE_LIMITED = Skip(
    code="app-rate-limited", detail="Slack is dropping events: there are over 30,000 an hour."
)


def accept(envelope: Envelope, settings: Settings, inbox: Inbox) -> Trigger | Skip:
    """Once this returns, the event may be acked.

    Raises ValidationError for a malformed event, and StoreError where Slack must send it again.
    """
    verdict = decide(envelope, settings)
    if isinstance(verdict, Trigger):
        try:
            inbox.add(verdict)
        except StoreError as error:
            log.error("the inbox cannot store an event", extra={"key": verdict.key, "detail": str(error)})
            raise
    else:
        say = log.warning if verdict.code in (_OTHER_WORKSPACE.code, _RATE_LIMITED.code) else log.debug
        say("ignored", extra={"code": verdict.code, "detail": verdict.detail})
    EVENTS.labels(verdict.code if isinstance(verdict, Skip) else "stored").inc()
    return verdict


def decide(envelope: Envelope, settings: Settings) -> Trigger | Skip:
    if envelope.type == "app_rate_limited":
        return _RATE_LIMITED
    kind = KIND_OF_EVENT.get(str((envelope.event or {}).get("type")))
    if envelope.type != "event_callback" or kind is None:
        return _UNHANDLED
    if settings.slack_team_id and envelope.workspace_ids.isdisjoint(settings.slack_team_id):
        return _OTHER_WORKSPACE
    verdict = kind.read(envelope, settings)
    if isinstance(verdict, Trigger) and envelope.is_addressed_to(verdict.user_id):
        return Skip(code="from-bot", detail="It is the app's own doing.")
    return verdict
