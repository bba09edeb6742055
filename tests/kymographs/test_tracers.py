from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

import biotempo as bt

ROWS, COLUMNS = np.arange(200), np.arange(120)
SAWTOOTH = np.interp(ROWS, [0, 80, 90, 170, 178, 199], [30, 90, 30, 80, 30, 45])


def kymograph(image):
    return bt.read_kymograph(image, pixel_size=1, frame_interval=1)


def noisy(signal, noise=0.2):
    return signal + np.random.default_rng(0).normal(0, noise, (len(ROWS), len(COLUMNS)))


def lines(*paths, width=1.3):
    return np.nansum(np.exp(-0.5 * ((COLUMNS - np.array(paths)[..., None]) / width) ** 2), axis=0)


def lattice(tip):
    return ndtr((tip[:, None] - COLUMNS) / 1.2)


def paths_of(tracks):
    table = tracks.table.pivot(index="track", columns="time", values="x")
    return table.reindex(columns=ROWS).to_numpy()


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_tip_is_followed_whichever_way_it_grows_and_whether_bright_or_dark(way, sign):
    tracks = bt.trace_tip(kymograph(sign * noisy(lattice(SAWTOOTH))[:, ::way]))
    expected = SAWTOOTH if way == 1 else COLUMNS[-1] - SAWTOOTH
    assert abs(paths_of(tracks)[0] - expected).mean() < 0.4
    assert set(tracks.table["polarity"]) == {way}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "vertices",
    [([0, 60, 85, 199], [95, 104, 15, 25]), ([0, 150, 154, 199], [15, 90, 78, 100])],
    ids=["mostly lost", "mostly gained"],
)
def test_growth_is_told_from_shortening_whatever_the_net_change(vertices, sign):
    tracks = bt.trace_tip(kymograph(sign * noisy(lattice(np.interp(ROWS, *vertices)))))
    assert set(tracks.table["polarity"]) == {1}


def test_a_bright_lattice_that_only_shortens_is_not_turned_round():
    assert set(bt.trace_tip(kymograph(noisy(lattice(100 - 0.4 * ROWS)))).table["polarity"]) == {1}


def test_a_dark_lattice_that_only_grows_needs_saying_so():
    image = kymograph(-noisy(lattice(20 + 0.4 * ROWS)))
    assert set(bt.trace_tip(image, lattice="dark").table["polarity"]) == {1}


@pytest.mark.parametrize(("width", "height"), [(1.3, 2.5), (2.5, 1.2)], ids=["debris", "crossing"])
def test_what_lands_beside_a_paused_tip_does_not_hold_its_trace(width, height):
    tip = np.interp(ROWS, [0, 60, 140, 199], [30, 55, 55, 80])
    intruder = height * lines(np.where((ROWS >= 80) & (ROWS < 120), 61, np.nan), width=width)
    tracks = bt.trace_tip(kymograph(noisy(lattice(tip) + intruder)))
    assert "shortening" not in set(bt.microtubule_events(tracks).events["kind"])
    assert abs(paths_of(tracks)[0] - tip).max() < 2
    assert tracks.per_track["doubtful_share"].item() >= 40 / len(ROWS)


def test_a_seed_is_given_only_where_the_image_shows_one():
    unlabelled = bt.trace_tip(kymograph(noisy(lattice(SAWTOOTH) - lattice(0 * ROWS + 30))))
    assert unlabelled.table["seed_x"].iloc[0] == pytest.approx(30, abs=1.5)
    assert "seed_x" not in bt.trace_tip(kymograph(noisy(lattice(SAWTOOTH)))).table


def test_comets_are_not_taken_for_a_lattice_but_a_bright_tip_on_one_is():
    is_growing = np.gradient(SAWTOOTH) > 0
    comets = sum(np.exp(-lag / 2) * lines(SAWTOOTH - lag) for lag in range(8)) * is_growing[:, None]
    with pytest.raises(bt.InputError, match="no lattice behind them"):
        bt.trace_tip(kymograph(noisy(comets)))
    tracks = bt.trace_tip(kymograph(noisy(lattice(SAWTOOTH) + comets / 3)))
    assert np.median(abs(paths_of(tracks)[0] - SAWTOOTH)) < 1.5


def test_a_comet_that_outlasts_its_image_or_runs_off_it_is_censored():
    def comet(start, end, x):
        return np.where((start <= ROWS) & (end > ROWS), x + ROWS - start, np.nan)

    image = noisy(lines(comet(10, 60, 10), comet(70, 130, 80), comet(160, 200, 10)))
    found = bt.comet_dynamics(bt.trace_particles(kymograph(image)))
    assert found.comets["censored"].tolist() == [False, True, True]


def test_a_simulated_microtubule_gives_its_growth_rate_and_a_fair_precision():
    simulated = bt.simulate.microtubule_kymograph(growth_rate=3, rate_spread=0, rng=1)
    tracks = bt.trace_tip(simulated.kymograph)
    dynamics = bt.microtubule_events(tracks).per_condition.set_index("measure")["value"]
    assert dynamics["growth_rate"] == pytest.approx(3, rel=0.05)
    misses = abs(tracks.table["x"] - simulated.truth.table["x"])
    assert np.mean(misses < 2 * tracks.per_track["precision"].item()) > 0.9


@pytest.mark.parametrize("sign", [1, -1])
def test_particles_keep_their_identities_through_crossings(sign):
    truth = [10 + 0.5 * ROWS, 0 * ROWS + 45.0, 110 - 0.5 * ROWS]
    tracks = bt.trace_particles(kymograph(sign * noisy(lines(*truth))))
    assert abs(paths_of(tracks) - truth).max() < 2
    assert tracks.per_track["doubtful_share"].between(0.03, 0.3).all()
    assert not tracks.per_track["traced"].any()


def test_a_particle_lands_and_leaves_when_it_does():
    path = np.where((ROWS >= 50) & (ROWS < 120), 0.7 * ROWS, np.nan)
    times = bt.trace_particles(kymograph(noisy(lines(path)))).table["time"]
    assert [times.min(), times.max()] == pytest.approx([50, 119], abs=1)


@pytest.mark.parametrize("step", [1, 2])
def test_a_diffusing_particle_is_followed_and_not_smoothed(step):
    walk = np.random.default_rng(3).normal(0, step, len(ROWS)).cumsum()
    walk += 60 - walk.mean()
    (found,) = paths_of(bt.trace_particles(kymograph(noisy(lines(walk)))))
    assert np.std(np.diff(found)) == pytest.approx(np.std(np.diff(walk)), rel=0.1)


def test_a_wide_or_trailing_line_is_one_particle():
    path = 30 + 0.3 * ROWS
    comet = sum(np.exp(-lag / 3) * lines(path - lag) for lag in range(15))
    for image in (lines(path, width=4), comet):
        assert len(bt.trace_particles(kymograph(noisy(image, 0.03)))) == 1


def test_a_crowd_is_traced_where_the_simulator_put_it():
    simulated = bt.simulate.cargo_kymograph(rng=2)
    found = bt.trace_particles(simulated.kymograph).table
    pairs = simulated.truth.table.merge(found, on="time")
    misses = abs(pairs["x_x"] - pairs["x_y"]).groupby([pairs["time"], pairs["track_x"].astype(str)])
    assert (misses.min() < 0.3).sum() > 0.93 * max(len(found), len(simulated.truth.table))


@pytest.mark.parametrize("trace", [bt.trace_tip, bt.trace_particles])
@pytest.mark.parametrize("photons", [0, 0.02, 0.3, 50])
def test_noise_gives_no_track_however_few_its_photons(trace, photons):
    blank = np.random.default_rng(0).poisson(photons, (200, 120))
    with pytest.raises(bt.InputError, match="stands out from the noise"):
        trace(kymograph(blank))


def test_faint_streaks_in_the_background_seldom_pass_for_particles():
    rng, traced = np.random.default_rng(0), 0
    streaks = 0.6 * lines(*(0 * ROWS + x for x in (30.0, 60.0, 90.0)))
    for _ in range(20):
        with suppress(bt.InputError):
            traced += len(bt.trace_particles(kymograph(rng.normal(streaks))))
    assert traced <= 6  # a tenth of the streaks


def test_a_hot_pixel_changes_nothing():
    for trace, signal in {
        bt.trace_tip: lattice(SAWTOOTH),
        bt.trace_particles: lines(SAWTOOTH),
    }.items():
        image = noisy(signal)
        before = paths_of(trace(kymograph(image)))
        image[50, 40] = 1e6
        assert paths_of(trace(kymograph(image))) == pytest.approx(before, abs=0.5)


def test_scales_turn_pixels_and_rows_into_um_and_s():
    image = replace(kymograph(noisy(lines(10 + 0.5 * ROWS))), pixel_size=0.1, frame_interval=2.0)
    last = bt.trace_particles(image).table.iloc[-1]
    assert (last["time"], last["x"]) == pytest.approx((398, 10.95), abs=0.1)
    with pytest.raises(bt.InputError, match="read_kymograph"):
        bt.trace_particles(image, pixel_size=1)
