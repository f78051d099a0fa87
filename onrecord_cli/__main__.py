"""The entry point of the `onrecord` script and of `python -m onrecord_cli`."""

import os
import signal
import sys

from onrecord_cli.main import main


def launch(arguments: list[str] | None = None, settings: object = None) -> None:
    # A job that is cancelled still clears its status and removes its temporary files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    # Pydantic would otherwise read every installed package's metadata, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    main(arguments, prog_name="onrecord", obj=settings)


if __name__ == "__main__":
    launch()
