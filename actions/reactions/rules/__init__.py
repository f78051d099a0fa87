"""Decides what each reaction leads to. A meaning's rules are a module here, with a `propose`."""

from collections.abc import Iterator

from actions.model.questions import NO_MODEL, Model
from actions.reactions.rules.already_handled import already_recorded, not_written_again, repaired_label
from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.thread_context import ThreadContext
from onrecord.core.modules import load_module
from onrecord.core.skips import Skip
from onrecord.settings import Settings
from safe_outputs.batch import Batch


def propose_reactions(
    context: ThreadContext, settings: Settings, model: Model = NO_MODEL
) -> Iterator[Batch | Skip]:
    yield from context.skips
    yield from not_written_again(context)
    for key, issue in context.answered.items():
        yield repaired_label(key, issue, context)
    # Issues that earlier reactions in this same run will have filed, by output key.
    planned: dict[str, Linked] = {}
    for request in context.requests:
        if context.submission:  # A person has worded it, so no model is asked.
            from actions.reactions.rules.submitted import Submitted, propose_submitted  # Few jobs need it.

            yield propose_submitted(
                Submitted(request, context, settings, planned, NO_MODEL, context.submission)
            )
            continue
        capture = Capture(request, context, settings, planned, model)
        meaning = request.ask.key.meaning
        rules = load_module(__name__, "declared" if meaning.reaction.title_prefix else meaning)
        yield already_recorded(capture) or rules.propose(capture)
