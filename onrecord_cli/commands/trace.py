import json

import click

from bridge.reloading.pushed import with_pushed_settings
from onrecord_cli.options import format_option
from onrecord_cli.startup import start
from onrecord_cli.trace import trace
from onrecord_cli.trace.display import as_json, as_lines
from onrecord_cli.trace.permalink import address_in


@click.command("trace")
@click.argument("permalink")
@format_option
def command(permalink: str, output_format: str) -> None:
    """Say what happened to the Slack message at PERMALINK.

    It reads the bridge's inbox, Slack and GitHub, and says which of them it could not. It writes nothing,
    and prints no message's text.

    \b
    Example:
      onrecord trace 'https://acme.slack.com/archives/C0123ABCD/p1780329600000100'
    """
    story = trace(address_in(permalink), with_pushed_settings(start()))
    click.echo(
        json.dumps(as_json(story), indent=2) if output_format == "json" else "\n".join(as_lines(story))
    )
    if not (story.seen or story.skip):
        raise SystemExit(1)
