from dataclasses import replace

import numpy as np
import pytest

from biotempo.phases import find_phases
from biotempo.simulate.courses import as_course

TIMES = np.arange(8.0)


def labelled(column, labels, step=0.0, seed=0):
    """A course of 8 times and 4 replicates, in which each label has a large offset."""
    rng = np.random.default_rng(seed)
    values = rng.normal(0, 0.1, (300, 8, 4)) + rng.normal(0, 2, (300, labels.max() + 1))[:, labels]
    values[:100, 5:] += step
    course = as_course(values, TIMES)
    names = {"replicate": course.samples["sample"], column: labels.ravel().astype(str)}
    return replace(course, samples=course.samples.assign(**names))


# The second batch holds one sample of each early time, and three of each late one.
BATCHES = (np.arange(4) < np.repeat([1, 3], 4)[:, None]).astype(int)
SUBJECTS = np.tile(np.arange(4), (8, 1))
STAYED = ~((SUBJECTS == 0) & (TIMES[:, None] >= 3)).ravel()
DESIGNS = pytest.mark.parametrize(
    ("column", "labels", "kept"),
    [("batch", BATCHES, np.ones(32, bool)), ("subject", SUBJECTS, STAYED)],
)


@DESIGNS
def test_an_uneven_batch_or_a_dropout_is_no_change(column, labels, kept):
    courses = (labelled(column, labels, seed=seed).with_samples(kept) for seed in range(20))
    assert sum(find_phases(course).verdict == "phases" for course in courses) <= 3


@DESIGNS
def test_a_small_step_is_placed_and_measured_beneath_the_offsets(column, labels, kept):
    course = labelled(column, labels, step=1.0).with_samples(kept)
    values = course.values.mask(np.random.default_rng(0).random(course.values.shape) < 0.03)
    phases = find_phases(replace(course, values=values))
    assert phases.breaks["next_time"].tolist() == [5]
    differences = phases.drivers.sort_values("row")["difference"]
    np.testing.assert_allclose(differences, np.arange(300) < 100, atol=0.2)
    assert column in phases.description


def test_a_batch_that_coincides_with_time_cannot_be_removed_and_gets_a_note():
    phases = find_phases(labelled("batch", np.repeat([0, 1], 16).reshape(8, 4)))
    assert phases.breaks["next_time"].tolist() == [4]
    assert "batch is confounded with time" in phases.notes[0]
    assert phases.drivers["p_adjusted"].isna().all()
