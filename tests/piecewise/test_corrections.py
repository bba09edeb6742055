from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo import Edit, Edits, InputError
from biotempo.piecewise.corrections import checksums
from biotempo.report.content import Report
from biotempo.report.corrections import with_corrections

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


def assert_others_unchanged(before, after, names, tables):
    for table in tables:
        old, new = (getattr(result, table) for result in (before, after))
        others = (each[~each["track"].isin(names)].reset_index(drop=True) for each in (old, new))
        pd.testing.assert_frame_equal(*others, rtol=1e-9)


@pytest.mark.parametrize("method", ["kalman", "merge"])
def test_edits_leave_every_other_cargo_track_as_it_was(method):
    tracks = bt.simulate.runs_and_pauses(6, noise=bt.simulate.MIXED, rng=0).tracks
    edits = Edits([Edit("t0000", exclude=True), Edit("t0002", vertices=[1], states={2: "pause"})])
    before, after = (bt.parse_tracks(tracks, method=method, edits=each) for each in (None, edits))
    assert_others_unchanged(before, after, ["t0000", "t0002"], ["segments", "runs"])
    assert after.excluded.to_numpy().tolist() == [["t0000", "excluded by hand"]]
    assert "t0000" not in after.segments["track"].tolist()


def test_edits_leave_every_other_microtubule_as_it_was():
    tracks = bt.simulate.dynamic_instability(8, rng=0).tracks
    edits = Edits(
        [Edit("t0000", exclude=True), Edit("t0001", vertices=[]), Edit("t0002", seed=3.0)]
    )
    before, after = (bt.microtubule_events(tracks, edits=each) for each in (None, edits))
    assert before.events["rescue_probability"].between(0.001, 0.999).any()
    names = [edit.track for edit in edits.tracks]
    assert_others_unchanged(before, after, names, ["events", "microtubules"])


def test_a_state_set_by_hand_overrules_the_model_and_the_pause_speed(tracks):
    edits = Edits([Edit("stops", states={5: "diffusive"}), Edit("sits", states={5: "run"})])
    parsed = bt.parse_tracks(tracks, edits=edits)
    kinds = parsed.runs.groupby("track", observed=True)["kind"].agg(" ".join).to_dict()
    assert kinds == {"stops": "diffusive pause", "sits": "forward", "goes": "forward"}
    assert set(parsed.expected["track"]) == {"goes"}
    assert parsed.diagnostics["diffusion_coefficient"].isna().all()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"states": {5: "growth"}}, "'growth' is none of run, pause, diffusive"),
        ({"states": {25: "run"}}, "25 does not lie within one segment"),
        ({"states": {4: "run", 5: "pause"}}, "the segment at 5 has two states"),
        ({"seed": 0}, "only microtubules"),
    ],
)
def test_an_edit_that_cannot_be_applied_is_refused(tracks, keys, cause):
    with pytest.raises(InputError, match=f"track 'stops'.*{cause}"):
        bt.parse_tracks(tracks, edits=Edits([Edit("stops", **keys)]))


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


@pytest.fixture(scope="module")
def falls():
    """A fall of 0.4 um at 100 s, under the cut-off, and one of 4 um and a wait at 200 s."""
    path = ([0, 100, 110, 200, 220, 280, 400], [2, 7, 6.6, 11, 7, 7, 13])
    return tracks_of({"a": path}, times=np.arange(0.0, 400, 2), column="length")


def corrected(falls, **keys):
    return bt.microtubule_events(falls, edits=Edits([Edit("a", **keys)]))


@pytest.mark.parametrize(
    "keys", [{"vertices": [101, 110, 200, 220, 280]}, {"states": {105: "shortening"}}]
)
def test_a_catastrophe_drawn_by_hand_counts_though_it_fails_a_cut_off(falls, keys):
    def count(found):
        return found.per_condition.set_index("measure").at["catastrophe_frequency", "count"]

    assert (count(corrected(falls)), count(corrected(falls, **keys))) == (1, 2)


def test_moving_one_vertex_does_not_promote_a_small_fall_elsewhere(falls):
    first, second, *_ = corrected(falls).vertices["time"][1:]
    found = corrected(falls, vertices=[first, second, 201, 220, 280])
    assert found.transitions["kind"].tolist() == ["catastrophe", "rescue"]


@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ({"outcomes": {210: "seed"}}, "seed"),
        ({"seed": 6.8}, "seed"),
        ({"seed": 6.8, "outcomes": {210: "rescue"}}, "rescue"),
    ],
)
def test_a_turn_ends_as_it_is_said_to_and_so_does_the_wait_after_it(falls, keys, outcome):
    found = corrected(falls, **keys)
    assert found.transitions["kind"].tolist() == ["catastrophe", outcome]
    [wait] = found.events.query("start < 250 < end")["at_seed"]
    assert wait == (outcome == "seed")


def test_the_report_lists_what_was_applied_and_nothing_else(falls):
    blank = Report("Title", [], [], [], None, [], [], [], "")
    assert with_corrections(blank, corrected(falls, states=[])).findings == []
    report = with_corrections(blank, corrected(falls, states={105: "shortening"}, seed=0))
    assert report.findings[0].startswith("By hand, 1 track was corrected.")
    assert report.files[0].frame.to_numpy().tolist() == [
        ["a", "corrected", "shortening at 105", "0"]
    ]


def test_an_outcome_needs_a_turn(falls):
    with pytest.raises(InputError, match="50 does not lie within one shortening"):
        corrected(falls, outcomes={50: "rescue"})


def test_a_corrected_microtubule_counts_however_far_its_points_scatter(falls):
    found = corrected(falls, vertices=[])
    assert found.microtubules["scatter"].item() > found.settings.cutoffs.scatter_length
    assert found.excluded.empty


@pytest.mark.parametrize(
    ("method", "vertex", "cause"), [("fit", 200, "200 is not between"), ("rules", 100, "no fit")]
)
def test_a_microtubules_vertex_needs_a_fit_to_lie_on(histories, method, vertex, cause):
    with pytest.raises(InputError, match=f"track 'b'.*{cause}"):
        bt.microtubule_events(histories, method=method, edits=Edits([Edit("b", vertices=[vertex])]))
