import numpy as np
import pytest

from biotempo.transport.survival import CensoredRuns, kaplan_meier


def test_a_censored_run_leaves_the_curve_level_and_steepens_the_next_step():
    ended = np.array([True, True, False, True])
    lengths, share = kaplan_meier(CensoredRuns(np.array([3.0, 1, 2, 4]), ended, np.inf, 0, 0))
    assert lengths.tolist() == [0, 1, 2, 3, 4]
    assert share == pytest.approx([1, 3 / 4, 3 / 4, 3 / 8, 0])
