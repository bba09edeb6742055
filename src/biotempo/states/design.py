"""Which tracks make up each replicate and condition, and sums over them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.stats.grouped import quotient, sums


class Totals(NamedTuple):
    """Dividends and divisors: one row a unit, such as a track, and one column a quantity."""

    tops: Floats
    bottoms: Floats

    @classmethod
    def of_means(cls, values: Floats) -> Self:
        """Terms whose ratio is the mean of each column. A NaN is no value."""
        present = ~np.isnan(values)
        return cls(np.where(present, values, 0.0), present.astype(np.float64))

    @property
    def ratios(self) -> Floats:
        """Each unit's own values."""
        return quotient(self.tops, self.bottoms)

    def take(self, rows: Integers) -> "Totals":
        """Some of the units."""
        return Totals(self.tops[rows], self.bottoms[rows])

    def by(self, groups: Integers, count: int) -> "Totals":
        """The sums over groups, which are numbered from 0 to `count` - 1."""
        return Totals(*(sums(groups, terms, count) for terms in self))


@dataclass(frozen=True, eq=False)
class TrackDesign:
    """Which tracks make up each replicate and condition. `labels` has a row for every track."""

    labels: pd.DataFrame

    @cached_property
    def conditions(self) -> "pd.Index[str]":
        """The names of the conditions."""
        names: list[str] = list(self.labels["condition"].unique())
        return pd.Index(names, name="condition")

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """One row for each replicate of each condition: condition, replicate."""
        return self.labels[["condition", "replicate"]].drop_duplicates(ignore_index=True)

    @cached_property
    def condition_of_track(self) -> Integers:
        """Each track's place in `conditions`."""
        return pd.factorize(self.labels["condition"])[0]

    @cached_property
    def replicate_of_track(self) -> Integers:
        """Each track's row in `replicates`."""
        groups = self.labels.groupby(["condition", "replicate"], sort=False)
        return np.asarray(groups.ngroup(), np.int64)

    @cached_property
    def condition_of_replicate(self) -> Integers:
        """Each replicate's place in `conditions`."""
        return pd.factorize(self.replicates["condition"])[0]

    @cached_property
    def replicate_counts(self) -> Integers:
        """The number of replicates of each condition."""
        return np.bincount(self.condition_of_replicate)

    def rows_of(self, tracks: "pd.Series[str] | pd.Index[str]") -> Integers:
        """The row in `labels` of each of these names, or -1."""
        codes, names = pd.factorize(tracks, use_na_sentinel=False)
        rows = pd.Index(self.labels["track"]).get_indexer(pd.Index(np.asarray(names)))
        return np.asarray(rows[codes], np.int64)

    def by_track(self, totals: Totals, tracks: "pd.Series[str] | pd.Index[str]") -> Totals:
        """Add up terms, such as those of events, given the name of the track that each is from."""
        return totals.by(self.rows_of(tracks), len(self.labels))
