import numpy as np
import pytest

from biotempo import InputError, simulate


def test_the_papers_phases_hold_2_6_3_and_7_profiles():
    values = simulate.switching_profiles(500, noise=0, rng=0).course.values.to_numpy()
    assert [len(np.unique(values[:, column])) for column in (3, 9, 15, 30)] == [2, 6, 3, 7]
    # The first time of a phase mixes two sets of profiles.
    assert len(np.unique(values[:, 7])) == 2 * 6


def test_only_the_features_marked_as_changed_step():
    case = simulate.replicated_steps(noise=0, replicates=1, rng=0)
    steps = np.diff(case.course.values) != 0
    assert case.course.times[1:][steps.any(axis=0)].tolist() == case.breaks.tolist()
    assert (steps[:, steps.any(axis=0)] == case.changed.to_numpy()).all()


def test_features_that_are_not_rewired_keep_their_partners():
    case = simulate.rewired_modules(noise=0, breaks=[25], rng=0)
    sizes, changed = abs(case.course.values.to_numpy()), case.changed[1].to_numpy()
    assert len(np.unique(sizes[~changed], axis=0)) == 5
    assert len(np.unique(sizes[changed], axis=0)) == 5 * 4


def test_a_break_must_be_one_of_the_times():
    with pytest.raises(InputError, match="among the times"):
        simulate.replicated_steps(breaks=[3])
