from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import biotempo as bt


def out_pause_and_back(name="a", **units):
    """4 um forward at 1 um/s, a pause of 3 s, and 1.5 um back at 0.5 um/s, along the diagonal."""
    times = np.linspace(0, 10, 201)
    along = np.interp(times, [0, 4, 7, 10], [0, 4, 4, 2.5])
    x, y = along / np.sqrt(2) + np.random.default_rng(0).normal(0, 0.005, (2, len(times)))
    table = pd.DataFrame({"track": name, "time": times, "x": x, "y": y})
    return bt.parse_tracks(bt.read_tracks(table, **units))


@pytest.fixture(scope="module")
def parsed():
    return out_pause_and_back(length_unit="um", time_unit="s")


@pytest.fixture
def ax():
    return Figure().subplots()


def drawn(ax, label):
    [line] = [line for line in ax.lines if line.get_label() == label]
    assert line.get_color() == bt.plot.STATE_COLOURS[label]
    return line.get_xydata()[:2]


def bars(ax):
    """The left and right edges of each occupied bin, by label."""
    stairs = {patch.get_label(): patch.get_data() for patch in ax.patches}
    return {
        label: [edges[index : index + 2] for index in np.flatnonzero(tops - bottoms)]
        for label, (tops, edges, bottoms) in stairs.items()
    }


def test_each_state_is_drawn_where_it_happened_in_its_own_colour(parsed, ax):
    assert bt.plot.track(parsed, "a", ax=ax) is ax
    np.testing.assert_allclose(drawn(ax, "forward"), [(0, 0), (4, 4)], atol=0.05)
    np.testing.assert_allclose(drawn(ax, "pause"), [(4, 4), (7, 4)], atol=0.05)
    np.testing.assert_allclose(drawn(ax, "backward"), [(7, 4), (10, 2.5)], atol=0.05)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (s)", "Distance along path (µm)")


def test_the_path_is_drawn_to_scale(parsed, ax):
    bt.plot.path(parsed, "a", ax=ax)
    np.testing.assert_allclose(drawn(ax, "forward"), [(0, 0), (8**0.5, 8**0.5)], atol=0.05)
    assert ax.get_aspect() == 1


def test_each_velocity_falls_in_a_bin_of_its_state(parsed, ax):
    found = bars(bt.plot.velocities(parsed, ax=ax))
    for state, velocity in {"forward": 1, "pause": 0, "backward": -0.5}.items():
        [(left, right)] = found[state]
        assert left - 0.01 <= velocity <= right + 0.01


def test_runs_at_the_ends_of_a_track_are_shown_as_censored(parsed, ax):
    found = bars(bt.plot.run_lengths(parsed, ax=ax))
    assert {label: len(bins) for label, bins in found.items()} == {"censored": 2}


def test_without_units_no_unit_or_state_is_invented(ax):
    parsed = out_pause_and_back()
    bt.plot.track(parsed, "a", ax=ax)
    assert ax.get_xlabel() == "Time (time units)"
    assert [line.get_label() for line in ax.lines] == ["measured", "fit"]
    with pytest.raises(bt.InputError, match="Runs were skipped"):
        bt.plot.run_lengths(parsed, ax=ax)


def test_an_unknown_track_and_a_path_in_one_dimension_are_refused(parsed, ax):
    with pytest.raises(bt.InputError, match="No track named 'b'"):
        bt.plot.track(parsed, "b", ax=ax)
    with pytest.raises(bt.InputError, match="one dimension"):
        bt.plot.path(bt.parse_tracks(bt.simulate.still(1, rng=0).tracks), "t0000", ax=ax)


def test_saved_text_is_editable_and_a_name_is_not_mathematics(ax, tmp_path):
    name = "$\\oops$ <b>\x07"
    bt.plot.track(out_pause_and_back(name), name, ax=ax)
    bt.plot.save(ax.figure, tmp_path / "track.svg")
    bt.plot.save(ax.figure, tmp_path / "track.pdf")
    assert "Track $\\oops$ <b> " in ElementTree.parse(tmp_path / "track.svg").getroot().itertext()
    assert b"/CIDFontType2" in (tmp_path / "track.pdf").read_bytes()


def test_velocities_towards_the_plus_end_are_positive(ax):
    tracks = bt.simulate.speed_changes(1, rng=0).tracks  # towards larger x
    found = bars(bt.plot.velocities(bt.parse_tracks(tracks, polarity=-1), ax=ax))
    assert list(found) == ["minus"]
    assert np.max(found["minus"]) < 0


def test_a_diffusive_track_is_drawn_with_no_straight_line(ax):
    parsed = bt.parse_tracks(bt.simulate.diffusion(3, rng=0).tracks)
    [line] = bt.plot.track(parsed, "t0000", ax=ax).lines
    assert line.get_color() == bt.plot.STATE_COLOURS["diffusive"]
    assert len(line.get_xdata()) == len(parsed.points) / 3
    [bins] = bt.plot.diffusion_coefficients(parsed, ax=Figure().subplots()).patches
    assert bins.get_data().values.sum() == 3


def test_conditions_that_differ_only_in_the_middle_are_labelled_apart():
    names = [f"HeLa cells, {dose} nM taxol, day one" for dose in (10, 20)]
    table = bt.simulate.diffusion(4, points=50, rng=0).tracks.table
    table = table.assign(condition=np.repeat(names, 100))
    tracks = bt.read_tracks(table, length_unit="um", time_unit="s")
    motility = bt.cargo_motility(bt.parse_tracks(tracks))
    course = bt.simulate.differing_features(20, rng=0).course
    renamed = course.samples["condition"].map(dict(zip(course.conditions, names, strict=True)))
    course = replace(course, samples=course.samples.assign(condition=renamed))
    for first, second in (
        bt.plot.cargo_classes(motility, ax=Figure().subplots()).get_yticklabels(),
        bt.plot.msd(motility, ax=Figure().subplots()).get_legend().get_texts(),
        bt.plot.feature_profile(course, 0, ax=Figure().subplots()).get_legend().get_texts(),
    ):
        assert "10" in first.get_text()
        assert "20" in second.get_text()
