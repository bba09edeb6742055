"""What the simulators of time courses share."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.data.course import TimeCourse

Seed = np.random.Generator | int | None


def as_course(values: Floats, times: Floats, time_unit: str = "unknown") -> TimeCourse:
    """Name the features and samples of values that are given as features x times x replicates."""
    features, _, replicates = values.shape
    samples = pd.DataFrame(
        [
            (f"t{time:g}_r{replicate}", time, str(replicate), "all")
            for time in times
            for replicate in range(1, replicates + 1)
        ],
        columns=["sample", "time", "replicate", "condition"],
    )
    names = pd.Index([f"gene{number:04}" for number in range(1, features + 1)], name="feature")
    table = pd.DataFrame(values.reshape(features, -1), names, pd.Index(samples["sample"]))
    return TimeCourse(table, samples, time_unit=time_unit)
