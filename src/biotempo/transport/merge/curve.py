"""The calibration curve: how well noise alone is fitted, by the mean duration of a segment.

The curve and its spread depend on a track's length. So tracks are sorted into classes of like
length, and each class is compared with still tracks of its own length.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import split_by_size
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.groups import SAME_INTERVAL
from biotempo.piecewise.noise import NoiseModel
from biotempo.simulate import Noise
from biotempo.transport.merge._kernels import FIRST_SPACING
from biotempo.transport.merge.family import Family, families_of

# Lengths within this factor of one another share a curve.
LIKE_LENGTH = math.sqrt(2)
# Gaps add to a track's length, but at most this many frames for each point.
MOST_FRAMES_A_POINT = 2
# The paper's smallest set. Fewer tracks say next to nothing about their spread.
FEWEST_RECORDED = 4
# A curve needs about this many points, in no fewer and no more tracks than these.
CURVE_POINTS = 60_000
CURVE_TRACKS = (16, 200)
# Durations on a curve are about this factor apart.
GRID_RATIO = 1.1
SEED = 0


@dataclass(frozen=True, eq=False)
class Curve:
    """Mean and standard deviation of the fit quality of still tracks, at rising `durations`.

    A `floating` curve gives only the shape: each track moves it to meet its own finest fit.
    """

    durations: Floats
    mean: Floats
    sd: Floats
    tracks: int
    points: float
    floating: bool
    recorded: bool = False

    def at(self, family: Family) -> tuple[Floats, Floats]:
        """The mean and the standard deviation to expect of each fit of a track."""
        wanted, known = np.log(family.durations), np.log(self.durations)
        widening = math.sqrt(max(self.points / family.points, 1))
        return np.interp(wanted, known, self.mean), widening * np.interp(wanted, known, self.sd)


def lengths_of(batch: Batch, interval: float) -> Integers:
    """Each track's length in frames."""
    spans = (batch.times[batch.offsets[1:] - 1] - batch.times[batch.starts]) / interval
    frames = np.clip(np.rint(spans) + 1, batch.sizes, MOST_FRAMES_A_POINT * batch.sizes)
    lengths: Integers = frames.astype(np.int64)
    return lengths


def classes_of(lengths: Integers) -> Integers:
    """A number that tracks of like length share."""
    return (np.log(lengths) / math.log(LIKE_LENGTH)).astype(np.int64)


def curves_for(
    lengths: Integers, noise: NoiseModel, calibration: Batch | None = None
) -> dict[int, Curve]:
    """A curve for each class among these lengths, made for the longest of the class."""
    classes = classes_of(lengths)
    return {
        int(each): _calibrate(int(lengths[classes == each].max()), noise, calibration)
        for each in np.unique(classes)
    }


def _calibrate(length: int, noise: NoiseModel, calibration: Batch | None) -> Curve:
    """The curve for tracks of `length` frames: recorded if possible, or else simulated."""
    wanted = int(np.clip(CURVE_POINTS // length, *CURVE_TRACKS))
    durations = _grid(length)
    pieces = None if calibration is None else _pieces(calibration, length, noise.interval, wanted)
    # An estimate of the noise misses its level by more than the band of a long track allows.
    floating = not noise.calibrated or (calibration is not None and pieces is None)
    simulated = _average(_simulate(noise, length, wanted), noise, durations, floating)
    if pieces is None:
        return simulated
    curve = _average([pieces], noise, durations, floating=False)
    # A few tracks can agree by chance, and their narrow band would then split still tracks.
    return replace(curve, sd=np.maximum(curve.sd, simulated.sd), recorded=True)


def _average(still: Iterable[Batch], noise: NoiseModel, durations: Floats, floating: bool) -> Curve:
    families = [family for batch in still for family in families_of(batch, noise)]
    qualities = np.array(
        [np.interp(-np.log(durations), -np.log(each.durations), each.quality) for each in families]
    )
    mean = qualities.mean(axis=0)
    if floating:
        qualities -= qualities[:, :1]
    points = float(np.mean([each.points for each in families]))
    return Curve(durations, mean, qualities.std(axis=0, ddof=1), len(families), points, floating)


def _grid(length: int) -> Floats:
    """Mean durations of whole numbers of segments, from the finest fit to a single segment."""
    most = max((length - 1) // FIRST_SPACING, 1)
    counts = np.geomspace(1, most, 2 + int(math.log(most, GRID_RATIO)))
    durations: Floats = (length - 1) / np.unique(np.rint(counts))[::-1]
    return durations


def _pieces(calibration: Batch, length: int, interval: float, wanted: int) -> Batch | None:
    """Calibration tracks thinned to the interval and cut to the length, if that leaves enough."""
    within_tracks = np.delete(np.diff(calibration.times), calibration.starts[1:] - 1)
    ratio = interval / float(np.median(within_tracks))
    stride = max(round(ratio), 1)
    if not 1 / SAME_INTERVAL <= ratio / stride <= SAME_INTERVAL:
        return None
    thinned = [
        np.arange(start, start + size, stride)
        for start, size in zip(calibration.starts, calibration.sizes, strict=True)
    ]
    pieces = [
        rows[first : first + length]
        for rows in thinned
        if len(rows) * LIKE_LENGTH >= length
        for first in range(0, max(len(rows) - length, 0) + 1, length)
    ]
    if len(pieces) < FEWEST_RECORDED:
        return None
    pieces = pieces[:: max(len(pieces) // wanted, 1)]
    rows = np.concatenate(pieces)
    offsets = np.cumsum([0, *map(len, pieces)])
    return Batch(calibration.times[rows] * ratio / stride, calibration.positions[rows], offsets)


def _simulate(noise: NoiseModel, length: int, count: int) -> Iterator[Batch]:
    """Still tracks, a few at a time, so that very long ones fit in memory."""
    memory = -1 / math.log(noise.phi) if noise.phi > 0 else 0.0
    source = Noise(math.sqrt(noise.white), math.sqrt(noise.tether), memory)
    rng, axes = np.random.default_rng(SEED), len(noise.units)
    for chunk in split_by_size(np.full(count, length), CURVE_POINTS):
        errors = source.sample((axes, len(chunk), length), frame_interval=1, rng=rng)
        yield Batch(
            np.tile(np.arange(length) * noise.interval, len(chunk)),
            np.ascontiguousarray(errors.reshape(axes, -1).T * noise.units),
            np.arange(len(chunk) + 1) * length,
        )
