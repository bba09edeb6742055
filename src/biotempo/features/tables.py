"""The table of a test: one row for each feature of the course, in its order."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.data.course import TimeCourse
from biotempo.features.model import FeatureFit
from biotempo.features.tails import adjusted


def names_of(course: TimeCourse) -> dict[str, object]:
    """The columns that name the features: feature, and symbol if the source has them."""
    symbols = {} if course.symbols is None else {"symbol": course.symbols}
    return {"feature": course.values.index, **symbols}


def table_of_tests(
    course: TimeCourse, condition: str, fit: FeatureFit, effects: Mapping[str, Floats]
) -> pd.DataFrame:
    """The names, the test, the effects, the mean, the gaps, and why any feature was not tested."""
    tests = {"condition": condition, "p_value": fit.p_values, "p_adjusted": adjusted(fit.p_values)}
    missing = sum(
        (course.select(name).by_time.replicates == 0).sum(axis=1) for name in course.conditions
    )
    rest = {
        "mean": fit.means,
        "missing_times": np.asarray(missing, np.int64),
        "reason": fit.reasons,
    }
    return pd.DataFrame({**names_of(course), **tests, **effects, **rest}, copy=False)


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables of the conditions, one below another."""
    return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)
