"""Edits, matched to the tracks that they are about."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.phrases import clauses
from biotempo.data import Tracks
from biotempo.data.edits import Edits

BY_HAND = "excluded by hand"
# In frames. Times are rounded in the file, so one this close to a point counts on either side.
ROUNDING = 0.002
# In frames. A briefer segment could have any speed.
BRIEFEST = 0.25


@dataclass(frozen=True, eq=False)
class Corrections:
    """The tracks to leave out, and the times of others' knots, by their places in the batch."""

    excluded: tuple[int, ...] = ()
    knots: Mapping[int, Floats] = field(default_factory=dict)
    source: str = ""

    @classmethod
    def of(cls, edits: Edits, tracks: Tracks) -> Self:
        """Find each edit's track. Refuses, by name, all that are missing or have changed."""
        if not edits.tracks:
            return cls()
        places = {str(name): place for place, name in enumerate(tracks.labels["track"])}
        now = dict(zip(places, checksums(tracks), strict=True))
        problems = [
            f"track {edit.track!r} {'has other points' if edit.track in now else 'is not there'}"
            for edit in edits.tracks
            if edit.track not in now or edit.checksum not in (None, now[edit.track])
        ]
        if problems:
            raise InputError(
                f"The data no longer match {edits.source}: {clauses(problems)}. Use the files, "
                "units and drift correction of the run that was edited, or delete those edits."
            )
        return cls(
            tuple(places[edit.track] for edit in edits.tracks if edit.exclude),
            {
                places[edit.track]: np.array(edit.vertices)
                for edit in edits.tracks
                if edit.vertices is not None and not edit.exclude
            },
            edits.source,
        )

    def left_out(self, count: int) -> Flags:
        """Which of so many tracks are excluded."""
        return np.isin(np.arange(count), self.excluded)

    def refusal(self, track: object, cause: str) -> InputError:
        """The error for vertices that cannot be used."""
        return InputError(
            f"The vertices of track {str(track)!r} in {self.source} cannot be used: {cause}. "
            "Change or delete that edit."
        )

    def require_room(self, track: object, times: Floats, knots: Floats) -> None:
        """Refuse knots that no path through points at these times can have."""
        try:
            intervals_of(times, knots)
        except ValueError as error:
            raise self.refusal(track, str(error)) from error


UNCORRECTED = Corrections()


def checksums(tracks: Tracks) -> list[str]:
    """For each track, a checksum of its times and positions.

    They count to single precision, so that a last digit which differs between computers does not.
    """
    values = np.column_stack([tracks.table[name] for name in ("time", *tracks.axes)]).astype("<f4")
    parts = np.split(np.ascontiguousarray(values), tracks.offsets[1:-1])
    return [f"{zlib.crc32(part.tobytes()):08x}" for part in parts]


def intervals_of(times: Floats, knots: Floats) -> Integers:
    """The point after which each knot falls. Each interval but the first and last may hold one.

    Examples
    --------
    >>> intervals_of(np.arange(6.0), np.array([2.0, 2.5])).tolist()
    [1, 2]
    """
    frame = np.median(np.diff(times))
    rounding = ROUNDING * frame
    rows, row, previous = [], 0, -np.inf
    for knot in knots:
        if not times[1] - rounding <= knot <= times[-2] + rounding:
            raise ValueError(
                f"{knot:.10g} is not between its second point and its last but one, "
                f"{times[1]:.10g} and {times[-2]:.10g}"
            )
        row = max(row + 1, int(np.searchsorted(times, knot - rounding)) - 1)
        is_crowded = row > len(times) - 3 or times[row] > knot + rounding
        if is_crowded or knot - previous < BRIEFEST * frame:
            raise ValueError(
                f"{previous:.10g} and {knot:.10g} need a point, and a quarter of a frame, "
                "between them"
            )
        rows.append(row)
        previous = knot
    return np.array(rows, dtype=np.int64)
