"""The command line. Only names and options are imported here, so that `--help` is quick."""

import atexit
import gc
import io
import os
import sys

from greenroom.base.disk import NOT_THE_OWNER
from greenroom.base.errors import UserError
from greenroom.cli.output import guarded_output
from greenroom_agents.errors import Outage


def main() -> None:
    # Searching the libraries' own objects for garbage, while importing and at exit, is a fifth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

    from greenroom.cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in every script, and the terminal's encoding may not have them.
        sys.stdout.reconfigure(errors="replace")
    # Nearly every file that a command makes holds mail or secrets.
    os.umask(NOT_THE_OWNER)
    try:
        with guarded_output():
            app()
    except (UserError, Outage) as error:
        print(error, file=sys.stderr)
        sys.exit(1)
