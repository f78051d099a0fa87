"""Asks first, and shows each hop as it ends."""

from dataclasses import replace
from functools import partial

import click

from onrecord_cli.doctor import display
from onrecord_cli.doctor.findings import Hop
from onrecord_cli.doctor.install import Install
from onrecord_cli.doctor.live.probe import Probe, choose_channel
from onrecord_cli.doctor.live.round_trip import RoundTrip
from onrecord_cli.doctor.run_checks import fit_to_print

_QUESTION = """
This posts a test message in {channel}, for you to react to. That files an issue in {repository},
and runs the job twice. The messages are then deleted. The issue is closed, and stays.
Go on?"""


def go_live(
    install: Install, channel: str | None, seconds: float, *, agreed: bool, quietly: bool
) -> list[Hop]:
    """No hops if the answer is no. With `quietly`, they go to standard error."""
    install.sign_in_to_slack()
    probe = Probe(install.services, choose_channel(install.services, channel))
    question = _QUESTION.format(channel=probe.channel_id, repository=probe.repository)
    if not (agreed or click.confirm(question, err=True)):
        return []
    hops: list[Hop] = []

    def show(hop: Hop) -> None:
        seconds = None if hop.seconds is None else round(max(0, hop.seconds), 1)
        hops.append(Hop(hop.name, fit_to_print(hop.finding, install), seconds))
        finding = hops[-1].finding
        timed = finding if seconds is None else replace(finding, detail=f"{seconds} s. {finding.detail}")
        click.echo(display.row(hop.name, timed), err=quietly)

    click.echo(err=True)
    RoundTrip(probe, seconds, show, partial(click.echo, err=True)).make()
    return hops
