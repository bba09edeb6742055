import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import biotempo as bt
from biotempo.plot.noise import noise_check
from biotempo.plot.runs import (
    duration_against_velocity,
    length_against_velocity,
    run_length_fits,
    velocity_peaks,
)
from biotempo.transport import fit_run_lengths, preferred_velocities


@pytest.fixture(scope="module")
def parsed():
    return bt.parse_tracks(bt.simulate.runs_and_pauses(10, rng=0).tracks, polarity=1)


@pytest.fixture
def ax():
    ax = Figure().subplots()
    yield ax
    ax.figure.savefig(io.BytesIO(), format="svg")


def test_one_exponential_is_drawn_with_the_slope_of_its_mean(parsed, ax):
    lengths = fit_run_lengths(parsed)
    x, y = run_length_fits(lengths, ax=ax).lines[1].get_data()
    assert -1 / np.polyfit(x, np.log(y), 1)[0] == pytest.approx(lengths.fits["mean"][0])
    assert [line.get_label()[:5] for line in ax.lines[:4:3]] == ["plus:", "minus"]


def test_the_simulated_speeds_are_marked_as_peaks(ax):
    parsed = bt.parse_tracks(bt.simulate.speed_changes(15, slow=0.3, rng=0).tracks)
    velocity_peaks(preferred_velocities(parsed), ax=ax)
    assert [line.get_xdata()[0] for line in ax.lines] == pytest.approx([0.3, 0.5], abs=0.01)
    assert ax.patches[0].get_label().startswith("unoriented: 2 peaks")


@pytest.mark.parametrize(
    ("draw", "column"),
    [(length_against_velocity, "length"), (duration_against_velocity, "duration")],
)
def test_each_run_is_a_dot_and_censored_ones_are_open(parsed, ax, draw, column):
    [dots] = draw(parsed, ax=ax).collections
    runs = parsed.runs.query("kind != 'pause'")
    np.testing.assert_array_equal(dots.get_offsets(), runs[["speed", column]])
    np.testing.assert_array_equal((dots.get_facecolors()[:, :3] == 1).all(1), runs["censored"])


def test_tracks_that_fit_the_noise_model_lie_in_the_box(parsed, ax):
    [dots] = noise_check(parsed, ax=ax).lines
    box = ax.patches[0].get_bbox()
    assert sum(box.contains(*dot) for dot in dots.get_xydata()) == 10


def test_an_empty_figure_says_why(ax):
    parsed = bt.parse_tracks(bt.simulate.still(2, rng=0).tracks)
    run_length_fits(fit_run_lengths(parsed), ax=ax)
    velocity_peaks(preferred_velocities(parsed), ax=ax)
    length_against_velocity(parsed, ax=ax)
    assert [text.get_text()[:16] for text in ax.texts] == ["Nothing to draw:"] * 3


def test_one_of_several_conditions_must_be_named(parsed, ax):
    conditions = pd.Categorical(np.where(parsed.tracks.table.index < 1200, "a", "b"))
    tracks = replace(parsed.tracks, table=parsed.tracks.table.assign(condition=conditions))
    preferred = preferred_velocities(bt.parse_tracks(tracks))
    with pytest.raises(bt.InputError, match="conditions: a, b"):
        velocity_peaks(preferred, ax=ax)
    [bars] = velocity_peaks(preferred, "b", ax=ax).patches
    assert bars.get_data().values.sum() == (preferred.segments["condition"] == "b").sum()


def test_classes_fill_their_bar_and_the_msd_names_its_exponent():
    motility = bt.cargo_motility(bt.parse_tracks(bt.simulate.cell_cargo(12, rng=0).tracks))
    bars = bt.plot.cargo_classes(motility, ax=Figure().subplots()).patches
    assert sum(bar.get_width() for bar in bars) == pytest.approx(1)
    ax = bt.plot.msd(motility, ax=Figure().subplots())
    exponent = motility.conditions.set_index("measure")["value"]["msd_exponent"]
    assert ax.get_legend().get_texts()[0].get_text().endswith(f"{exponent:.2f}")
