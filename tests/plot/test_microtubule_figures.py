import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import biotempo as bt
from biotempo.microtubules import microtubule_agreement, microtubule_events
from biotempo.plot.microtubules import against_tracing, event_rates, life_history

NAME = r"$\oops$"


def traced(column="length", values=(2, 6, 3, 9), time=(0, 120, 126, 246)):
    table = pd.DataFrame({"track": NAME, "time": time, column: values})
    tracks = bt.read_tracks(table, length_unit="um", time_unit="s")
    return microtubule_events(tracks, method="traced")


def lines(ax):
    ax.figure.draw_without_rendering()
    drawn = {line.get_label(): line.get_xydata() for line in ax.lines}
    return {label: xy[~np.isnan(xy[:, 0])].tolist() for label, xy in drawn.items()}


def test_a_life_history_shows_each_event_and_transition():
    drawn = lines(life_history(traced(), NAME, ax=Figure().subplots()))
    assert drawn["shortening"] == [[120, 6], [126, 3]]
    assert (drawn["catastrophe"], drawn["rescue"]) == ([[120, 6]], [[126, 3]])


def test_a_tracing_in_other_coordinates_is_laid_on_the_data():
    agreement = microtubule_agreement(traced(), traced("x", (48, 44, 47, 41)))
    drawn = lines(against_tracing(agreement, NAME, ax=Figure().subplots()))
    assert drawn["traced"][:2] == [[0, 2], [120, 6]]
    assert "unmatched" not in drawn


def test_catastrophes_that_one_side_lacks_are_marked():
    agreement = microtubule_agreement(traced(), traced(time=(0, 100, 106, 246)))
    drawn = lines(against_tracing(agreement, NAME, ax=Figure().subplots()))
    assert [time for time, _ in drawn["unmatched"]] == [100, 120]


def test_the_histogram_holds_every_event_and_their_mean():
    ax = event_rates(traced(), ax=Figure().subplots())
    assert ax.patches[0].get_data().values.sum() == 2
    assert ax.lines[0].get_xdata()[0] == 2.5


def test_lifetimes_are_drawn_as_kaplan_and_meier_would():
    tracks = bt.simulate.dynamic_instability(20, catastrophe_steps=3, rng=0).traced
    found = microtubule_events(tracks)
    seen = found.lifetimes.query("start_seen")
    seen = seen[seen["lifetime"] > found.ageing["blind_time"][0]]
    censored = stats.CensoredData.right_censored(seen["lifetime"], ~seen["catastrophe"])
    ages, shares = bt.plot.growth_lifetimes(found, ax=Figure().subplots()).lines[0].get_data()
    assert shares == pytest.approx(stats.ecdf(censored).sf.evaluate(ages))


def test_an_unknown_microtubule_is_refused():
    with pytest.raises(bt.InputError, match="excluded"):
        life_history(traced(), "b")
