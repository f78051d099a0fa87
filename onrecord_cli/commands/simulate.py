import json
from datetime import datetime
from pathlib import Path

import click

from onrecord.core.errors import InputError
from onrecord_cli.simulate.week import DEFAULT_END, MadeUpWeek, Size
from onrecord_cli.startup import start

_OUR_START = b'{\n"note": "Made up by `onrecord simulate'


@click.command("simulate")
@click.option(
    "--seed", type=click.IntRange(0), default=1, show_default=True, help="Another gives another week."
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: standard output]",
)
@click.option(
    "--messages",
    type=click.IntRange(50, 1_000_000),
    default=300,
    show_default=True,
    help="How many are posted.",
)
@click.option(
    "--issues",
    type=click.IntRange(1, 100_000),
    help="How many are open when the week begins.  [default: one for 20 messages]",
)
@click.option(
    "--end",
    type=click.DateTime(["%Y-%m-%d"]),
    default=str(DEFAULT_END),
    show_default=True,
    help="The day on which it ends, at 09:00 UTC.",
)
def command(seed: int, output: Path | None, messages: int, issues: int | None, end: datetime) -> None:
    """Make up a week of channels, threads, reactions and issues, as a fixture for dry runs.

    It uses the ids and the emoji in your settings, if you have any. Neither Slack nor GitHub is called.

    \b
    Example:
      onrecord simulate --seed 7 --output week.json
      onrecord dry-run week.json --job reconcile
    """
    if not 2002 <= end.year <= 2200:
        raise click.BadParameter("Give a year from 2002 to 2200.", param_hint="--end")
    week = MadeUpWeek(seed, Size(messages, issues or messages // 20), start(), end.date()).as_fixture()
    text = "{\n" + ",\n".join(f'"{name}": {_lines(value)}' for name, value in week.items()) + "\n}\n"
    if output is None:
        click.echo(text, nl=False)
        return
    try:
        if output.is_file() and output.stat().st_size and not output.read_bytes().startswith(_OUR_START):
            raise InputError(f"{output} is not a made-up week, so it is left as it is. Name another file.")
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}.") from None
    click.echo(
        f"Made up {messages:,} messages and {len(week['issues']):,} issues. Try: onrecord dry-run {output}"
    )


def _lines(value: object) -> str:
    """A record to a line, for reading and for diffs."""
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"  {json.dumps(each)}" for each in value) + "\n]"
    return json.dumps(value)
