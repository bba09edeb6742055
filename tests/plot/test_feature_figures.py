from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

import biotempo as bt


def test_the_heatmap_runs_from_early_peaks_to_late_ones():
    course = bt.simulate.cycling_features(500, times=range(0, 24, 3), amplitude=2, rng=0).course
    for result in (bt.find_changes(course), bt.find_rhythms(course, period=24)):
        rows = bt.plot.feature_heatmap(result, ax=Figure().subplots()).images[0].get_array()
        assert len(rows) == len(result.significant)
        assert np.median(abs(rows.argmax(axis=1) - np.linspace(0, 7.5, len(rows)))) < 1


def test_a_feature_is_found_by_name_symbol_or_position():
    course = bt.simulate.differing_features(3, rng=0).course
    course = replace(course, symbols=np.array(["", "atf21", ""], object))
    for feature in ("gene0002", "atf21", 1):
        ax = bt.plot.feature_profile(course, feature, ax=Figure().subplots())
        assert ax.get_title() == "atf21 (gene0002)"
        assert ax.lines[2].get_ydata()[0] == pytest.approx(course.values.iloc[1, 18:21].mean())
    with pytest.raises(bt.InputError, match="no feature 'urg3'"):
        bt.plot.feature_profile(course, "urg3", ax=Figure().subplots())
