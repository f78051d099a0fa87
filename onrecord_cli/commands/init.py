import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, get_args

import click

from onrecord.settings.bridge import Delivery
from onrecord.settings.loading import SETTINGS_FILE
from onrecord_cli.features import FEATURES
from onrecord_cli.folder import Folder
from onrecord_cli.init import old_copy
from onrecord_cli.init.choices import Choices
from onrecord_cli.init.display import show_change, show_changes, show_left_out
from onrecord_cli.init.flags import Flags
from onrecord_cli.init.gh import run_lines, would_run
from onrecord_cli.init.github_app import make_app
from onrecord_cli.init.installation import InstallPlan, read_state
from onrecord_cli.init.next_steps import next_steps
from onrecord_cli.init.questions import ask
from onrecord_cli.init.settings_file import SettingsFile
from onrecord_cli.init.slack_names import SlackNames
from onrecord_cli.init.vendoring import VENDOR_FOLDER, left_out

_FEATURES = "\b\nFeatures:\n" + "\n".join(f"  {name:<17} {each.summary}" for name, each in FEATURES.items())


def _list_option(
    *names: str, metavar: str, help: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """It may be repeated, or hold commas."""
    return click.option(
        *names, metavar=metavar, help=help, multiple=True, callback=lambda _, __, values: ",".join(values)
    )


@click.command("init", epilog=_FEATURES)
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@_list_option("--features", metavar="NAMES", help="The whole list.  [default: reactions,postback]")
@_list_option("--with", "added", metavar="NAMES", help="Add these features.")
@_list_option("--without", "removed", metavar="NAMES", help="Take these away.")
@_list_option("--reactions", metavar="NAMES", help="Such as intake,decision.  [default: all]")
@click.option("--postback/--no-postback", default=None, help="Whether it writes to Slack.")
@_list_option("--channel", metavar="IDS|#NAMES", help="All the channels that it serves.")
@_list_option("--user", metavar="IDS|@NAMES", help="All who may use it. '*' is every full member.")
@_list_option("--group", metavar="IDS|@NAMES", help="User groups who may use it.")
@_list_option("--coder", metavar="IDS|@NAMES", help="Who may have it change code.")
@click.option("--bridge", metavar="socket|URL|none", help="How Slack reaches it.  [default: socket]")
@click.option("--delivery", type=click.Choice(get_args(Delivery)), help="How the bridge starts a job.")
@click.option("--model", metavar="NAME", help="Such as copilot, or anthropic:claude-sonnet-5-5.")
@click.option("--github-app", is_flag=True, help="Create a GitHub App, to serve several repositories.")
@click.option("--source", metavar="OWNER/REPO@REF", help="Use the actions from there, and copy none.")
@click.option("--vendor", is_flag=True, help="Copy the actions into the repository.  [default]")
@click.option("--overwrite", metavar="PATH", multiple=True, help="Give up your edits of this file or folder.")
@click.option("--keep", metavar="PATH", multiple=True, help="Keep your edits, and pass over this upgrade.")
@click.option("--steps", is_flag=True, help="Print all the set-up steps again.")
@click.option("--dry-run", is_flag=True, help="Show the whole difference, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and take the defaults.")
def command(
    folder: Path,
    overwrite: tuple[str, ...],
    keep: tuple[str, ...],
    github_app: bool,
    steps: bool,
    dry_run: bool,
    yes: bool,
    **given: Any,
) -> None:
    """Install onrecord in the repository at FOLDER, or upgrade it.

    At a terminal, the first run asks for what the flags leave out. A later run remembers the choices, lists
    what it changes and keeps your edits. Names are looked up with SLACK_BOT_TOKEN.

    \b
    Examples:
      onrecord init
      onrecord init --yes --channel C0123ABCD --user '*'
      onrecord init --github-app --channel '#support' --user '@support-team'
      onrecord init --with mentions --model anthropic:claude-sonnet-5-5
    """
    repository, may_ask = Folder.around(folder), not yes and sys.stdin.isatty()
    earlier, names = read_state(repository), SlackNames(cache(repository.settings))
    flags = names.resolved(Flags(**given))
    if may_ask and earlier is None:
        flags = ask(flags, names)
    flags.files_every_message = SettingsFile(repository.read(SETTINGS_FILE.as_posix())).files_every_message
    choices = flags.choices(earlier.choices if earlier else Choices())
    installation = InstallPlan.plan(repository, choices, flags.access(), earlier)
    for path in (*overwrite, *keep):
        installation.settle(path, overwrite=path in overwrite)
    _settle_old_copy(installation, may_ask=may_ask and not dry_run)
    if may_ask and not dry_run:
        _ask_about_conflicts(installation)
    if github_app and not dry_run:
        _provide_app(installation)
    show_changes(installation.changes, in_full=dry_run)
    if choices.uses_actions and not choices.source:
        show_left_out(left_out())
    if dry_run:
        click.echo("Nothing was written.")
    else:
        installation.carry_out()
        text, gh_lines = next_steps(installation, flags, everything=steps, for_app=github_app)
        click.echo(text)
        if may_ask and would_run(gh_lines, repository):
            run_lines(gh_lines, repository, repository.settings())
    if conflicts := installation.conflicts:
        path = conflicts[0].path
        advice = f"Before you push, settle each conflict: run again with --overwrite {path} or --keep {path}."
        click.echo(f"\n{advice}", err=True)
        raise SystemExit(1)


def _provide_app(installation: InstallPlan) -> None:
    settings = installation.folder.settings()
    if settings.github_app_id:
        click.echo(f"The App is {settings.github_app_id}. For a new one, unset github_app_id and its key.")
    else:
        installation.name_app(make_app(settings, installation.choices).id)


def _settle_old_copy(installation: InstallPlan, *, may_ask: bool) -> None:
    if not (edits := installation.edits_of_old_copy):
        return
    click.echo("".join(f"edited    {each.path}\n" for each in edits) + f"\n{old_copy.EDITED}")
    if not (may_ask and click.confirm("Remove the copy, with those edits?")):
        click.echo(f"Nothing was written. To go on, run again with --overwrite {VENDOR_FOLDER}.", err=True)
        raise SystemExit(1)
    installation.settle(VENDOR_FOLDER, overwrite=True)


def _ask_about_conflicts(installation: InstallPlan) -> None:
    for conflict in installation.conflicts:
        show_change(conflict)
        answer = click.prompt("Your edit", "later", type=click.Choice(["keep", "overwrite", "later"]))
        if answer != "later":
            installation.settle(conflict.path, overwrite=answer == "overwrite")
