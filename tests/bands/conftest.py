import numpy as np
import pandas as pd
import pytest

from biotempo.data.course import TimeCourse


@pytest.fixture(scope="session")
def course_of():
    def make(times, values, errors=None, **fields):
        """From features x times, or features x times x replicates."""
        values = np.atleast_3d(np.asarray(values, float))
        samples = pd.DataFrame(
            [
                (f"s{index}_{replicate}", float(time), str(replicate), "all")
                for index, time in enumerate(times)
                for replicate in range(values.shape[2])
            ],
            columns=["sample", "time", "replicate", "condition"],
        )

        def table(numbers):
            names = [f"f{row}" for row in range(len(values))]
            return pd.DataFrame(np.reshape(numbers, (len(values), -1)), names, samples["sample"])

        given = None if errors is None else table(np.asarray(errors, float))
        return TimeCourse(table(values), samples, standard_errors=given, **fields)

    return make
