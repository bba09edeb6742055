"""The `biotempo` command, and its exit status."""

import gc
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from biotempo.cli.analysis import analysis_command
from biotempo.cli.demo import demo
from biotempo.cli.inspect import inspect
from biotempo.cli.parameters import MAIN_GROUP, as_command
from biotempo.cli.terminal import print_error, tolerate_any_character
from biotempo.core.errors import InputError
from biotempo.core.version import __version__
from biotempo.workflow.commands import COMMANDS
from biotempo.workflow.commands.inspect import InspectCommand

BAD_INPUT = 2
INTERRUPTED = 130
# Imports and figures make many objects and little garbage, so Python's 700 is far too eager.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000

app = App(
    name="biotempo",
    help="States from noisy biological time series, with honest uncertainty.",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=False),
    group_parameters=MAIN_GROUP,
    print_error=False,
    exit_on_error=False,
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
app.command(demo)
app.command(as_command(InspectCommand, inspect), name="inspect")
for kind in COMMANDS:
    app.command(analysis_command(kind), name=kind.name)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, by default the process's own, and return its exit status."""
    if arguments is not None:
        return _exit_status(arguments)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    status = _exit_status(sys.argv[1:])
    if status == INTERRUPTED:
        # The output folder is in order by now, and a normal exit would wait for the threads.
        os._exit(status)
    gc.freeze()  # or the exit would search every object for garbage
    return status


def _exit_status(arguments: Sequence[str]) -> int:
    tolerate_any_character()
    try:
        app(arguments)
    except (CycloptsError, InputError) as error:
        print_error(str(error))
        return BAD_INPUT
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        print_error("Interrupted.")
        return INTERRUPTED
    return 0
