"""Kymographs of a dynamic microtubule, and of cargoes that cross one another."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data import Kymograph, Tracks
from biotempo.simulate.cells import cell_cargo
from biotempo.simulate.microtubules import dynamic_instability
from biotempo.simulate.noise import Noise

PIXEL_SIZE = 0.16
# The standard deviation of a spot, in pixels.
BLUR = 1.3
# Photons in a pixel of background, and the camera's offset and read noise in the same unit.
BACKGROUND, OFFSET, READ_NOISE = 40, 100, 1.5
# The share of the light that is left by the last frame.
BLEACHED_TO = 0.7
# Pixels left of the seed's end, and right of the longest length.
MARGIN = 15
NO_NOISE = Noise(localisation_sd=0)


@dataclass(frozen=True, eq=False)
class SimulatedKymograph:
    """An image, and the truth behind it.

    Attributes
    ----------
    kymograph
        What was recorded, with pixels of 0.16 um.
    truth
        Where the tip or each cargo was in each frame, in the image's coordinates.
    """

    kymograph: Kymograph
    truth: Tracks


def microtubule_kymograph(
    *, signal_to_noise: float = 3.0, rng: np.random.Generator | int | None = None, **dynamics: Any
) -> SimulatedKymograph:
    """Simulate a speckled microtubule that grows to the right, from an unlabelled seed.

    Parameters
    ----------
    signal_to_noise
        The lattice's brightness over the noise of one pixel of background.
    rng
        A generator or a seed.
    **dynamics
        As for `dynamic_instability`, such as `growth_rate=` or `frame_interval=`.

    Examples
    --------
    >>> microtubule_kymograph(points=100, rng=0).kymograph.image.shape[0]
    100
    """
    rng = np.random.default_rng(rng)
    lengths = dynamic_instability(1, noise=NO_NOISE, rng=rng, **dynamics).tracks
    seed = MARGIN * PIXEL_SIZE
    table = lengths.table.assign(x=lengths.table["x"] + seed, seed_x=seed)
    tip = table["x"].to_numpy()[:, None] / PIXEL_SIZE
    x = np.arange(int(tip.max()) + MARGIN)
    speckles = 1 + gaussian_filter1d(rng.normal(0, 0.3, len(x)), BLUR)
    signal = speckles * (ndtr((tip - x) / BLUR) - ndtr((MARGIN - x) / BLUR))
    kymograph = _photographed(signal, signal_to_noise, table["time"].iloc[1], rng)
    return SimulatedKymograph(kymograph, replace(lengths, table=table, position_kind="position"))


def cargo_kymograph(
    count: int = 15,
    *,
    signal_to_noise: float = 4.0,
    points: int = 300,
    columns: int = 300,
    frame_interval: float = 0.25,
    rng: np.random.Generator | int | None = None,
    **motion: Any,
) -> SimulatedKymograph:
    """Simulate cargoes of unequal brightness that land on an axon, move along it, and leave.

    Parameters
    ----------
    count
        The number of cargoes.
    signal_to_noise
        A typical cargo's peak brightness over the noise of one pixel of background.
    points, columns, frame_interval
        The image's rows and columns, and the time between rows in s.
    rng
        A generator or a seed.
    **motion
        As for `cell_cargo`, such as `speed=` or `diffusive_share=`.

    Examples
    --------
    >>> cargo_kymograph(rng=0).kymograph
    Kymograph(300 frames of 0.25 s, 300 pixels of 0.16 um)
    """
    rng = np.random.default_rng(rng)
    motion = {"run_time": 6.0, "rest_time": 4.0, "motile_share": 0.8, **motion}
    motion |= {"points": points, "frame_interval": frame_interval, "noise": NO_NOISE}
    tracks = cell_cargo(count, dimensions=1, rng=rng, **motion).tracks
    paths = tracks.table["x"].to_numpy().reshape(count, points) / PIXEL_SIZE
    rows, landing = np.arange(points), rng.integers(-points // 2, points * 3 // 4, count).clip(0)
    paths += (rng.uniform(0.1, 0.9, count) * columns - paths[np.arange(count), landing])[:, None]
    age = rows - landing[:, None]
    has_left = ((paths < 0) | (paths > columns - 1)) & (age >= 0)
    lifetimes = points * (0.1 + rng.exponential(0.5, (count, 1)))
    is_seen = (age >= 0) & (age < lifetimes) & (has_left.cumsum(axis=1) == 0)
    signal = np.zeros((points, columns))
    for path, seen, light in zip(paths, is_seen, rng.lognormal(0, 0.25, count), strict=True):
        signal[seen] += light * np.exp(-0.5 * ((np.arange(columns) - path[seen, None]) / BLUR) ** 2)
    table = tracks.table.assign(x=paths.ravel() * PIXEL_SIZE)[is_seen.ravel()]
    truth = replace(tracks, table=table.reset_index(drop=True))
    return SimulatedKymograph(_photographed(signal, signal_to_noise, frame_interval, rng), truth)


def _photographed(
    signal: Floats, signal_to_noise: float, frame_interval: float, rng: np.random.Generator
) -> Kymograph:
    """Under uneven light that flickers and bleaches, with shot noise and read noise."""
    if not 0 <= signal_to_noise < np.inf:
        raise InputError("A simulation needs a finite `signal_to_noise=` of zero or more.")
    rows, columns = signal.shape
    glow = 1 + 0.25 * np.cos(np.linspace(0, np.pi, columns) + rng.uniform(0, 2 * np.pi))
    lamp = np.geomspace(1, BLEACHED_TO, rows) * rng.normal(1, 0.01, rows)
    light = BACKGROUND * glow + signal_to_noise * BACKGROUND**0.5 * signal.clip(0)
    counts = rng.poisson(lamp[:, None] * light) + rng.normal(OFFSET, READ_NOISE, signal.shape)
    return Kymograph(counts.round().astype(np.uint16), PIXEL_SIZE, float(frame_interval))
