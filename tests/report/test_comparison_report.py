from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from biotempo import plot, simulate, write_report
from biotempo.comparison import compare
from biotempo.core.errors import InputError
from biotempo.microtubules import microtubule_events
from biotempo.plot.conditions import measure_label
from biotempo.plot.labels import short_names
from biotempo.report.comparison import comparison_report, with_comparison

RATES = {"<b>": 2, "$\\x$": 4, **{f"dose {number}": 2.2 for number in range(6)}}


@pytest.fixture(scope="module")
def comparison():
    experiment = simulate.microtubule_experiment(RATES, replicates=2, count=8, rng=0)
    events = microtubule_events(experiment.tracks, method="rules")
    return compare(events, control="<b>", measures=["growth_rate"], models=["histogram"])


def test_the_report_names_every_condition(comparison, tmp_path):
    page = write_report(comparison, tmp_path).read_text(encoding="utf-8")
    assert "those that differ from &lt;b&gt; (" in page
    for figure in ("superplot-growth-rate", "effects-growth-rate", "map-01-histogram"):
        drawn = (tmp_path / "figures" / f"{figure}.svg").read_text(encoding="utf-8")
        assert all(name in drawn for name in list(RATES)[1:])
    assert len(pd.read_csv(tmp_path / "tables" / "maps.csv")) == 8 * 3


def test_a_finding_gives_a_fall_as_a_size_below_the_control(comparison):
    fall = {"scale": "difference", "effect": -2.0, "low": -3.0, "high": -1.0, "p_adjusted": 0.01}
    found = replace(comparison, tests=comparison.tests.head(1).assign(**fall))
    assert (
        "is 2\u00a0µm/min below that in <b> (95% CI 1 to 3;" in comparison_report(found).answer.text
    )


def test_the_part_joins_another_report(comparison):
    part = comparison_report(comparison)
    own = replace(part, title="Tracks", findings=["First."], sections=[], files=[], methods="How.")
    joined = with_comparison(own, comparison)
    assert (joined.title, joined.findings) == ("Tracks", [*part.findings, "First."])
    assert [table.name for table in joined.files] == [table.name for table in part.files]


def test_a_superplot_has_every_track_in_its_conditions_column(comparison):
    ax = plot.superplot(comparison, ax=Figure().subplots())
    x, y = np.asarray(ax.collections[0].get_offsets()).T
    tracks = comparison.per_track
    assert y.tolist() == tracks["value"].tolist()
    assert [list(RATES)[round(place)] for place in x] == tracks["condition"].tolist()
    assert sum(len(line.get_ydata()) for line in ax.lines) == 16


def test_a_map_has_equal_axes_and_an_ellipse_for_each_condition(comparison):
    found = comparison.maps["histogram"]
    ax = plot.sammon_map(found, ax=Figure().subplots())
    assert ax.get_aspect() == 1
    assert [patch.width / 2 for patch in ax.patches] == found.regions["major"].tolist()


def test_a_report_takes_the_options_of_its_command_and_refuses_others(tmp_path):
    tracks = simulate.microtubule_experiment({"a": 2, "b": 3, "c": 4}, count=3, rng=0).tracks
    events = microtubule_events(tracks, method="rules")
    options = {"control": "b", "measures": "growth_rate", "models": "histogram"}
    write_report(events, tmp_path, figures="png", **options)
    assert pd.read_csv(tmp_path / "tables" / "tests.csv")["a"].tolist() == ["b", "b"]
    assert (tmp_path / "figures" / "superplot-growth-rate.png").exists()
    with pytest.raises(InputError, match="does not take `max_nodes=`"):
        write_report(events, tmp_path, max_nodes=3)
    with pytest.raises(InputError, match="no report on the type Tracks"):
        write_report(tracks, tmp_path)


def test_sentence_table_and_figure_agree_on_which_conditions_differ(comparison):
    answer, differing = comparison_report(comparison).answer, set(comparison.significant["b"])
    table = answer.table.frame.set_index("Condition").iloc[:, -1]
    assert differing
    assert set(table.index[table.str.contains("*", regex=False)]) == differing
    fills = answer.chart.draw(ax=Figure().subplots()).collections[-1].get_facecolors()
    assert set(comparison.tests["b"][fills[:, 0] < 1]) == differing


def test_conditions_share_a_letter_unless_they_differ():
    rates = {"low": 2, "also low": 2, "high": 6}
    tracks = simulate.microtubule_experiment(rates, count=6, rng=0).tracks
    found = compare(microtubule_events(tracks, method="rules"), measures="growth_rate", models=[])
    cells = comparison_report(found).answer.table.frame.set_index("Condition").iloc[:, -1]
    letters = cells.str.split().str[-1]
    assert letters["low"] == letters["also low"] != letters["high"]


def test_names_that_differ_only_in_the_middle_stay_apart():
    names = [f"HeLa cells with taxol at {dose} nM after one hour" for dose in range(36)]
    assert len(set(short_names(names, 20).values())) == 36


def test_a_measure_that_could_not_be_tested_is_not_said_to_show_no_difference():
    tracks = simulate.microtubule_experiment({"a": 2, "b": 2}, replicates=1, count=4, rng=0).tracks
    measures = ["growth_rate", "shortening_rate"]
    found = compare(microtubule_events(tracks, method="rules"), measures=measures, models=[])
    tests = found.tests.assign(p_value=[0.5, np.nan], p_adjusted=[0.5, np.nan])
    answer = comparison_report(replace(found, tests=tests)).answer
    assert answer.text == (
        "No difference was shown in growth rate. No test of shortening rate could be made."
    )
    assert "s.e.m." not in answer.table.caption


def test_a_rate_in_unknown_units_says_what_they_measure():
    assert measure_label("run_speed", "unknown/unknown") == "Run speed (length units/time unit)"
    assert measure_label("msd", "um^2/frame") == "MSD (µm²/frame)"
