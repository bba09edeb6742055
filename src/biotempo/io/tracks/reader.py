"""The entry point for reading tracks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from biotempo.core.options import takes
from biotempo.data.tracks import Tracks
from biotempo.io.frames import as_pandas, text_frame
from biotempo.io.options import TrackFileOptions
from biotempo.io.sources import PathLike
from biotempo.io.table import FrameTable
from biotempo.io.tracks.batch import FileBatch, read_batch
from biotempo.io.tracks.calibration import Calibration, calibrate, refuse_needless_pixel_size
from biotempo.io.tracks.combine import combine
from biotempo.io.tracks.design import ReadSheet, assign_groups
from biotempo.io.tracks.design_sheet import SCALES, DesignSheet, read_design_sheet
from biotempo.io.tracks.folders import GROUPS
from biotempo.io.tracks.formats.registry import check_format, read_table
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.roles import check_choices

if TYPE_CHECKING:
    from narwhals.typing import IntoFrame


@takes(TrackFileOptions)
def read_tracks(
    source: "PathLike | Iterable[PathLike] | pd.DataFrame | IntoFrame", **options: Any
) -> Tracks:
    """Read tracks from a tracker's export, a long or wide table, or a folder of them.

    The format is recognised from the content. Units come from the file, as in ``Length (µm)`` or
    ``time_min``, or from the options. They are never guessed.

    Parameters
    ----------
    source
        A file, a folder, several of either, or a pandas or polars data frame, which is left as it
        is. With several files, each track's name starts with its file's. Folders laid out as
        ``condition/replicate/file`` or ``condition/file`` give those labels.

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
    settings = TrackFileOptions(**options)
    given, encoding = Calibration.from_options(settings), settings.encoding
    request = Request(
        check_choices(settings.columns),
        given,
        check_format(settings.format),
        settings.time_runs == "across",
    )
    sheet = None if settings.design is None else read_design_sheet(settings.design, encoding)
    if (frame := as_pandas(source)) is None:
        batch = read_batch(cast("PathLike | Iterable[PathLike]", source), request, sheet, encoding)
    else:
        batch = FileBatch(
            [ReadSheet(read_table(FrameTable(frame), request), None, None, given)], {}
        )
    return assemble(batch, sheet)


def assemble(
    batch: FileBatch, sheet: DesignSheet | None, *, are_calibrated: bool = False
) -> Tracks:
    """A batch's recordings as one table, with their conditions and replicates."""
    recordings, design_notes = assign_groups(batch.entries, sheet, has_folders=batch.has_folders)
    scaled = recordings if are_calibrated else _calibrate_each(recordings, batch.entries)
    design = _design_as_read(recordings, batch.entries)
    tracks = combine(scaled, design, are_files=bool(batch.paths))
    return replace(
        tracks,
        sources=batch.paths,
        notes=(*tracks.notes, *design_notes, *batch.describe_skipped()),
        skipped=tuple(batch.skipped),
    )


def _calibrate_each(
    recordings: Sequence[Recording], entries: Sequence[ReadSheet]
) -> list[Recording]:
    pairs = list(zip(recordings, entries, strict=True))
    # The option may be meant for some files only, but a row of the sheet is meant for its file.
    by_origin: dict[str | None, list[tuple[Recording, ReadSheet]]] = {}
    for recording, entry in pairs:
        row = entry.match.row if entry.match else None
        by_origin.setdefault(row.key if row and row.pixel_size else None, []).append(
            (recording, entry)
        )
    for scaled in by_origin.values():
        refuse_needless_pixel_size([recording for recording, _ in scaled], scaled[0][1].calibration)
    return [calibrate(recording, entry.calibration) for recording, entry in pairs]


def _design_as_read(recordings: Sequence[Recording], entries: Sequence[ReadSheet]) -> pd.DataFrame:
    rows = []
    for recording, entry in zip(recordings, entries, strict=True):
        groups = [
            recording.labels[group].used() if group in recording.labels else [] for group in GROUPS
        ]
        row = entry.match.row if entry.match else None
        rows.append(
            [
                recording.name,
                *(names[0] if len(names) == 1 else "" for names in groups),
                f"{row.pixel_size:.12g}um" if row and row.pixel_size else "",
                f"{row.frame_interval:.12g}s" if row and row.frame_interval else "",
            ]
        )
    return text_frame(rows, ["file", *GROUPS, *SCALES])
