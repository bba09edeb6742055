from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo import Edit, Edits, InputError
from biotempo.piecewise.corrections import checksums

TIMES = np.arange(200) / 10


def tracks_of(paths, noise=0.01, times=TIMES, column="x"):
    rng = np.random.default_rng(0)
    frames = [
        pd.DataFrame({"track": name, "time": times, column: np.interp(times, *path)})
        for name, path in paths.items()
    ]
    table = pd.concat(frames)
    table[column] += rng.normal(0, noise, len(table))
    return bt.read_tracks(table, length_unit="um", time_unit="s")


@pytest.fixture(scope="module")
def tracks():
    return tracks_of(
        {"stops": ([0, 10, 20], [0, 10, 10]), "sits": ([0, 20], [0, 0]), "goes": ([0, 20], [0, 9])}
    )


def edited(tracks, name, vertices, **options):
    parsed = bt.parse_tracks(tracks, edits=Edits([Edit(name, vertices=vertices)]), **options)
    return parsed.segments[parsed.segments["track"] == name]


@pytest.mark.parametrize("method", ["kalman", "merge"])
def test_given_vertices_have_the_velocities_of_least_squares(tracks, method):
    x = tracks.table.query("track == 'stops'")["x"]
    hinges = [np.ones(200), TIMES, np.maximum(TIMES - 4.03, 0), np.maximum(TIMES - 10, 0)]
    slopes = np.linalg.lstsq(np.transpose(hinges), x)[0][1:].cumsum()
    segments = edited(tracks, "stops", [4.03, 10], method=method)
    assert segments["start"].tolist() == pytest.approx([0, 4.03, 10])
    assert segments["velocity"].tolist() == pytest.approx(slopes, abs=1e-3)
    assert segments["kind"].tolist() == ["forward", "forward", "pause"]


def test_a_vertex_at_no_change_has_an_uncertain_time(tracks):
    _, invented, real = edited(tracks, "stops", [4.03, 10])["start_se"]
    assert real < 0.1 < 0.5 < invented


def test_removing_a_real_vertex_widens_the_error(tracks):
    [error] = edited(tracks, "stops", [])["velocity_se"]
    assert error > 10 * edited(tracks, "stops", [10])["velocity_se"].max()


def test_a_run_too_small_to_be_found_is_not_pulled_towards_rest():
    # 20 nm in 0.5 s, in 20 nm of noise. The mean over tracks shows any bias.
    names = [f"t{number}" for number in range(40)]
    tracks = tracks_of(dict.fromkeys(names, ([0, 10, 10.5, 20], [0, 0, 0.02, 0.02])), noise=0.02)
    edits = Edits([Edit(name, vertices=[10, 10.5]) for name in names])
    velocities = bt.parse_tracks(tracks, edits=edits).segments["velocity"][1::3]
    assert velocities.mean() == pytest.approx(0.04, rel=0.25)


def test_intervals_cover_the_truth_when_vertices_are_a_frame_off():
    simulated = bt.simulate.runs_and_pauses(30, shortest=0.6, noise=bt.simulate.MIXED, rng=1)
    rng, edits, truth = np.random.default_rng(0), [], []
    for name, true in simulated.vertices.groupby("track", observed=True):
        times = true["time"].to_numpy()
        if np.diff(times).min() > 0.3:
            frame = simulated.tracks.table["time"][1]
            edits.append(Edit(name, vertices=rng.normal(times[1:-1], frame)))
            truth += list(np.diff(true["distance"]) / np.diff(times))
    segments = bt.parse_tracks(simulated.tracks, edits=Edits(edits)).segments
    segments = segments[segments["track"].isin([edit.track for edit in edits])]
    assert (
        0.92 < np.mean(abs(segments["velocity"] - truth) < 1.96 * segments["velocity_se"]) < 0.999
    )


def test_excluding_a_track_is_the_same_as_never_having_it(tracks):
    parsed = bt.parse_tracks(tracks, edits=Edits([Edit("goes", exclude=True)]))
    without = bt.read_tracks(tracks.table.query("track != 'goes'"), length_unit="um", time_unit="s")
    pd.testing.assert_frame_equal(parsed.segments, bt.parse_tracks(without).segments)
    assert parsed.excluded.to_numpy().tolist() == [["goes", "excluded by hand"]]


def test_every_edit_that_no_longer_matches_is_named(tracks):
    sums = dict(zip(tracks.labels["track"], checksums(tracks), strict=True))
    edits = [Edit(name, exclude=True, checksum=sums.get(name)) for name in ("sits", "goes", "gone")]
    table = tracks.table.copy()
    table.loc[table.index[table["track"] == "goes"][7], "x"] += 0.001
    with pytest.raises(InputError, match=r": track 'goes' has other points; track 'gone' is not"):
        bt.parse_tracks(replace(tracks, table=table), edits=Edits(edits))


@pytest.mark.parametrize(
    ("vertices", "cause"),
    [
        ([0.05], "0.05 is not between"),
        ([25], "25 is not between"),
        ([3.01, 3.09], "3.01 and 3.09 need a point"),
        ([2.999, 3.001], "2.999 and 3.001 need a point"),
    ],
)
def test_vertices_that_no_path_can_have_are_refused(tracks, vertices, cause):
    with pytest.raises(InputError, match=f"track 'stops'.*{cause}"):
        edited(tracks, "stops", vertices)


@pytest.fixture(scope="module")
def histories():
    """Growth at 3 um/min and shortening at 12, filmed every 2 s with a gap from 150 to 250 s."""
    times = np.r_[0:150:2, 250:400:2].astype(float)
    path = ([0, 100, 120, 300, 320, 400], [2, 7, 3, 12, 8, 12])
    return tracks_of({"a": path, "b": path}, times=times, column="length")


def test_a_microtubules_vertices_are_shared_among_its_pieces(histories):
    edits = Edits([Edit("a", exclude=True), Edit("b", vertices=[100, 120, 301, 320])])
    found = bt.microtubule_events(histories, edits=edits)
    assert found.vertices["time"].tolist() == pytest.approx([0, 100, 120, 148, 250, 301, 320, 398])
    assert found.events["rate"][:2].tolist() == pytest.approx([3, -12], rel=0.02)
    assert found.excluded.to_numpy().tolist() == [["a", "excluded by hand"]]


@pytest.mark.parametrize(
    ("method", "vertex", "cause"), [("fit", 200, "200 is not between"), ("rules", 100, "no fit")]
)
def test_a_microtubules_vertex_needs_a_fit_to_lie_on(histories, method, vertex, cause):
    with pytest.raises(InputError, match=f"track 'b'.*{cause}"):
        bt.microtubule_events(histories, method=method, edits=Edits([Edit("b", vertices=[vertex])]))
