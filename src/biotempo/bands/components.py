"""Principal components, which sum up a whole course in a few features."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.results import Result, Saved
from biotempo.data.course import TimeCourse

# A component with a smaller share of the variance is rounding error.
NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class Components(Result):
    """Principal components of a course's samples. Features are centred, and not scaled.

    Attributes
    ----------
    explained
        One row a component: component ("PC1", ...) and share (of the variance).
    loadings
        Features x components. The signs make each component rise with time.
    centre
        Each of those features' mean.
    rows
        Their positions in the course's values.
    """

    explained: Annotated[pd.DataFrame, Saved("Each principal component's share of the variance.")]
    loadings: Annotated[
        pd.DataFrame, Saved("The weight of each feature in the principal components.")
    ]
    centre: Floats
    rows: Integers

    @classmethod
    def of(cls, course: TimeCourse, rows: Integers, count: int) -> Self:
        """Up to `count` components of those features among `rows` that have no missing value."""
        rows = rows[course.values.notna().all(axis=1).to_numpy()[rows]]
        values = course.values.to_numpy()[rows]
        centre = values.mean(axis=1)
        centred = values - centre[:, None]
        if not np.ptp(values, axis=1).any():
            raise InputError(
                f"{course.name} has no feature that varies and has a value in every sample, "
                "which principal components need. Leave out `components=`."
            )
        loadings, sizes, scores = np.linalg.svd(centred, full_matrices=False)
        shares = sizes**2 / (sizes**2).sum()
        count = min(count, int(np.count_nonzero(shares > NEGLIGIBLE)))
        signs = np.where(scores[:count] @ course.samples["time"].to_numpy() < 0, -1, 1)
        names = pd.Index([f"PC{number + 1}" for number in range(count)], name="feature")
        return cls(
            pd.DataFrame({"component": names, "share": shares[:count]}),
            pd.DataFrame(loadings[:, :count] * signs, course.values.index[rows], names),
            centre,
            rows,
        )

    def project(self, course: TimeCourse) -> TimeCourse:
        """The scores of a course with the same features, as a course of their own."""
        centred = course.values.to_numpy()[self.rows] - self.centre[:, None]
        loadings, names, samples = self.loadings.to_numpy(), self.loadings.columns, course.values
        errors = course.standard_errors
        if errors is not None:
            variances = (loadings**2).T @ errors.to_numpy()[self.rows] ** 2
            errors = pd.DataFrame(np.sqrt(variances), names, samples.columns)
        scores = pd.DataFrame(loadings.T @ centred, names, samples.columns)
        return replace(course, values=scores, raw=None, scale_factors=None, standard_errors=errors)

    def __repr__(self) -> str:
        shares = ", ".join(f"{share:.0%}" for share in self.explained["share"])
        return f"Components({shares} of the variance of {len(self.rows):,} features)"
