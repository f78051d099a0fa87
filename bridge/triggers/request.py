"""The triggers for a card's control and for the form. The inbox holds the request sealed."""

from dataclasses import replace

from bridge.inbox.trigger import SEALED, Trigger, micros
from bridge.triggers.base import NO_TOKEN, Kind
from bridge.triggers.envelopes import Envelope
from bridge.triggers.reaction import InReactionWorkflow
from onrecord.access.allowlists import channel_denial
from onrecord.cards.requests import REQUEST, Click, Request
from onrecord.core.skips import Skip
from onrecord.keys.triggers import PostbackInputs
from onrecord.sealing import seal_text, unseal_text
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


class _RequestKind:
    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        request = REQUEST.validate_python((envelope.event or {}).get("request"))
        if denial := channel_denial(request.channel_id, settings):
            return denial
        if settings.slack_bot_token is None:
            return NO_TOKEN
        return request_trigger(request, settings)

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger:
        return replace(trigger, thread_ts=trigger.message_ts)


class ClickKind(_RequestKind, Kind):
    name = "click"
    slack_events = (name,)
    dispatch_type = "slack_thread_reply"

    def workflow(self, settings: Settings) -> str:
        return settings.postback_workflow

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        return PostbackInputs(key=trigger.key, issue=trigger.payload["issue"]).model_dump()


class SubmissionKind(_RequestKind, InReactionWorkflow, Kind):
    name = "form"
    slack_events = (name,)


def request_trigger(request: Request, settings: Settings) -> Trigger:
    issue = {"issue": f"{request.repository}#{request.card.number}"} if isinstance(request, Click) else {}
    return Trigger(
        key=request.key,
        user_id=request.user_id,
        kind=kind_of(request),
        channel_id=request.channel_id,
        message_ts=request.thread_ts,
        event_micros=micros(request.at),
        payload={SEALED: seal_text(request.model_dump_json(), settings), **issue},
        repository=_queue_for(request, settings),
    )


def kind_of(request: Request) -> str:
    return ClickKind.name if isinstance(request, Click) else SubmissionKind.name


def request_in(trigger: Trigger, settings: Settings) -> Request | None:
    """None where the Slack token has changed since it was sealed."""
    opened = unseal_text(trigger.payload[SEALED], settings)
    return REQUEST.validate_json(opened) if opened else None


def _queue_for(request: Request, settings: Settings) -> str:
    """A repository that the settings have lost has no queue, and the person is still to be told."""
    name = settings.as_configured(request.repository)
    return name if name in settings.repositories else settings.repository_for(request.channel_id)
