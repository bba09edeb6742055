from dataclasses import replace

import numpy as np
import pytest

from biotempo.bands import estimate_bands, suggest_times
from biotempo.simulate.courses import as_course


def labelled(values, **columns):
    course = as_course(values, np.arange(8.0))
    return replace(course, samples=course.samples.assign(**columns))


@pytest.mark.parametrize("column", ["subject", "batch"])
def test_subjects_or_batches_that_drop_out_make_no_step(column):
    rng = np.random.default_rng(0)
    values = rng.normal(0, 1, (100, 1, 4)) + rng.normal(0, 0.05, (100, 8, 4))
    values[:50, 6:] += 0.5
    values[:, 4:, :2] = values[-1] = np.nan
    course = labelled(values, **{column: np.tile(list("abcd"), 8)})
    bands = estimate_bands(course)
    medians = bands.quantiles([2, 5], [0.5])[50:-1, :, 0]
    assert abs(np.diff(medians)).max() < 0.15
    assert 5 < suggest_times(course).times[0] < 6
    assert f"offset of each {column}" in bands.notes[0]


def test_a_batch_that_coincides_with_time_is_left_in_with_a_note():
    values = np.random.default_rng(0).normal(size=(20, 8, 2))
    bands = estimate_bands(labelled(values, batch=np.repeat(["a", "b"], 8)))
    np.testing.assert_allclose(bands.measurements.means, values.mean(axis=2))
    assert "batch is confounded with time" in bands.notes[0]
