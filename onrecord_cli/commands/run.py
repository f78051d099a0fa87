from dataclasses import replace
from pathlib import Path

import click

from actions.registry import entry_point
from actions.runtime.session import LiveSession
from actions.shared.missing_access import reporting_missing_access
from onrecord_cli.options import job_option
from onrecord_cli.plans import print_report
from onrecord_cli.startup import model_for, start, this_event
from safe_outputs.audit import audited


@click.command("run")
@job_option
@click.option(
    "--proposed",
    envvar="ONRECORD_PROPOSED",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Run no model, and use this file from `onrecord propose`.",
)
@click.option(
    "--turn", envvar="ONRECORD_TURN", default="", help="With --proposed, the turn that gather printed."
)
@click.option(
    "--continues",
    is_flag=True,
    envvar="ONRECORD_CONTINUES",
    help="The caller starts another run on the output more=true, so a request left for it is no failure.",
)
@click.option(
    "--model-follows",
    is_flag=True,
    envvar="ONRECORD_MODEL_FOLLOWS",
    help="For a reaction: ask no model, and give the output `filed` for a later run.",
)
@click.option(
    "--gathered",
    envvar="ONRECORD_GATHERED",
    type=click.Path(dir_okay=False, path_type=Path),
    help="With --model-follows, seal the questions in this file for `onrecord propose`.",
)
@click.option("--filed", envvar="ONRECORD_FILED", help="Only improve the issues in that output.")
def command(
    job: str | None,
    proposed: Path | None,
    turn: str,
    continues: bool,
    model_follows: bool,
    gathered: Path | None,
    filed: str | None,
) -> None:
    """Gather, propose and publish, for the event in GITHUB_EVENT_NAME and GITHUB_EVENT_PATH.

    \b
    Examples:
      GITHUB_EVENT_NAME=workflow_dispatch GITHUB_EVENT_PATH=event.json onrecord run
      onrecord run --job context
    """
    settings = start()
    with audited(settings) as report:
        event = None if filed else this_event(settings, job)
        session = LiveSession.start(settings, report)
        session = replace(session, model=model_for(settings, report), continues=continues)
        # A job with no model has no use for all that `actions.stages` loads.
        if event and settings.model and (job or event.job) == "reactions" and (model_follows or not proposed):
            from actions.stages import file_first

            file_first(event, session, model_follows=model_follows, file=gathered)
        else:
            if proposed and settings.model:
                from actions.stages import with_proposed

                session = with_proposed(session, proposed, turn)
            if event:
                with session.keeping_the_log(), reporting_missing_access(event, session):
                    entry_point(job or event.job, "run")(event, session)
            elif filed:
                from actions.retitle.job import improve_sealed

                improve_sealed(filed, session)
    print_report(report, "text")
    raise SystemExit(report.exit_status)
