"""`biotempo inspect`."""

from typing import Any

from biotempo.cli.terminal import print_error, print_heading, print_rows
from biotempo.core.errors import InputError
from biotempo.workflow.commands.inspect import InspectCommand


def inspect(**given: Any) -> None:
    """Print what is recognised in each file or folder."""
    if "files" not in given:
        raise InputError("Name the files to read, as in: biotempo inspect tracks.csv")
    command = InspectCommand.of(given)
    from biotempo.workflow.inspection import describe_draft, inspect_files

    unreadable = total = 0
    for name, outcome in inspect_files(command):
        total += 1
        print_heading(name)
        if isinstance(outcome, InputError):
            print_error(str(outcome))
            print_rows(describe_draft(outcome))
            unreadable += 1
        else:
            print_rows(outcome)
    if unreadable:
        raise InputError(f"{unreadable:,} of {total:,} files or folders could not be read.")
    if not total:
        raise InputError("No file was found there. Check the folder.")
