"""The result of comparing conditions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import pandas as pd

from biotempo.comparison.maps import SammonMap
from biotempo.comparison.options import ComparisonAndMotilityOptions
from biotempo.core.results import Result, Saved
from biotempo.stats import SIGNIFICANCE


@dataclass(frozen=True, eq=False, repr=False)
class ConditionMap(SammonMap):
    """A `SammonMap` of conditions under one model. A condition that does not suit it is NaN.

    Attributes
    ----------
    model, summary, unit
        The model's name, its definition in a sentence, and the unit of its distances.
    profiles
        What the model says of each condition: condition x feature.
    regions
        The bootstrap's ellipse about each condition, whose shadow on any line is a 95% interval:
        major and minor (semi-axes), angle (degrees from x), over ("replicates", or "tracks" if
        there is one replicate) and reason (why anything is NaN).
    chance
        The distance that sampling alone stays within 95% of the time: condition x condition.
    """

    model: str
    summary: str
    unit: str
    profiles: pd.DataFrame
    regions: pd.DataFrame
    chance: pd.DataFrame

    @cached_property
    def separations(self) -> pd.DataFrame:
        """`pairs`, with chance, apart (the distance exceeds it; not adjusted) and over."""
        first, second = np.triu_indices(len(self.chance), 1)
        chance = self.chance.to_numpy()[first, second]
        apart = pd.Series(self.pairs["distance"] > chance, dtype="boolean").mask(np.isnan(chance))
        replicated = (self.regions["over"] == "replicates").to_numpy()
        over = np.where(replicated[first] & replicated[second], "replicates", "tracks")
        return self.pairs.assign(chance=chance, apart=apart, over=over)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """How the conditions of an experiment differ.

    Attributes
    ----------
    tests
        One row for each measure and pair of conditions:

        - measure, a, b. The control, if there is one, is a.
        - scale, effect, low, high: b over a ("ratio") or b less a ("difference"), with a 95%
          interval that is not adjusted.
        - p_value; p_adjusted, by Holm's method over the pairs of this measure; and p_adjusted_all,
          over all rows, for a measure that was not chosen in advance.
        - mean_a, mean_b, unit: means over replicates, geometric where the effect is a ratio.
        - over ("replicates" or "tracks"), n_a, n_b, df: what the test rests on.
        - note: why anything is NaN, or what limits the test.
    ranks
        The conditions from lowest to highest: measure, condition, value (the mean), unit, rank,
        and sem (the standard error of the plain mean of the replicates).
    per_replicate
        Measure, condition, replicate, value, unit, and rank among the replicates of that name.
    per_track
        Measure, track, condition, replicate, value, unit. A track with no value has no row.
    maps
        For each model, the map of all the data.
    replicate_maps
        For each model, the map of each replicate whose name several conditions share.
    excluded
        Tracks that were left out: track, of ("everything", or the name of a part), reason.
    notes
        What was assumed, in plain sentences.
    sources
        The files that the tracks were read from.
    settings
        How the comparison was made.
    """

    tests: Annotated[
        pd.DataFrame,
        Saved("Each measure for each pair: the effect of b against a, its 95% interval and test."),
    ]
    ranks: Annotated[pd.DataFrame, Saved("The conditions from lowest to highest in each measure.")]
    per_replicate: Annotated[
        pd.DataFrame,
        Saved(
            "The values that were tested, and their ranks in each replicate.",
            name="comparison_per_replicate",
        ),
    ]
    per_track: Annotated[
        pd.DataFrame, Saved("Each track's own value of each measure.", name="comparison_per_track")
    ]
    maps: Mapping[str, ConditionMap]
    replicate_maps: Mapping[str, Mapping[str, ConditionMap]]
    excluded: Annotated[
        pd.DataFrame,
        Saved(
            "Each track that all or part of the comparison left out, and why.",
            name="comparison_excluded",
        ),
    ]
    notes: tuple[str, ...]
    sources: tuple[str, ...]
    settings: ComparisonAndMotilityOptions

    @property
    def measures(self) -> tuple[str, ...]:
        """The names of the measures that were tested."""
        return self.settings.measures or ()

    @property
    def conditions(self) -> list[str]:
        """The names of the conditions."""
        return list(self.per_replicate["condition"].unique())

    @property
    def distances(self) -> dict[str, pd.DataFrame]:
        """For each model, the distances: condition x condition."""
        return {model: found.distances for model, found in self.maps.items()}

    @property
    def significant(self) -> pd.DataFrame:
        """The rows of `tests` whose `p_adjusted` is 0.05 or less."""
        return self.tests[self.tests["p_adjusted"] <= SIGNIFICANCE]

    def __repr__(self) -> str:
        made = self.tests.dropna(subset="p_value")
        within = (made["over"] == "tracks").sum()
        return (
            f"Comparison({len(self.conditions):,} conditions; {len(self.significant):,} of "
            f"{len(made):,} tests significant after adjustment within each measure"
            + f"; {within:,} tests hold for these preparations only" * bool(within)
            + f"; maps: {', '.join(self.maps) or 'none'})"
        )
