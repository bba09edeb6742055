"""Models of the shape of a track: its Haar coefficients, and its periodogram."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from biotempo.comparison.models.description import Description
from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.states.design import Totals, TrackDesign
from biotempo.stats.grouped import quotient, sums

HAAR_WEIGHTS = np.repeat([8.0, 4.0, 2.0, 1.0], [2, 2, 4, 8])
BLOCKS = len(HAAR_WEIGHTS)
SAMPLES_A_BLOCK = 32
# The window is one that all but this share of each condition's tracks fill.
SHORT_SHARE = 0.1
PERIODS = np.array([4.0, 8.0, 16.0, 32.0])
# Times are rounded, so a period of two intervals can seem a little longer.
NYQUIST = 2.01


@dataclass(frozen=True, eq=False)
class Curves:
    """One unbroken curve for each of some tracks, whose points begin at `starts`.

    `track` is each curve's row in the design. Time and value count from the first point. A traced
    curve is straight between its points, so that few of them describe it.
    """

    track: Integers
    traced: Flags
    starts: Integers
    time: Floats
    value: Floats

    @classmethod
    def longest(
        cls, track: Integers, piece: Integers, time: Floats, value: Floats, traced: Flags
    ) -> Self:
        """The longest piece of each track, from columns of points and a flag for each track."""
        begins = (np.diff(track, prepend=-1) != 0) | (np.diff(piece, prepend=-1) != 0)
        firsts, number = np.flatnonzero(begins), np.cumsum(begins) - 1
        durations = pd.Series(time[np.roll(begins, -1)] - time[firsts])
        chosen = np.isin(np.arange(len(firsts)), durations.groupby(track[firsts]).idxmax())
        rows = np.flatnonzero(chosen[number])
        origins, tracks = firsts[number[rows]], track[firsts[chosen]]
        starts = np.flatnonzero(begins[rows])
        return cls(
            tracks, traced[tracks], starts, time[rows] - time[origins], value[rows] - value[origins]
        )

    @cached_property
    def sizes(self) -> Integers:
        """The number of points in each curve."""
        return np.diff(self.starts, append=len(self.time))

    @cached_property
    def curve_of_point(self) -> Integers:
        """The curve that each point lies in."""
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    @cached_property
    def durations(self) -> Floats:
        """The time that each curve spans."""
        return self.time[self.starts + self.sizes - 1]

    @cached_property
    def intervals(self) -> Floats:
        """The mean time between the points of each curve."""
        return quotient(self.durations, self.sizes.astype(np.float64) - 1)

    def slowest_interval(self, among: Flags, design: TrackDesign) -> float:
        """The usual interval in the condition that was filmed slowest, or NaN if none was."""
        condition = design.condition_of_track[self.track[among]]
        return float(pd.Series(self.intervals[among]).groupby(condition).median().max())

    def sums(self, terms: Floats) -> Floats:
        """Add up a term for each point, within each curve."""
        return sums(self.curve_of_point, terms)

    def totals(self, values: Floats, usable: Flags, design: TrackDesign) -> Totals:
        """The terms of a mean over the usable curves."""
        return Totals.of_means(values[usable]).by(self.track[usable], len(design.labels))


def haar_model(curves: Curves, units: tuple[str, str], design: TrackDesign) -> Description:
    """The first 16 Haar coefficients of a window that starts with each track."""
    detailed = (curves.traced | (curves.sizes >= BLOCKS)) & (curves.durations > 0)
    by_condition = pd.Series(curves.durations[detailed]).groupby(
        design.condition_of_track[curves.track[detailed]]
    )
    window = float(np.nan_to_num(by_condition.quantile(SHORT_SHARE, interpolation="lower").min()))
    usable = detailed & (curves.durations >= window)
    length_unit, time_unit = units
    return Description(
        totals=curves.totals(_block_means(curves, window) @ haar_basis(BLOCKS).T, usable, design),
        features=[f"coefficient {number}" for number in range(1, BLOCKS + 1)],
        summary=(
            f"The first {BLOCKS} Haar coefficients of the first {window:.3g} {time_unit} of each "
            "track, from its starting point; the distance is a weighted L1 norm."
        ),
        unit=length_unit,
        lacking=f"too short: the model needs {BLOCKS} points"
        + f" and {window:.3g} {time_unit}" * (window > 0),
        distance="cityblock",
        weights=np.diag(HAAR_WEIGHTS),
        unfit=curves.track[~usable],
    )


def haar_basis(size: int) -> Floats:
    """The orthonormal Haar wavelets of a power of two, one a row, from coarse to fine."""
    if size == 1:
        return np.ones((1, 1))
    half = size // 2
    rows = np.vstack([np.kron(haar_basis(half), [1, 1]), np.kron(np.eye(half), [1, -1])])
    return np.asarray(rows / np.sqrt(2), np.float64)


def _block_means(curves: Curves, window: float) -> Floats:
    """The mean of each curve in each sixteenth of the window, which is all that Haar's needs."""
    count, samples = len(curves.starts), BLOCKS * SAMPLES_A_BLOCK
    if not count:
        return np.empty((0, BLOCKS))
    # Curves are laid end to end in time, so that one interpolation serves them all.
    stride = 2 * curves.durations.max()
    times = window * (np.arange(samples) + 0.5) / samples + stride * np.arange(count)[:, None]
    values = np.interp(times, curves.time + stride * curves.curve_of_point, curves.value)
    return np.asarray(values.reshape(count, BLOCKS, SAMPLES_A_BLOCK).mean(axis=2))


def periodogram_model(curves: Curves, design: TrackDesign) -> Description:
    """Lomb-Scargle power about each track's trend, at the periods that every condition resolves.

    Power is multiplied by the interval, which makes a density that suits any frame rate.
    """
    filmed = ~curves.traced & (curves.durations >= PERIODS[-1]) & (curves.sizes >= BLOCKS)
    filmed &= NYQUIST * curves.intervals < PERIODS[-1]
    shortest = NYQUIST * np.nan_to_num(curves.slowest_interval(filmed, design))
    periods = PERIODS[shortest < PERIODS]
    usable = filmed & (NYQUIST * curves.intervals < periods[0])
    residuals = _detrended(curves)
    powers = np.column_stack([_power(curves, residuals, period) for period in periods])
    return Description(
        totals=curves.totals(powers * curves.intervals[:, None], usable, design),
        features=[f"{period:g} s" for period in periods],
        summary=(
            "The Lomb-Scargle power density of each detrended track at periods of "
            f"{', '.join(f'{period:g}' for period in periods)} s; the distance is Euclidean."
        ),
        unit="um^2 s",
        lacking=(
            f"too short or sparse: the model needs {BLOCKS} frames and {PERIODS[-1]:g} s, "
            f"with under {periods[0] / 2:g} s between frames"
        ),
        unfit=curves.track[~usable],
    )


def _power(curves: Curves, values: Floats, period: float) -> Floats:
    """For each curve, half the sum of squares that a sinusoid of this period explains.

    SciPy's `lombscargle` takes one curve at a time, and half a second to import.
    """
    wave = np.exp(2j * np.pi * curves.time / period)
    doubled, matched = (
        curves.sums(terms.real) + 1j * curves.sums(terms.imag) for terms in (wave**2, values * wave)
    )
    # Lomb's shift of phase makes the cosine and the sine orthogonal.
    matched *= np.exp(-0.5j * np.angle(doubled))
    cosine = quotient(matched.real**2, curves.sizes + abs(doubled))
    return cosine + np.nan_to_num(quotient(matched.imag**2, curves.sizes - abs(doubled)))


def _detrended(curves: Curves) -> Floats:
    curve = curves.curve_of_point
    time, value = (
        each - (curves.sums(each) / curves.sizes)[curve] for each in (curves.time, curves.value)
    )
    slopes = quotient(curves.sums(time * value), curves.sums(time**2))
    return np.asarray(value - slopes[curve] * time)
