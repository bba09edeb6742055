from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import biotempo as bt
from biotempo.plot import limits as limit_plots
from biotempo.plot.curves import calibration_curve
from biotempo.transport.validation import detection_limits

AWKWARD = r"$\nonsense$"


@pytest.fixture(scope="module")
def parsed():
    table = bt.simulate.speed_changes(4, points=130, rng=0).tracks.table
    table = table.assign(condition=np.where(table["track"] == "t0000", AWKWARD, "control"))
    return bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"), method="merge")


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_track_is_drawn_with_its_own_curve_and_choice(parsed, ax):
    name = parsed.curves.choices["track"].iloc[-1]
    curve, fits, chosen = calibration_curve(parsed, name, ax=ax).lines
    assert len(fits.get_xdata()) == 129 // 3
    assert chosen.get_label() == "chosen: 5 segments"
    assert chosen.get_xdata() == pytest.approx([129 / 30 / 5])
    # Without calibration tracks, the curve meets the track at its finest fit.
    assert curve.get_xydata()[0] == pytest.approx(fits.get_xydata()[-1])


def test_each_condition_has_a_curve_and_its_name_stays_text(parsed, ax):
    labels = [line.get_label() for line in calibration_curve(parsed, ax=ax).lines]
    assert len(labels) == 2
    assert any(AWKWARD in label for label in labels)
    ax.figure.savefig(BytesIO())


def test_a_parse_with_no_curve_is_refused(parsed, ax):
    with pytest.raises(bt.InputError, match="merge"):
        calibration_curve(replace(parsed, curves=None), ax=ax)


def test_limits_are_marked_where_the_table_puts_them(parsed):
    limits = detection_limits(parsed)
    for design, column in (("reversal", "reversal_length"), ("speed_change", "speed_change")):
        ax = limit_plots.detection_limits(limits, design, ax=Figure().subplots())
        marks = [line.get_xdata()[0] for line in ax.lines if line.get_linestyle() == ":"]
        assert marks == limits.limits[column].tolist()
        ax.figure.savefig(BytesIO())


def test_tracks_with_no_limit_for_reversals_still_draw(ax):
    limits = detection_limits(bt.parse_tracks(bt.simulate.still(3, rng=0).tracks))
    limit_plots.detection_limits(limits, ax=ax).figure.savefig(BytesIO())
    assert ax.get_legend().get_texts()[0].get_text() == "no limit found"


def test_the_two_gaussians_have_the_area_of_the_histogram(parsed, ax):
    velocities = np.random.default_rng(0).normal([0.3, 0.5], 0.04, (500, 2)).ravel()
    two_states = replace(parsed, segments=pd.DataFrame({"velocity": velocities}))
    x, y = limit_plots.velocity_states(two_states, ax=ax).lines[0].get_data()
    counts, edges, _ = ax.patches[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(counts @ np.diff(edges), rel=0.05)
