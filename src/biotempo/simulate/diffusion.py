"""Free diffusion: motion with no motor, which must not be taken for runs."""

import math
from dataclasses import replace

import numpy as np

from biotempo.core.errors import InputError
from biotempo.simulate.cargo import still
from biotempo.simulate.noise import VIDEO_FRAME, WHITE, Noise
from biotempo.simulate.recording import SimulatedTracks


def diffusion(
    count: int = 20,
    *,
    coefficient: float = 0.05,
    points: int = 600,
    frame_interval: float = VIDEO_FRAME,
    noise: Noise = WHITE,
    dimensions: int = 1,
    rng: np.random.Generator | int | None = None,
) -> SimulatedTracks:
    """Simulate Brownian cargo. No motor moves it, so its true path is that of `still`.

    Parameters
    ----------
    coefficient
        The diffusion coefficient D, in um^2/s. A step has variance 2 D dt along each axis.
    count, points, frame_interval, noise, dimensions, rng
        As for `still`.

    Examples
    --------
    >>> table = diffusion(1, coefficient=0.1, points=9000, frame_interval=0.05, rng=0).tracks.table
    >>> print(table["x"].diff().std().round(2))
    0.1
    """
    if not 0 <= coefficient < math.inf:
        raise InputError(f"A diffusion coefficient must be zero or more, not {coefficient}.")
    rng = np.random.default_rng(rng)
    at_rest = still(
        count,
        points=points,
        frame_interval=frame_interval,
        noise=noise,
        dimensions=dimensions,
        rng=rng,
    )
    steps = rng.normal(0, math.sqrt(2 * coefficient * frame_interval), (dimensions, count, points))
    walks = steps.cumsum(axis=-1).reshape(dimensions, -1)
    table = at_rest.tracks.table.copy()
    table[at_rest.tracks.axes] += walks.T
    return replace(at_rest, tracks=replace(at_rest.tracks, table=table))
