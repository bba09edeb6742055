"""`biotempo inspect`."""

from pathlib import Path
from typing import Literal

from biotempo.cli.options import NO_READ_OPTIONS, ReadOptions
from biotempo.cli.terminal import print_error, print_heading, print_rows
from biotempo.core.errors import InputError


def inspect(
    *files: Path,
    kind: Literal["auto", "tracks", "course"] = "auto",
    samples: Path | None = None,
    transform: str | None = None,
    worksheet: str | None = None,
    reading: ReadOptions = NO_READ_OPTIONS,
) -> None:
    """Show what is recognised and assumed in each file or folder, and how to change it.

    Parameters
    ----------
    files
        Files or folders of tracks, or time courses.
    kind
        What the files hold, if it was not recognised.
    samples
        For a time course, its sample sheet.
    transform
        For a time course: auto (the default), counts, log2 or none.
    worksheet
        For a time course, the sheet with the values, in a workbook that has several.
    """
    if not files:
        raise InputError("Name the files to read, as in: biotempo inspect tracks.csv")
    from biotempo.workflow.inspection import InspectSettings, inspect_files

    settings = InspectSettings(
        files=files,
        kind=kind,
        samples=samples,
        transform=transform,
        worksheet=worksheet,
        **reading.as_settings(),
    )
    unreadable = total = 0
    for name, outcome in inspect_files(settings):
        total += 1
        print_heading(name)
        if isinstance(outcome, InputError):
            print_error(str(outcome))
            unreadable += 1
        else:
            print_rows(outcome)
    if unreadable:
        raise InputError(f"{unreadable:,} of {total:,} files or folders could not be read.")
    if not total:
        raise InputError("No file was found there. Check the folder.")
