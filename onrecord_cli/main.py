"""The command's entry point. A subcommand's module is imported only when it is called."""

import atexit
import gc
import traceback
from typing import Any

import click

from onrecord import __version__
from onrecord.core.modules import load_module

# Each has a module of the same name in `commands`, with a `command` in it.
COMMANDS = {
    "demo": "Show what onrecord would write for a made-up team.",
    "init": "Install onrecord in a repository, or upgrade it.",
    "doctor": "Check the install, and give the fix for each fault.",
    "dry-run": "Plan the triggers in saved files, and write nothing.",
    "simulate": "Make up a week of Slack and GitHub, for dry runs.",
    "serve": "Run the bridge from Slack to GitHub Actions.",
    "inbox": "List, retry or drop the bridge's triggers.",
    "trace": "Say what happened to a Slack message.",
    "dms": "List the private messages that the app has sent.",
    "ask": "Ask the agent about this checkout, in a terminal.",
    "run": "Do the job that the GitHub Actions event asks for.",
    "gather": "Read and seal what a model needs: the first of three jobs.",
    "propose": "Run the model, with no power to write: the second of three jobs.",
    "publish": "Pass an agent's proposed outputs through the gate.",
    "mcp": "Offer the gate to an agent on this machine.",
    "fetch": "Capture allowlisted channels as a redacted fixture.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = load_module("onrecord_cli.commands", cmd_name).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # Imports and saved files make a great many objects and little garbage. At exit, none matters.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        from onrecord.core.concealment import HIDDEN, concealment
        from onrecord.core.errors import OnrecordError

        try:
            return super().invoke(ctx)
        except OnrecordError as error:
            is_hidden = concealment.applies_to(str(error)) or (concealment and "#" in str(error))
            click.echo(f"Error: {HIDDEN if is_hidden else error}", err=True)
            ctx.exit(error.exit_status)
        except Exception as error:
            if not concealment or type(error).__module__.startswith("click."):
                raise
            frames = "".join(traceback.format_tb(error.__traceback__))
            click.echo(f"{frames}{type(error).__name__}. {HIDDEN}", err=True)
            ctx.exit(1)
        finally:
            concealment.others = ()


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="onrecord")
def main() -> None:
    """React to a Slack message, and GitHub Actions puts it on the record.

    \b
    Example:
      onrecord demo
    """
