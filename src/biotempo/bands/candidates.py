"""The times that could be measured next, and the grid on which the whole course is judged."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biotempo.bands.axis import ROUNDING, Axis, as_numbers
from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError

# Each interval is cut into this many parts, which hold its halves and thirds.
PARTS = 24
# Planning takes memory and time by the square of the candidates in one interval.
MOST_IN_INTERVAL = 2000


def open_candidates(axis: Axis, given: ArrayLike | None) -> tuple[Floats, pd.DataFrame]:
    """The sorted times that could be measured, and those of the given ones that were left out."""
    times = axis.between(PARTS) if given is None else np.unique(as_numbers(given, "candidates"))
    positions = axis.positions(times)
    is_distinct = np.diff(positions, prepend=-1) > ROUNDING
    times, positions = times[is_distinct], positions[is_distinct]
    is_open = _distances(positions, axis.measured) > ROUNDING
    if not is_open.any():
        raise InputError(
            f"No candidate is left: give `candidates=` some {axis.name}s between "
            f"{axis.times[0]:g} and {axis.times[-1]:g} that have not been measured."
        )
    if np.histogram(positions, axis.measured)[0].max() > MOST_IN_INTERVAL:
        raise InputError(
            f"More than {MOST_IN_INTERVAL:,} candidates lie between two measured {axis.name}s. "
            f"Give fewer, or leave out `candidates=` to allow any {axis.name}."
        )
    repeated = times[:0] if given is None else times[~is_open]
    return times[is_open], pd.DataFrame({"time": repeated, "reason": "already measured"})


def fine_grid(axis: Axis, candidates: Floats) -> tuple[Floats, Floats]:
    """Unmeasured times that include the candidates, and the stretch of the axis around each."""
    usual, taken = axis.between(PARTS), axis.positions(np.union1d(axis.times, candidates))
    grid = np.union1d(candidates, usual[_distances(axis.positions(usual), taken) > ROUNDING])
    every = np.union1d(grid, axis.times)
    return grid, np.gradient(axis.positions(every))[np.searchsorted(every, grid)]


def _distances(positions: Floats, others: Floats) -> Floats:
    """From each position to the nearest of some sorted others, which span them all."""
    after = np.clip(np.searchsorted(others, positions), 1, len(others) - 1)
    return np.minimum(positions - others[after - 1], others[after] - positions)
