"""`biotempo inspect`."""

from pathlib import Path

from biotempo.cli.options import NO_READ_OPTIONS, ReadOptions
from biotempo.cli.terminal import print_error, print_heading, print_rows
from biotempo.core.errors import InputError
from biotempo.workflow.settings import ReadSettings

MOST_EXCLUDED_SHOWN = 10


def inspect(*files: Path, reading: ReadOptions = NO_READ_OPTIONS) -> None:
    """Show what is recognised in each file: columns, units, counts and problems.

    Parameters
    ----------
    files
        Tables of tracks, with a row for each point.
    """
    if not files:
        raise InputError("Name the files to read, as in: biotempo inspect tracks.csv")
    settings = ReadSettings(files=files, **reading.as_settings())
    unreadable = 0
    for file in files:
        print_heading(str(file))
        try:
            print_rows(_rows(file, settings))
        except InputError as error:
            if len(files) == 1:
                raise
            print_error(str(error))
            unreadable += 1
    if unreadable:
        raise InputError(f"{unreadable} of {len(files)} files could not be read.")


def _rows(file: Path, settings: ReadSettings) -> list[tuple[str, str]]:
    from biotempo.workflow.inspection import describe
    from biotempo.workflow.reading import read

    tracks = read([file], settings)
    excluded = [f"{row.track}: {row.reason}" for row in tracks.excluded.itertuples()]
    if unshown := excluded[MOST_EXCLUDED_SHOWN:]:
        excluded[MOST_EXCLUDED_SHOWN:] = [f"and {len(unshown):,} more"]
    return [
        *describe(tracks).items(),
        *(("Left out", line) for line in excluded),
        *(("Note", note) for note in tracks.notes),
    ]
