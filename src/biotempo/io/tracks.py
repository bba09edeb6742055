"""The entry point for reading tracks."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from biotempo.data.tracks import Tracks
from biotempo.io.calibration import Calibration, calibrate, refuse_needless_pixel_size
from biotempo.io.combine import combine
from biotempo.io.delimited import DelimitedTable
from biotempo.io.files import PathLike, name_files
from biotempo.io.long_table import read_long_table
from biotempo.io.other_formats import refuse_other_table, refuse_other_text
from biotempo.io.recording import Recording
from biotempo.io.roles import ColumnChoices, check_choices, count_known_headers
from biotempo.io.table import FrameTable, Table
from biotempo.io.text import read_text


def read_tracks(
    source: PathLike | Iterable[PathLike] | pd.DataFrame,
    *,
    pixel_size: str | float | None = None,
    frame_interval: str | float | None = None,
    length_unit: str | None = None,
    time_unit: str | None = None,
    columns: ColumnChoices | None = None,
    encoding: str | None = None,
) -> Tracks:
    """Read tracks from long tables: one row a point, with its track, time and position.

    Units come from the headers, such as ``Length (µm)`` or ``time_min``, or from the options.
    They are never guessed.

    Parameters
    ----------
    source
        A CSV or TSV file, gzipped or not; several such files; or a pandas data frame, which is
        left as it is. With several files, each track's name starts with its file's.
    pixel_size
        Size of a pixel, for positions in pixels: text such as ``"0.1um"``, or a number of um.
    frame_interval
        Time between frames, for times in frames: text such as ``"50ms"``, or a number of s.
    length_unit, time_unit
        Units of columns whose headers state none, such as ``"nm"``, ``"px"``, ``"min"`` or
        ``"frame"``.
    columns
        The header for any of the roles track, time, frame, x, y, z, condition and replicate.
        None leaves a role unfilled. In a file with no header, columns are ``"1"``, ``"2"``, ...
    encoding
        The files' text encoding, if it is not UTF-8, UTF-16 or cp1252.

    Returns
    -------
    Tracks
        In um and s where the units are known. Its `notes` say what was recognised, assumed
        and dropped.

    Raises
    ------
    InputError
        If the source is unreadable or ambiguous, or conflicts with an option.

    Examples
    --------
    >>> import pandas as pd
    >>> spots = pd.DataFrame({"Track": ["a", "a"], "Frame": [0, 1], "x (nm)": [500, 750]})
    >>> tracks = read_tracks(spots, frame_interval="50ms")
    >>> tracks.table
      track  time     x condition replicate
    0     a  0.00  0.50       all         1
    1     a  0.05  0.75       all         1
    >>> tracks.length_unit, tracks.time_unit
    ('um', 's')
    """
    given = Calibration.from_options(pixel_size, frame_interval, length_unit, time_unit)
    choices = check_choices(columns)
    if isinstance(source, pd.DataFrame):
        files = {}
        recordings = [_read_table(FrameTable(source), choices, given)]
    else:
        files = name_files(source)
        recordings = [
            _read_table(_open_table(path, name, choices, encoding), choices, given)
            for name, path in files.items()
        ]
    refuse_needless_pixel_size(recordings, given)
    tracks = combine({recording.name: calibrate(recording, given) for recording in recordings})
    return replace(tracks, sources=tuple(map(str, files.values())))


def _open_table(path: Path, name: str, choices: ColumnChoices, encoding: str | None) -> Table:
    text = read_text(path, name, encoding)
    refuse_other_text(text, name)
    return DelimitedTable(text, name, lambda cells: count_known_headers(cells, choices))


def _read_table(table: Table, choices: ColumnChoices, given: Calibration) -> Recording:
    refuse_other_table(table, choices)
    return read_long_table(table, choices, prefer_frames=given.expects_frames)
