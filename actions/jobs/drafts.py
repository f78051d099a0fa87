"""`/send` or `/discard` on a draft."""

from actions.event import Event
from actions.publish.session import LiveSession
from onrecord.errors import InputError
from onrecord.locks import group_lock
from safe_outputs.drafts.review import Seen, review_draft


def run(event: Event, session: LiveSession) -> None:
    if event.number is None or "comment" not in event.payload:
        raise InputError("The drafts job runs on an issue_comment event.")
    seen = Seen(event.payload["comment"]["id"], event.payload["issue"].get("body") or "")
    github = session.services.github()
    with group_lock(f"draft:{github.full_name}:{event.number}"):
        review_draft(event.number, seen, github, session.publisher, session.report)
