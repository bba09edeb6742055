import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.data import TimeCourse

GAP = np.nan


def course_of(rows, times, conditions="all"):
    names = [f"s{number}" for number in range(len(times))]
    sheet = {"sample": names, "time": times, "replicate": names, "condition": conditions}
    return TimeCourse(pd.DataFrame(rows, columns=names), pd.DataFrame(sheet))


def test_gaps_count_in_neither_means_nor_noise():
    rows = [[1, 2, 6, 5, 7, 9], [1, GAP, GAP, GAP, GAP, 4]]
    by_time = course_of(rows, [0.0, 0, 0, 2, 2, 5]).by_time
    np.testing.assert_array_equal(by_time.replicates, [[3, 2, 1], [1, 0, 1]])
    np.testing.assert_allclose(by_time.means, [[3, 6, 9], [1, GAP, 4]])
    np.testing.assert_allclose(by_time.scatter, [[14, 2, 0], [0, 0, 0]])
    np.testing.assert_allclose(by_time.freedom, [3, 0])
    np.testing.assert_allclose(by_time.variance, [16 / 3, GAP])


def test_conditions_are_not_taken_for_replicates():
    course = course_of([[1.0, 2, 3, 4]], [0.0, 1, 0, 1], list("aabb"))
    with pytest.raises(InputError, match="one condition at a time"):
        _ = course.by_time
