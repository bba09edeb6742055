"""What was recognised in a track file."""

import numpy as np

from biotempo.data import Tracks

UNIT_NAMES = {"px": "pixels", "frame": "frames", "unknown": "an unknown unit"}


def describe(tracks: Tracks) -> dict[str, str]:
    """Counts, units and sampling, each under a short heading."""
    points = np.diff(tracks.offsets)
    steps = tracks.table.groupby("track", observed=True)["time"].diff()
    time_unit = UNIT_NAMES.get(tracks.time_unit, tracks.time_unit)
    length_unit = UNIT_NAMES.get(tracks.length_unit, tracks.length_unit)
    facts = {
        "Tracks": f"{len(tracks):,}",
        "Points": f"{points.sum():,}; from {points.min():,} to {points.max():,} in a track",
        "Positions": f"{', '.join(tracks.axes)}, in {length_unit}",
        "Times": f"in {time_unit}",
    }
    if (steps > 0).any():
        facts["Times"] += f"; the median step is {steps[steps > 0].median():.4g}"
    for label in ("condition", "replicate"):
        names = tracks.labels[label].unique()
        if len(names) > 1:
            facts[f"{label.capitalize()}s"] = ", ".join(map(str, names))
    return facts
