"""Edits, matched to the tracks that they are about.

Whatever a batch shares, such as its noise, is learned as if there were no edits. So an edit changes
its own track and no other. One that cannot be applied is refused, and never passed over.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.phrases import clauses
from biotempo.data import Tracks
from biotempo.data.edits import Edit, Edits

BY_HAND = "excluded by hand"
# In frames. Times are rounded in the file, so one this close to a point counts on either side.
ROUNDING = 0.002
# In frames. A briefer segment could have any speed.
BRIEFEST = 0.25
# In place of a choice by hand.
AUTOMATIC = -1


@dataclass(frozen=True, eq=False)
class Corrections:
    """The tracks to leave out, and others' knots and whole edits, by their places in the batch."""

    excluded: tuple[int, ...] = ()
    knots: Mapping[int, Floats] = field(default_factory=dict)
    edits: Mapping[int, Edit] = field(default_factory=dict)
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
        kept = {places[edit.track]: edit for edit in edits.tracks if edit.corrects}
        return cls(
            tuple(places[edit.track] for edit in edits.tracks if edit.exclude),
            {at: np.array(edit.vertices) for at, edit in kept.items() if edit.vertices is not None},
            kept,
            edits.source,
        )

    def left_out(self, count: int) -> Flags:
        """Which of so many tracks are excluded."""
        return np.isin(np.arange(count), self.excluded)

    def corrected(self, count: int) -> Flags:
        """Which of so many tracks are kept with a correction."""
        return np.isin(np.arange(count), list(self.edits))

    def choices(
        self, key: str, names: Sequence[str], spans: pd.DataFrame, track: Integers, noun: str
    ) -> Integers:
        """What the edits' `key` chooses for each span of time, as a place in `names`.

        `spans` has a start and an end, `track` is the place of each, and `noun` says what they are.
        """
        chosen = np.full(len(spans), AUTOMATIC)
        start, end = spans["start"].to_numpy(), spans["end"].to_numpy()
        for place, edit in self.edits.items():
            own = np.flatnonzero(track == place)
            for time, name in getattr(edit, key) or ():
                rows = own[(start[own] <= time) & (time < end[own])]
                if name not in names:
                    raise self.refusal(edit.track, f"{name!r} is none of {', '.join(names)}")
                if len(rows) != 1:
                    raise self.refusal(edit.track, f"{time:.10g} does not lie within one {noun}")
                if chosen[rows[0]] not in (AUTOMATIC, names.index(name)):
                    raise self.refusal(edit.track, f"the {noun} at {time:.10g} has two {key}")
                chosen[rows] = names.index(name)
        return chosen

    def refuse_any(self, key: str, cause: str) -> None:
        """Refuse edits with a key that this analysis cannot apply."""
        for edit in self.edits.values():
            if getattr(edit, key) is not None:
                raise self.refusal(edit.track, f"it sets {key}, but {cause}")

    def refusal(self, track: object, cause: str) -> InputError:
        """The error for an edit that cannot be applied."""
        return InputError(
            f"The edit of track {str(track)!r} in {self.source} cannot be used: {cause}. "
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
