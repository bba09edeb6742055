import numpy as np
import pandas as pd
import pytest

import biotempo as bt

RNG = np.random.default_rng(0)


def traced(times, **columns):
    tables = [
        pd.DataFrame({"track": name, "time": own, "x": own}) for name, own in enumerate(times)
    ]
    table = pd.concat(tables).assign(**columns)
    return bt.read_tracks(table, length_unit="um", time_unit="s").per_track["traced"]


@pytest.mark.parametrize(
    ("interval", "frames", "kept"), [(0.1, 40, 0.3), (4, 60, 0.35), (30, 5, 1), (60, 12, 0.7)]
)
def test_sparse_and_gappy_films_are_no_tracings(interval, frames, kept):
    times = [interval * np.flatnonzero(RNG.random(frames) < kept) for _ in range(30)]
    assert not traced(times).any()


def test_a_slow_film_whose_clock_jitters_is_no_tracing():
    assert not traced([RNG.normal(20, 2, 8).cumsum() for _ in range(30)]).any()


@pytest.mark.parametrize("columns", [{}, {"polyline": 1}])
def test_clicks_are_a_tracing_though_some_are_even_by_chance(columns):
    times = [RNG.uniform(5, 25, RNG.integers(2, 9)).cumsum().round() for _ in range(300)]
    assert traced(times, **columns).all()


def test_quick_clicks_on_a_line_are_a_tracing():
    assert traced([RNG.exponential(1, 6).cumsum() for _ in range(30)], polyline=1).all()
