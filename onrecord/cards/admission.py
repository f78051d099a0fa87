"""Decides whether a click or a form is allowed. The bridge checks before it shows or records anything."""

from onrecord.access.allowlists import channel_denial, person_denial
from onrecord.cards import rights
from onrecord.cards.requests import Click, Request, Submission
from onrecord.core.skips import Skip
from onrecord.meanings import Meaning
from onrecord.records.slack import is_of_the_team
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


def request_denial(request: Request, settings: Settings, slack: SlackSource) -> Skip | None:
    """Its detail is worded for the person. A look-up that fails raises, and so allows nothing."""
    channel_id = request.channel_id
    if channel_denial(channel_id, settings):
        return Skip(code="channel-not-allowed", detail="I do not work in this channel.")
    # In both cases the bridge could not record the request in its thread.
    if not settings.posts_in(channel_id):
        return Skip(
            code="channel-read-only", detail="I may not post in this channel, so only reactions work."
        )
    if settings.safe_mode_in(channel_id) == "strict":
        return Skip(code="blocked-by-safe-mode", detail="Safe mode is strict here, so only reactions work.")
    if isinstance(request, Click):
        denial = rights.denial(request.control, request.user_id, request.card, channel_id, settings, slack)
    else:
        denial = _form_denial(request, settings, slack)
    if denial is None and settings.as_configured(request.repository) not in settings.repositories:
        return Skip(code="repository-not-allowed", detail="I no longer work in that repository.")
    return denial


def _form_denial(submission: Submission, settings: Settings, slack: SlackSource) -> Skip | None:
    """The form shows the team's labels, people and issues."""
    if Meaning.INTAKE not in settings.reactions_in(submission.channel_id):
        return Skip(code="reaction-off", detail="Issues are not filed from this channel.")
    if not is_of_the_team(slack.user(submission.user_id), slack.identity()):
        return Skip(code="no-right", detail="Only full members of the team can use this form.")
    if denial := person_denial(submission.user_id, settings, slack):
        return Skip(code=denial.code, detail="You are not among those who may file issues from Slack.")
    return None
