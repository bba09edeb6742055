"""Mean squared displacement (MSD), and its exponent.

With localisation error, MSD(t) = K t^a + c. Differences of the MSD are free of c, so for a frame
interval d and a longest lag T,

    2^a = (MSD(T) - MSD(2 d)) / (MSD(T / 2) - MSD(d)).

That is a ratio of sums over tracks, like every other measure.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers, starts_of
from biotempo.core.errors import InputError
from biotempo.states.spells import changes
from biotempo.stats.grouped import quotient
from biotempo.transport.result import ParsedTracks
from biotempo.transport.visibility import main_groups

# At longer lags than this share of a track, it has too few independent displacements.
LONGEST_SHARE = 0.25
FEWEST_FRAMES = 4
LAGS_A_DOUBLING = 2
# A track whose MSD rises by less than this factor shows mostly error, and so no exponent.
CLEAR_RISE = 1.5


@dataclass(frozen=True, eq=False)
class Displacements:
    """The MSD of each track (rows) at each lag (columns), and the time that it is averaged over.

    Lags are the same for all conditions. There are none if no track was filmed.
    """

    lags: Floats
    squares: Floats
    weights: Floats

    @classmethod
    def of(cls, parsed: ParsedTracks, max_lag: float | None) -> Self:
        """For the parsed tracks, in order. Clicked lines have no displacements but their legs'."""
        film = _Film.of(parsed)
        lags = _lags(parsed, max_lag)
        squares, weights = np.zeros((2, len(film.intervals), len(lags)))
        for place, lag in enumerate(lags):
            squares[:, place], weights[:, place] = film.at_lag(lag)
        return cls(lags, squares, weights)

    def exponent_terms(self) -> dict[str, Floats]:
        """Each track's terms of 2^a, and of the MSD at the longest lag."""
        if not len(self.lags):
            names = "late_rise", "early_rise", "rises", "squares", "lag_weight"
            return dict.fromkeys(names, np.zeros(len(self.squares)))
        half = np.abs(self.lags - self.lags[-1] / 2).argmin()
        # One weight for all four lags, or each would describe a different mix of tracks.
        weight = self.weights[:, -1] * self.weights[:, [0, 1, half]].all(axis=1)
        squares = self.squares * weight[:, None]
        return {
            "late_rise": squares[:, -1] - squares[:, 1],
            "early_rise": squares[:, half] - squares[:, 0],
            "rises": (squares[:, half] > CLEAR_RISE * squares[:, 0]).astype(np.float64),
            "squares": squares[:, -1],
            "lag_weight": weight,
        }


def _lags(parsed: ParsedTracks, max_lag: float | None) -> Floats:
    """Whole frames of the slowest film, up to a lag that every condition's usual track shows."""
    if parsed.noise.empty:
        return np.empty(0)
    frame = main_groups(parsed.noise)["frame_interval"].max()
    if max_lag is None:
        pieces = parsed.segments.groupby(["condition", "track", "piece"])["duration"].sum()
        usual = pieces.groupby("condition").median().min()
        max_lag = max(LONGEST_SHARE * usual, FEWEST_FRAMES * frame)
    half = round(max_lag / frame / 2)
    if 2 * half < FEWEST_FRAMES:
        raise InputError(
            f"`max_lag=` must be at least {FEWEST_FRAMES} frames, of {frame:.3g} each."
        )
    shorter = np.geomspace(1, half, round(LAGS_A_DOUBLING * np.log2(half)) + 1)
    return np.asarray(frame * np.unique(np.rint([*shorter, 2, 1.5 * half, 2 * half])))


@dataclass(frozen=True, eq=False)
class _Film:
    """Positions (axes x frames) of all pieces end to end, with NaN at missing frames."""

    positions: Floats
    starts: Integers  # of each track
    remaining: Integers  # frames until the piece ends
    intervals: Floats  # of each track

    @classmethod
    def of(cls, parsed: ParsedTracks) -> Self:
        segments, points = parsed.segments, parsed.points
        sizes = segments["points"].to_numpy()
        track = np.repeat(np.cumsum(changes(segments["track"])) - 1, sizes)
        firsts = (np.cumsum(sizes) - sizes)[changes(segments["track"], segments["piece"])]
        facts = parsed.tracks.per_track.set_index("track")
        intervals = facts["frame_interval"].reindex(segments["track"].unique()).to_numpy()

        steps = np.diff(points["time"].to_numpy(), prepend=0) / intervals[track]
        steps[firsts] = 1
        frame = np.cumsum(np.fmax(np.rint(steps), 1)).astype(np.int64) - 1
        positions = np.full((len(parsed.tracks.axes), frame[-1] + 1), np.nan)
        positions[:, frame] = [points[axis].to_numpy() for axis in parsed.tracks.axes]
        spans = np.diff(frame[firsts], append=frame[-1] + 1)
        remaining = np.repeat(np.cumsum(spans) - 1, spans) - np.arange(frame[-1] + 1)
        return cls(positions, frame[starts_of(track)], remaining, intervals)

    def at_lag(self, lag: float) -> tuple[Floats, Floats]:
        """Each track's MSD and its weight. A lag between a track's frames is interpolated."""
        frames = np.nan_to_num(np.round(lag / self.intervals, 1))
        below = np.floor(frames).astype(np.int64)
        squares, pairs = self._at_frames(below)
        if (beyond := frames - below).any():
            above, pairs = self._at_frames(np.ceil(frames).astype(np.int64))
            squares += beyond * (above - squares)
        weights = np.where(np.isnan(squares), 0, pairs * self.intervals)
        return np.nan_to_num(squares), weights

    def _at_frames(self, frames: Integers) -> tuple[Floats, Floats]:
        """Each track's MSD over its own number of frames, and the pairs of points behind it."""
        totals, pairs = np.zeros((2, len(frames)))
        for lag in np.unique(frames[(frames > 0) & (frames < len(self.remaining))]):
            squares = np.zeros(len(self.remaining))
            for axis in self.positions:
                squares[:-lag] += (axis[lag:] - axis[:-lag]) ** 2
            seen = (self.remaining >= lag) & ~np.isnan(squares)
            totals += np.add.reduceat(np.where(seen, squares, 0), self.starts) * (frames == lag)
            pairs += np.add.reduceat(seen, self.starts, dtype=np.int64) * (frames == lag)
        return quotient(totals, pairs), pairs
