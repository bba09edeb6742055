import numpy as np
import pandas as pd
import pytest

import biotempo as bt

# Out by 2 um in 10 s, in by 2 um in 20 s, out by 6 um in 30 s, and a still spot.
LINES = {
    "track": list("aabbccdd"),
    "time": [0, 10, 5, 25, 2, 32, 0, 9],
    "x": [0, 2, 9, 7, 1, 7, 4, 4],
}


def values(tracks, **options):
    return bt.comet_dynamics(tracks, **options).per_condition.set_index("measure")["value"]


def test_every_measure_matches_a_hand_calculation(read):
    found = bt.comet_dynamics(read(LINES))
    assert found.per_condition["value"].tolist() == pytest.approx([10, 10 / 3, 20, 2 / 3, 1 / 3])
    assert found.excluded["track"].tolist() == ["d"]
    assert found.direction_assumed


def test_each_clicked_line_is_a_comet(read):
    clicked = read(LINES | {"track": "axon", "polyline": LINES["track"]})
    assert values(clicked).tolist() == pytest.approx(values(read(LINES)).tolist())


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({}, {"anterograde": "decreasing"}),
        ({"polarity": -1}, {}),
        ({"y": 1}, {"cell_body": (20, 0)}),
    ],
)
def test_the_side_of_the_cell_body_can_be_given(read, columns, options):
    assert values(read(LINES | columns), **options)["anterograde_share"] == pytest.approx(1 / 3)


def test_comets_in_a_plane_have_no_direction_unless_it_is_given(read):
    assert np.isnan(values(read(LINES | {"y": np.arange(8) // 2}))["anterograde_share"])


def test_a_short_film_and_noise_leave_the_means_right(read):
    rng, frames, count = np.random.default_rng(0), np.arange(41.0), 4000
    births, angles = rng.uniform(-100, 40, (count, 1)), rng.uniform(0, 2 * np.pi, (count, 1))
    ages = frames - births
    track, frame = np.nonzero((ages >= 0) & (ages < rng.gamma(4, 5, (count, 1))))
    x, y = (
        (0.2 * ages * part(angles))[track, frame] + rng.normal(0, 0.05, len(track))
        for part in (np.cos, np.sin)
    )
    found = values(read({"track": track, "time": frames[frame], "x": x, "y": y}))
    assert found["comet_speed"] == pytest.approx(12, rel=0.02)
    assert found[["comet_lifetime", "comet_length"]].tolist() == pytest.approx([20, 4], rel=0.08)


def test_bad_input_is_refused(read):
    with pytest.raises(bt.InputError, match="not calibrated"):
        bt.comet_dynamics(bt.read_tracks(pd.DataFrame(LINES)))
    with pytest.raises(bt.InputError, match="cell_body"):
        bt.comet_dynamics(read(LINES), cell_body=(1, 2))
    with pytest.raises(bt.InputError, match="No comet"):
        bt.comet_dynamics(read(LINES), least_speed=100)
