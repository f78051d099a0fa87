import click

from actions.event import Event
from actions.jobs import entry_point
from actions.publish.session import LiveSession
from onrecord.errors import InputError
from onrecord_cli.plans import print_report
from onrecord_cli.startup import start
from safe_outputs.audit import audited


@click.command("run")
@click.option("--job", envvar="ONRECORD_JOB", help="The job, where the event cannot say, as on a schedule.")
@click.pass_context
def command(context: click.Context, job: str | None) -> None:
    """Gather, propose and publish, for the event in GITHUB_EVENT_NAME and GITHUB_EVENT_PATH.

    \b
    Examples:
      GITHUB_EVENT_NAME=workflow_dispatch GITHUB_EVENT_PATH=event.json onrecord run
      onrecord run --job context
    """
    settings = start()
    with audited(settings) as report:
        event = Event.of_this_run(settings)
        if event is None and job is None:
            raise InputError("There is no event. Set GITHUB_EVENT_NAME and GITHUB_EVENT_PATH, or pass --job.")
        event = event or Event("workflow_dispatch", {})
        entry_point(job or event.job, "run")(event, LiveSession.start(settings, report))
    print_report(report, "text")
    context.exit(report.exit_status)
