"""Splits a job that uses a model into gather (reads), propose (runs the model) and publish (writes)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import SecretStr

from actions.handoff import Gathered, Proposed, seal, unseal
from actions.mentions import job as mentions
from actions.mentions.turn.handed import Handed, PublishSession
from actions.model.ask import AnswerReplay, QuestionCollector, answer_all
from actions.registry import entry_point
from actions.retitle.filed import FiledIssue, filed_in, sealed
from actions.retitle.job import improve
from actions.runtime.event import Event
from actions.runtime.session import LiveSession
from actions.shared.missing_access import reporting_missing_access
from actions.shared.model_titles import AskedLater, Subject, wording_by
from onrecord.core.errors import InputError, RateLimited, ServiceError, Unavailable
from onrecord.core.logs import log
from onrecord.core.skips import Skip
from onrecord.forget.filtered_slack import WithoutForgotten
from onrecord.github.reader import GitHubReader
from onrecord.services import Services
from onrecord.settings import Settings
from safe_outputs.audit import append
from safe_outputs.publisher import Publisher
from safe_outputs.report import Report


def gather(job: str, event: Event, file: Path, settings: Settings, report: Report) -> dict[str, str]:
    """Returns the step's outputs. They reach the last job by way of Actions, out of the agent's reach."""
    if job == "mentions":
        session = LiveSession.start(settings, report)
        brief = mentions.gather(event, session)
        names = (brief.turn.repository, *brief.turn.others) if brief and settings.has_app else ()
        tokens = {name: session.services.github(name).client.token for name in names}
        gathered = Gathered(brief=brief, tokens=tokens)
    else:
        # The job runs as a rehearsal that writes nothing, to learn what it would ask.
        model, discarded = QuestionCollector(settings), Report()
        services = WithoutForgotten(Services(settings))
        trial = LiveSession(settings, discarded, Publisher(settings, discarded, None), services, model=model)
        if settings.model:
            entry_point(job, "run")(event, trial)
        gathered = Gathered(questions=model.questions)
    if not (gathered.brief or gathered.questions):
        return {}
    seal(gathered, file, settings)
    outputs = {
        "engine": settings.engine,
        "turn": ",".join(gathered.brief.turn.consumes if gathered.brief else ()),
    }
    if gathered.brief and gathered.brief.turn.may_code:
        outputs["sandbox"] = "true"
    append(settings.github_output, "".join(f"{name}={value}\n" for name, value in outputs.items()))
    return outputs


def file_first(event: Event, session: LiveSession, *, model_follows: bool, file: Path | None) -> None:
    """The rules file the issues. The model then improves them, here or, if it follows, in a later job."""
    settings, later = session.settings, AskedLater()
    with session.keeping_the_log(), reporting_missing_access(event, session):
        entry_point("reactions", "run")(event, replace(session, model=later))
    try:
        filed = list(filed_in(session, later.subjects))
        if filed and model_follows:
            _pass_on(filed, file, settings)
        elif filed:
            afresh = replace(LiveSession.start(settings, session.report), model=session.model)
            improve([each for each, _ in filed], afresh)
    except (InputError, ServiceError) as error:
        session.report.skip(Skip(code="rules-used", detail=f"The rules' result stands. {error}"))


def _pass_on(filed: Sequence[tuple[FiledIssue, Subject]], file: Path | None, settings: Settings) -> None:
    if file:
        model = QuestionCollector(settings)
        for _, subject in filed:
            wording_by(model, subject.focus, subject.shown)
        seal(Gathered(questions=model.questions), file, settings)
    issues = sealed([each for each, _ in filed], settings)
    append(settings.github_output, f"engine={settings.engine}\nfiled={issues}\n")


class _WithTokens(Services):
    """Reads each repository with the token that was gathered for it, or else with the job's own."""

    def __init__(self, settings: Settings, tokens: Mapping[str, str]) -> None:
        super().__init__(settings)
        self._by_name = {
            name.lower(): self.with_github_token(SecretStr(each)) for name, each in tokens.items()
        }

    def github(self, repository: str | None = None) -> GitHubReader:
        name = repository or self.settings.repository
        services = self._by_name.get(name.lower())
        return services.github(name) if services else super().github(name)


def propose(source: Path, target: Path, settings: Settings) -> None:
    """A model's failure goes in the result, and the publish stage reports it. It does not fail this job."""
    if not settings.model:
        raise InputError("ONRECORD_MODEL is not set. Set it as it was for `onrecord gather`.")
    gathered = unseal(Gathered, source, settings)
    proposed = Proposed(answers=answer_all(gathered.questions, settings))
    if brief := gathered.brief:
        from actions.mentions.agent import propose_turn  # The other two jobs do not have its packages.

        try:
            proposed.proposal = propose_turn(brief, settings, _WithTokens(settings, gathered.tokens))
        except (RateLimited, Unavailable) as error:
            log.error("the turn was not taken", extra={"code": error.code, "detail": str(error)})
            proposed.retry_after = error.retry_after
    seal(proposed, target, settings)


def with_proposed(session: LiveSession, file: Path, turn: str) -> LiveSession:
    """The agent's job may have left no file, or a hostile one. The rules' work goes ahead either way."""
    settings, proposed = session.settings, Proposed()
    try:
        proposed = unseal(Proposed, file, settings) if file.exists() else proposed
    except InputError as error:
        log.error("the model's results are unusable", extra={"detail": str(error)})
    handed = Handed(turn.split(",") if turn else [], proposed.proposal, proposed.retry_after)
    model = AnswerReplay(settings, session.report, proposed.answers)
    return PublishSession(
        settings,
        session.report,
        session.publisher,
        session.services,
        session.continues,
        model=model,
        handed=handed,
    )
