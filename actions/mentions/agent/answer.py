"""Adds the answer to the proposal: the model's own, or a fallback if it gave none."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote

from actions.mentions.agent.checkout import Checkout
from actions.mentions.agent.task.stopping import where_it_stopped
from actions.mentions.agent.tool_context import ToolContext
from actions.mentions.turn.batch import batch_for
from actions.mentions.turn.proposal import Proposal
from actions.model.job import Ending, Problem
from actions.model.tools import ToolError
from onrecord.git.command import GitError
from onrecord.markup.links import find_links, harmless_names
from onrecord.markup.literal import code_span, escape_markdown
from onrecord.settings.values import REPOSITORY
from safe_outputs.link_policy import LinkPolicy
from safe_outputs.refusals import Refusal

_SILENT = Problem(code="no-answer", detail="The model ended without an answer that the gate would pass.")
_LEFT_OUT = "\n\nI left out what a patch may not hold: {paths}."
# Links and other code are matched only to be passed over.
_PLACE = re.compile(
    r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\[[^\]\n]*\]\([^)\n]*\)|https?://\S+"
    r"|(?<![\w/.`-])(`?)(?P<path>[\w./-]{1,300}):(?P<first>[0-9]{1,7})(?:[-–](?P<last>[0-9]{1,7}))?\1(?![\w`])"
    rf"|(?<![\w/.&`-])(?P<tick>`?)(?P<repository>{REPOSITORY})?#(?P<number>[0-9]{{1,9}})(?P=tick)(?![\w`])"
    r"|`[^`\n]+`",
    re.DOTALL,
)
_MOST_REFERENCES = 5
_NO_REFERENCES = "_This rests on no page of the team's websites._"


def answer(context: ToolContext, text: str, asked: str | None = None) -> None:
    if not (text := text.strip()):
        raise ToolError("The answer is empty.")
    if asked is None and re.search(r"\?(?:\s|[*_]*$)", text.rpartition("\n\n")[2]):
        asked = context.brief.turn.requesters[-1].id
    if context.progress:
        context.progress.propose_edits()
        if trouble := context.progress.sandbox_trouble:
            text += f"\n\nI could run no command, since {escape_markdown(trouble)}."
    context.adopt(answer=_with_sources(context, text), asked=asked)


def answer_for_the_model(context: ToolContext, ending: Ending) -> Problem | None:
    """A fallback for a model that gave its answer as plain text, or was stopped with edits worth keeping."""
    problem, remark = ending.problem or _SILENT, ""
    texts = [ending.text] if ending.text.strip() and not ending.problem else []
    is_a_tasks_limit = context.brief.turn.task and problem.code == "limit-reached"
    if context.progress and (context.progress.has_work or is_a_tasks_limit):
        with suppress(GitError):
            if paths := context.progress.undo_refused_edits():
                remark = _LEFT_OUT.format(paths=", ".join(map(code_span, paths)))
        texts.append(where_it_stopped(context.progress, problem, ending.last_tool))
    for text in texts:
        with suppress(ToolError, GitError):
            answer(context, _without_refused_links(context, text + remark))
            return None
    return problem


def _with_sources(context: ToolContext, text: str) -> str:
    """Links the answer's sources by rule, since a model gets URLs wrong."""
    if context.proposal.route == "web":
        return _with_references(text, context.pages or context.hits)
    if context.brief.turn.is_in_a_terminal:  # Its files may be at no commit that GitHub has.
        return text
    # Lines that were edited are at no commit yet.
    own = None if context.proposal.work and context.proposal.work.patch else context.checkout
    opened = {context.brief.turn.repository: own, **context.other_checkouts}
    text = _with_code_links(text, opened, context.settings.github_server_url)
    return with_issue_links(text, context.issues_seen)


def _without_refused_links(context: ToolContext, text: str) -> str:
    policy = LinkPolicy(context.settings, batch_for(context.brief.turn, Proposal(), context.settings))
    for address in sorted(set(find_links(text)) - harmless_names(text), key=len, reverse=True):
        try:
            policy.check([address])
        except Refusal:
            text = text.replace(f"({address})", "").replace(address, "[link removed]")
    return text


def _with_code_links(answer: str, checkouts: Mapping[str, Checkout | None], server_url: str) -> str:
    """`path:12` and `path:12-20` become links to those lines, if just one checkout has them."""

    def link(found: re.Match[str]) -> str:
        files = list(_files_with(found["path"], int(found["first"]), checkouts)) if found["path"] else []
        if len(files) != 1:
            return found[0]
        lines = f"L{found['first']}" + (f"-L{found['last']}" if found["last"] else "")
        return f"[{escape_markdown(found[0].strip('`'))}]({server_url}/{files[0]}#{lines})"

    return _PLACE.sub(link, answer)


def with_issue_links(answer: str, seen: Mapping[tuple[str, int], str]) -> str:
    """`#12` and `acme/app#12` become links, if they fit just one of the issues that the agent was shown."""

    def link(found: re.Match[str]) -> str:
        urls = [
            url
            for (repository, number), url in seen.items()
            if str(number) == found["number"]
            and (found["repository"] or repository).lower() == repository.lower()
        ]
        return f"[{escape_markdown(found[0].strip('`'))}]({urls[0]})" if len(urls) == 1 else found[0]

    return _PLACE.sub(link, answer)


def _files_with(cited: str, line: int, checkouts: Mapping[str, Checkout | None]) -> Iterator[str]:
    """A path may start with its repository's name."""
    for name, checkout in checkouts.items():
        with suppress(ToolError):
            path = checkout and checkout.visible(cited.removeprefix(f"{name}/"))
            if checkout and path and 0 < line <= len(checkout.read(path).splitlines()):
                yield f"{name}/blob/{checkout.commit}/{quote(path)}"


def _with_references(answer: str, pages: Mapping[str, str]) -> str:
    lines = [
        f"- [{escape_markdown(' '.join(title.split())[:100])}]({quote(url, safe=':/?#&=%+~')})"
        for url, title in list(pages.items())[:_MOST_REFERENCES]
    ]
    return "\n".join([answer, "", "**References**", *lines]) if lines else f"{answer}\n\n{_NO_REFERENCES}"
