import numpy as np
import pandas as pd
import pytest

from biotempo.transport.runs import (
    DIFFUSES,
    PAUSES,
    RUNS,
    join_runs,
    label_segments,
    no_runs,
    with_rms,
)


def test_neighbours_of_one_kind_merge_but_never_across_tracks(by_hand, perfect_parse):
    runs = perfect_parse(by_hand).runs
    assert runs["kind"].tolist() == [
        *("plus", "pause", "minus", "pause"),
        *("pause", "minus", "pause", "minus"),
    ]
    assert runs["length"].tolist() == pytest.approx([5, 0.1, 1, 0, 0, 3, 0, 2])
    assert runs["speed"][0] == 1.25
    assert runs.index[runs["cut_start"]].tolist() == [0, 4]
    assert runs.index[runs["cut_end"]].tolist() == [3, 7]
    assert runs.index[runs["censored"]].tolist() == [0, 3, 4, 7]


@pytest.mark.parametrize(
    ("polarity", "kinds"),
    [
        ([np.nan, np.nan], ["forward", "backward", "forward", "forward"]),
        ([-1, np.nan], ["minus", "plus", "forward", "forward"]),
    ],
)
def test_plus_and_minus_need_a_polarity(by_hand, perfect_parse, polarity, kinds):
    assert perfect_parse(by_hand, polarity).runs.query("kind != 'pause'")["kind"].tolist() == kinds


def test_diffusion_parts_runs_and_does_not_decide_which_way_is_forward(by_hand, perfect_parse):
    segments = perfect_parse(by_hand.head(5)).segments
    states = np.array([DIFFUSES, DIFFUSES, PAUSES, RUNS, DIFFUSES])
    runs = join_runs(label_segments(segments, states, np.array([np.nan])))
    assert runs["kind"].tolist() == ["diffusive", "pause", "forward", "diffusive"]
    assert list(no_runs(segments)) == list(join_runs(segments))


def test_rms_is_taken_over_each_segments_own_points():
    points = pd.DataFrame({"distance": [2.0, 0, 4, 1, 5], "fitted_distance": 1.0})
    rms = with_rms(pd.DataFrame({"points": [2, 3]}), points)["rms"]
    assert rms.tolist() == pytest.approx([1, np.sqrt(25 / 3)])
