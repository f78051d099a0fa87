import os
from typing import get_args

import click

from onrecord_cli.doctor import Place
from onrecord_cli.options import format_option


@click.command("doctor")
@click.option(
    "--place",
    type=click.Choice(get_args(Place)),
    default=lambda: "job" if os.environ.get("GITHUB_ACTIONS") == "true" else "bridge",
    help="Whose settings these are.  [default: bridge, or job in Actions]",
)
@click.option("--try-model", is_flag=True, help="Send the model one short request, which its provider bills.")
@click.option(
    "--live", is_flag=True, help="Then make a real round trip, from a reaction to its link. Asks first."
)
@click.option("--yes", is_flag=True, help="With --live, do not ask.")
@click.option("--channel", help="With --live, the id of the channel.  [default: the first that will do]")
@click.option(
    "--wait",
    type=click.FloatRange(min=0),
    default=300,
    show_default=True,
    help="With --live, the seconds to wait for your reaction, and for each run.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 after a warning too.")
@format_option
def command(
    place: Place,
    try_model: bool,
    live: bool,
    yes: bool,
    channel: str | None,
    wait: float,
    strict: bool,
    output_format: str,
) -> None:
    """Check the install, and give the fix for each fault. Without --live, it changes nothing.

    Run it where the bridge runs. The workflow slack-doctor.yml checks what only a job can see.
    It exits with 2 if a setting is wrong, and with 1 if another check fails.

    \b
    Examples:
      onrecord doctor
      onrecord doctor --live
      onrecord doctor --strict --format json
    """
    # The checks import most of the product, which the help should not wait for.
    from onrecord.core.logs import configure_logging
    from onrecord_cli.doctor import display
    from onrecord_cli.doctor.findings import Status
    from onrecord_cli.doctor.install import Install
    from onrecord_cli.doctor.run_checks import examine, exit_status
    from onrecord_cli.startup import conceal_if_public

    configure_logging()
    install = Install(place, try_model=try_model)
    conceal_if_public(install.settings)
    results = examine(install)
    status, is_json, hops = exit_status(results, strict=strict), output_format == "json", []
    if not is_json:
        click.echo(display.as_text(results))
    display.tell_actions(results, install)
    try:
        if live and status == 2:
            click.echo("No round trip was made. Correct the settings first.", err=True)
        elif live:
            from onrecord_cli.doctor.live.terminal import go_live

            hops = go_live(install, channel, wait, agreed=yes, quietly=is_json)
    finally:
        if is_json:
            click.echo(display.as_json(results, place, hops))
    raise SystemExit(status or int(any(hop.finding.status == Status.FAILED for hop in hops)))
