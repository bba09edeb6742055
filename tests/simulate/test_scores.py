import math

import pandas as pd
import pytest

from biotempo.simulate import change_scores


def vertices(**changes):
    rows = [(track, time) for track, times in changes.items() for time in [0, *times, 10]]
    return pd.DataFrame(rows, columns=["track", "time"])


def test_two_found_changes_cannot_share_a_true_one():
    scores = change_scores(vertices(a=[5]), vertices(a=[4.9, 5.1]), 0.2)
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((1 / 2, 1, 2 / 3))


def test_the_matching_is_the_largest_and_not_the_nearest():
    assert change_scores(vertices(a=[2, 3]), vertices(a=[2.9, 3.9]), 1).matched == 2


def test_changes_match_only_within_their_track_and_a_lost_track_is_missed():
    scores = change_scores(vertices(a=[2], b=[5]), vertices(a=[5]), 0.1)
    assert (scores.true, scores.found, scores.matched) == (2, 1, 0)


def test_a_change_exactly_one_tolerance_away_matches():
    assert change_scores(vertices(a=[0.7]), vertices(a=[0.8]), 0.1).f1 == 1


def test_no_changes_give_no_score():
    scores = change_scores(vertices(a=[]), vertices(a=[]), 0.1)
    assert all(map(math.isnan, (scores.precision, scores.recall, scores.f1)))
