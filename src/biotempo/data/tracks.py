"""A batch of tracks: positions over time, with their units and origin."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.notebook import Summarised
from biotempo.core.units import LengthUnit, TimeUnit
from biotempo.data.kymograph import Preview
from biotempo.data.sampling import frame_intervals, look_traced

AXES = ("x", "y", "z")
LABELS = ("track", "condition", "replicate")
SEEDS = ("seed_x", "seed_y")

# From the most to the least certain. A batch is of its least certain kind.
PositionKind = Literal["length", "position", "position beside length"]


def nothing_excluded() -> pd.DataFrame:
    """An empty table of tracks that were left out."""
    return pd.DataFrame({"track": [], "reason": []}, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class Tracks(Summarised):
    """Positions over time in 1, 2 or 3 dimensions. Make one with `read_tracks`.

    Attributes
    ----------
    table
        One row a point: track, time, x[, y, z], condition, replicate. Rows are sorted by track
        and time, and numbers are finite floats. The three labels are categorical; the condition
        is "all" and the replicate "1" where the source has none. A few tracks may repeat a time.

        These columns follow if the source has them:

        - polyline, categorical: the line that a traced vertex was clicked on. Each polyline's
          rows then stay together, even where two overlap in time, and vertices at one time
          keep the order of the clicks.
        - seed_x[, seed_y]: where the microtubule grows from, in the unit of the positions.
        - polarity: +1 or -1, for the side on which the plus end lies; see `parse_tracks`.

        A seed or polarity is NaN for a track that has none.
    length_unit, time_unit
        Units of the table. Calibrated data is always in um and s.
    excluded
        Tracks of the source that have no usable point: track, reason.
    sources
        The files that were read; empty for a data frame.
    notes
        What was assumed or skipped while reading, in plain sentences.
    position_kind
        "length" if the source calls x a length, which rises with growth; else "position", or
        "position beside length" if x and y were read from a table that has a length too.
    design
        One row for each file or sheet that was read: file, condition, replicate, pixel_size,
        frame_interval. Cells are text, and empty where nothing was given or the file has several.
    skipped
        Files, folders and sheets that were passed over because they hold no tracks.
    origins
        What the source says of each track, in the table's order: any of the columns file, name,
        movie and traced. Read them from `per_track`. Tracks from kymographs also have
        signal_to_noise, precision (the typical standard error of a point, in um) and
        doubtful_share (of the points).
    previews
        For each file, a small copy of the kymograph that its tracks were traced on.
    """

    table: pd.DataFrame
    length_unit: LengthUnit = "unknown"
    time_unit: TimeUnit = "unknown"
    excluded: pd.DataFrame = field(default_factory=nothing_excluded)
    sources: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    position_kind: PositionKind = "position"
    design: pd.DataFrame = field(default_factory=pd.DataFrame)
    skipped: tuple[str, ...] = ()
    origins: pd.DataFrame = field(default_factory=pd.DataFrame)
    previews: Mapping[str, Preview] = field(default_factory=dict)

    @property
    def axes(self) -> list[str]:
        """Names of the position columns."""
        return [axis for axis in AXES if axis in self.table]

    @property
    def has_physical_units(self) -> bool:
        """Whether the table is in um and s."""
        return (self.length_unit, self.time_unit) == ("um", "s")

    @property
    def unit_names(self) -> dict[str, str]:
        """How a reader knows its unit of length, of time, and of time after "per"."""
        length = {"um": "µm", "unknown": "length units"}.get(self.length_unit, self.length_unit)
        per = "time unit" if self.time_unit == "unknown" else self.time_unit
        return {"length": length, "time": per if per == "s" else f"{per}s", "per": per}

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """Row at which each track starts, and then the number of rows."""
        codes = self.table["track"].cat.codes.to_numpy()
        return np.flatnonzero(np.diff(codes, prepend=-1, append=-1))

    @cached_property
    def labels(self) -> pd.DataFrame:
        """One row a track, in the table's order: track, condition, replicate, as plain columns."""
        first_rows = self.table.iloc[self.offsets[:-1]]
        return pd.DataFrame({name: first_rows[name].to_numpy() for name in LABELS})

    @cached_property
    def per_track(self) -> pd.DataFrame:
        """One row a track: its labels, file, name (in that file), movie, frame_interval, traced.

        Tracks of one movie share a clock and a stage. The file and the movie are empty where the
        source has none. A traced track's points are clicked vertices, which have no frame interval.
        """
        table = self.labels.assign(file="", name=self.labels["track"], movie="")
        table[self.origins.columns] = self.origins
        if "traced" not in table:
            files = table.groupby(["file", "condition"], sort=False).ngroup()
            table["traced"] = look_traced(self.table, self.offsets, np.asarray(files, np.int64))
        intervals = frame_intervals(self.table, self.offsets)
        return table.assign(frame_interval=np.where(table["traced"], np.nan, intervals))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return (
            f"Tracks({len(self):,} tracks, {len(self.table):,} points, {len(self.axes)}-D, "
            f"length unit {self.length_unit}, time unit {self.time_unit})"
        )
