"""A model as applied to the tracks of one experiment, and the way to define one's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from biotempo.comparison.models._kernels import fill_distances
from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.states.design import Totals, TrackDesign

Distance = str | Callable[[Floats, Floats], float]


@dataclass(frozen=True, eq=False)
class Description:
    """A model's terms for each track. A group's profile is the ratio of their sums.

    Attributes
    ----------
    totals, features
        The terms, and the name of each of their columns.
    summary
        The model and its distance, in a sentence.
    unit
        That of the distance.
    lacking
        Why a condition has no profile.
    distance, weights
        Profiles are multiplied by the matrix `weights`, if any, and then compared by `distance`.
    unfit
        The rows of the tracks that the model cannot use, though they were analysed.
    """

    totals: Totals
    features: Sequence[str]
    summary: str
    unit: str
    lacking: str
    distance: Distance = "euclidean"
    weights: Floats | None = None
    unfit: Integers = field(default_factory=lambda: np.empty(0, np.int64))

    def distances(self, stack: Floats) -> Floats:
        """A distance matrix for each of a stack of tables, which have one row a profile."""
        weighted = stack if self.weights is None else stack @ self.weights
        count = stack.shape[1]
        matrices = np.zeros((len(stack), count, count))
        metric: Any = self.distance
        if metric in ("euclidean", "cityblock"):
            fill_distances(np.ascontiguousarray(weighted), metric == "euclidean", matrices)
            return matrices
        first, second = np.triu_indices(count, 1)
        matrices[:, first, second] = [pdist(profiles, metric) for profiles in weighted]
        return matrices + matrices.mT


@dataclass(frozen=True)
class Model:
    """One's own model of a condition, for `compare`.

    Attributes
    ----------
    name
        Its key in the result.
    features
        Given the events or parsed tracks, returns numbers in a data frame or series that is indexed
        by track. A track may have any number of rows, such as one for each event. A condition's
        profile is the mean of each column over its rows, without any NaN.
    distance
        The name of a metric of `scipy.spatial.distance`, or a function of two profiles.
    unit
        That of the distance, for labels.

    Examples
    --------
    >>> reach = Model("reach", lambda found: found.points.groupby("track")["length"].max())
    """

    name: str
    features: Callable[[Any], "pd.DataFrame | pd.Series[float]"]
    distance: Distance = "euclidean"
    unit: str = ""

    def describe(self, result: object, design: TrackDesign) -> Description:
        """Apply the model to a result."""
        table = self.features(result)
        if not isinstance(table, pd.DataFrame | pd.Series):
            raise self._refusal(f"are a {type(table).__name__}")
        table = pd.DataFrame(table)
        if (unknown := design.rows_of(table.index.to_flat_index()) < 0).any():
            raise self._refusal(f"have a row {str(table.index[unknown][0])!r}, which is no track")
        numbers = table.select_dtypes(["number", "bool"], exclude="timedelta")
        values = numbers.to_numpy(np.float64, na_value=np.nan)
        if not 0 < values.shape[1] == table.shape[1] or np.isinf(values).any():
            raise self._refusal("are not all finite numbers")
        return Description(
            totals=design.by_track(Totals.of_means(values), table.index),
            features=[str(column) for column in table.columns],
            summary="A model defined by the user.",
            unit=self.unit,
            lacking="the model gave no value",
            distance=self.distance,
        )

    def _refusal(self, problem: str) -> InputError:
        return InputError(
            f"The features of the model {self.name!r} {problem}. Return numbers in a data frame "
            "that is indexed by track."
        )
