"""The effect of one condition against another, with its interval and test.

Each replicate gives one value, which pools its tracks. Sizes and speeds are compared as ratios, by
their logarithms. Frequencies and shares, which are often zero, are compared as differences.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.states.design import Totals, TrackDesign
from biotempo.states.measures import Measure, Tally
from biotempo.stats import holm
from biotempo.stats.contrasts import (
    Error,
    Sample,
    margin_and_p_value,
    paired_error,
    student_error,
    welch_error,
)
from biotempo.stats.grouped import quotient, residuals, sums

ONE_PREPARATION = "one replicate each: holds for these preparations only"
# A standard error this small beside the values is rounding.
NO_SPREAD = 1e-12


class Pairs(NamedTuple):
    """The conditions to compare, by their places in the design."""

    a: Integers
    b: Integers
    paired: bool


@dataclass(frozen=True, eq=False)
class Replicated:
    """A measure over the replicates of an experiment."""

    tally: Tally

    @property
    def measure(self) -> Measure:
        """Its definition."""
        return self.tally.measure

    @property
    def design(self) -> TrackDesign:
        """The experiment."""
        return self.tally.design

    @cached_property
    def totals(self) -> Totals:
        """The terms of each replicate."""
        return self.tally.totals.by(self.design.replicate_of_track, len(self.design.replicates))

    @cached_property
    def values(self) -> Floats:
        """The value of each replicate."""
        return self.tally.values(self.design.replicate_of_track, len(self.design.replicates))

    @cached_property
    def as_ratio(self) -> bool:
        """Whether effects are ratios, and means geometric."""
        return self.measure.form in ("mean", "spacing") and not (self.values <= 0).any()

    @property
    def scale(self) -> str:
        """What an effect is."""
        return "ratio" if self.as_ratio else "difference"

    @property
    def scaled(self) -> Floats:
        """The values that are averaged and tested."""
        return np.log(self.values) if self.as_ratio else self.values

    def unscaled(self, values: Floats) -> Floats:
        """Back from the scale of the test."""
        with np.errstate(over="ignore"):
            return np.exp(values) if self.as_ratio else values

    def grid(self, values: Floats, slots: Integers) -> Floats:
        """A value for each replicate, laid out with one row a condition. The rest is NaN."""
        grid = np.full((len(self.design.conditions), slots.max() + 1), np.nan)
        grid[self.design.condition_of_replicate, slots] = values
        return grid


def replicate_slots(design: TrackDesign, paired: bool) -> Integers:
    """Each replicate's column in a grid. Paired replicates share one by sharing a name."""
    if paired:
        return pd.factorize(design.replicates["replicate"])[0]
    return np.asarray(design.replicates.groupby("condition", sort=False).cumcount(), np.int64)


def tests_table(measures: dict[str, Replicated], design: TrackDesign, pairs: Pairs) -> pd.DataFrame:
    """Every measure for every pair, with Holm's adjustment within each measure and over all."""
    slots = replicate_slots(design, pairs.paired)
    parts = [_tests(measure, pairs, slots) for measure in measures.values()]
    table = pd.DataFrame(
        {
            "measure": np.repeat(list(measures), len(pairs.a)),
            "a": design.conditions[np.tile(pairs.a, len(parts))],
            "b": design.conditions[np.tile(pairs.b, len(parts))],
            **{column: np.concatenate([part[column] for part in parts]) for column in parts[0]},
        }
    )
    table["p_adjusted_all"] = holm(table["p_value"].to_numpy())
    return table


def _tests(measure: Replicated, pairs: Pairs, slots: Integers) -> dict[str, NDArray[Any]]:
    a, b, paired = pairs
    grid = measure.grid(measure.scaled, slots)
    firsts, seconds = grid[a], grid[b]
    if paired:
        unmatched = np.isnan(seconds - firsts)
        firsts[unmatched] = seconds[unmatched] = np.nan
    first, second = Sample.of(firsts), Sample.of(seconds)
    error = paired_error(Sample.of(seconds - firsts)) if paired else student_error(first, second)

    alone = measure.design.replicate_counts == 1
    over_tracks = alone[a] & alone[b]
    variance, tracks = _variance_over_tracks(measure)
    within = welch_error(Error(variance[a], tracks[a] - 1), Error(variance[b], tracks[b] - 1))
    variance, freedom = np.where(over_tracks, within, error)
    widening = measure.tally.widening(measure.design.condition_of_track, len(alone))[[a, b]]
    variance = variance * np.mean(widening**2, axis=0)
    rounding = (NO_SPREAD * (np.abs(first.mean) + np.abs(second.mean) + measure.as_ratio)) ** 2
    error = Error(np.where(variance <= rounding, 0.0, variance), freedom)

    difference = second.mean - first.mean
    least = _counting_variance(measure, pairs, slots, (~np.isnan(firsts), ~np.isnan(seconds)))
    margin, p_value = margin_and_p_value(difference, error, least * widening.mean(axis=0))
    sizes = np.where(over_tracks, [tracks[a], tracks[b]], [first.size, second.size]).astype(int)
    return {
        "scale": np.full(len(a), measure.scale),
        "effect": measure.unscaled(difference),
        "low": measure.unscaled(difference - margin),
        "high": measure.unscaled(difference + margin),
        "p_value": p_value,
        "p_adjusted": holm(p_value),
        "p_adjusted_all": p_value,
        "mean_a": measure.unscaled(first.mean),
        "mean_b": measure.unscaled(second.mean),
        "unit": np.full(len(a), measure.measure.unit),
        "over": np.where(over_tracks, "tracks", "replicates"),
        "n_a": sizes[0],
        "n_b": sizes[1],
        "df": np.where(np.isnan(p_value), np.nan, freedom),
        "note": _notes(measure, pairs, sizes, over_tracks, error.variance, p_value),
    }


def _variance_over_tracks(measure: Replicated) -> tuple[Floats, Floats]:
    """For each condition: the variance of its pooled value, and the tracks that add to that."""
    totals, design = measure.tally.totals, measure.design
    condition, count = design.condition_of_track, len(design.conditions)
    variance = sums(condition, residuals(*totals, condition, count)[:, 0] ** 2, count)
    is_exponent = measure.measure.form == "exponent"
    if measure.as_ratio or is_exponent:
        variance = quotient(variance, totals.by(condition, count).ratios[:, 0] ** 2)
        variance /= np.log(2) ** 2 if is_exponent else 1
    return variance, sums(condition, np.any(totals, axis=0)[:, 0].astype(float), count)


def _counting_variance(
    measure: Replicated, pairs: Pairs, slots: Integers, used: tuple[Flags, Flags]
) -> Floats:
    """The variance that the number of events alone would give each difference."""
    form = measure.measure.form
    if form in ("mean", "signed", "exponent") or (form == "spacing" and not measure.as_ratio):
        return np.zeros(len(pairs.a))

    def tested(terms: Floats) -> Floats:
        """Side x pair x replicate. A replicate that the test does not use is NaN."""
        return np.where(used, measure.grid(terms[:, 0], slots)[[pairs.a, pairs.b]], np.nan)

    def pooled(totals: Totals) -> list[Floats]:
        return [np.nansum(tested(terms), axis=(0, 2)) for terms in totals]

    def of_means(variances: Floats) -> Floats:
        return np.asarray(quotient(np.nansum(variances, 2), np.sum(used, 2) ** 2.0).sum(axis=0))

    # Counting gives each replicate a variance in inverse proportion to its divisor.
    tops, bottoms = map(tested, measure.totals)
    variance = of_means(1 / bottoms)
    if form == "spacing":
        return variance
    top, exposure = pooled(measure.totals)
    value = quotient(top, exposure)
    if form == "proportion":
        return variance * (value - value**2)
    if form == "frequency":
        # By the pooled rate alone, one event in a brief exposure would seem decisive.
        return np.maximum(variance * value, of_means(tops / bottoms**2))
    spells = measure.tally.spells
    inside, all_spells = pooled(spells.by(measure.design.replicate_of_track, len(slots)))
    # When spells end at random, a share's logit has the variance 2 / (spells of the rarer side).
    of_logit = quotient(np.full(len(value), 2.0), np.minimum(inside, all_spells - inside))
    return np.nan_to_num(variance * exposure * (value - value**2) ** 2 * of_logit)


def _notes(
    measure: Replicated,
    pairs: Pairs,
    sizes: Integers,
    over_tracks: Flags,
    variance: Floats,
    p_value: Floats,
) -> NDArray[np.object_]:
    """Why each test is missing, or what limits it. The first that applies is given."""
    design, lacking = measure.design, measure.measure.lacking
    valued = sums(design.condition_of_replicate, 1.0 * ~np.isnan(measure.values))
    absent = np.array([f"{name}: {lacking}" for name in design.conditions], object)
    sides = np.array([pairs.a, pairs.b])
    notes = [
        ((valued[sides] == 0).all(axis=0), f"both conditions: {lacking}"),
        (valued[pairs.a] == 0, absent[pairs.a]),
        (valued[pairs.b] == 0, absent[pairs.b]),
        (np.isnan(variance) & over_tracks, "too few tracks have a value"),
        (np.isnan(variance), f"too few {'paired ' * pairs.paired}replicates have a value"),
        (np.isnan(p_value), "the values do not vary"),
        (over_tracks, ONE_PREPARATION),
        ((sizes == 1).any(axis=0), "one side has one replicate: the spread is that of the other"),
        (
            (sizes < design.replicate_counts[sides]).any(axis=0),
            f"replicates left out: {'no partner, or ' * pairs.paired}{lacking}",
        ),
    ]
    return np.select([when for when, _ in notes], [np.array(note, object) for _, note in notes], "")
