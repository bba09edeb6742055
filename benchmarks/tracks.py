"""Accuracy and time of `parse_tracks` on one core, beside skchange, ruptures and pwlf.

Usage: python benchmarks/tracks.py [accuracy] [speed] [--seed N]

The peers need a penalty. Each gets the least that leaves 95% of the calibration tracks whole.
pwlf is told the true number of segments, and is so slow that it gets three tracks of one design.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
import pwlf
import ruptures
from skchange.detectors import SeededBinarySegmentation
from skchange.interval_scorers import ContinuousLinearTrendScore
from timing import ONE_THREAD, timed

import biotempo as bt
from biotempo import simulate

FRAME = 1 / 30
NOISES = {"white": simulate.WHITE, "mixed": simulate.MIXED, "tether": simulate.TETHER}
DESIGNS = {
    "runs and pauses": simulate.runs_and_pauses,
    "60 nm reversals": partial(simulate.reversals, distance=0.06),
    "40 nm reversals": partial(simulate.reversals, distance=0.04),
    "500 / 300 nm/s": partial(simulate.speed_changes, slow=0.3),
}


def series(tracks):
    """Positions in units of about the noise, one row a track."""
    return tracks.table["x"].to_numpy().reshape(len(tracks), -1) / 0.005


def by_skchange(x, penalty):
    score = ContinuousLinearTrendScore()
    return SeededBinarySegmentation(change_score=score, penalty=penalty).fit_predict(x[:, None])


def by_ruptures(x, penalty):
    return ruptures.KernelCPD("linear", min_size=2).fit_predict(np.diff(x), pen=penalty)[:-1]


def calibrated_penalty(peer, calibration):
    for penalty in 5 * 1.25 ** np.arange(60):
        if np.mean([len(peer(x, penalty)) == 0 for x in series(calibration)]) >= 0.95:
            break
    return penalty


def as_vertices(tracks, changes):
    last = len(tracks.table) // len(tracks) - 1
    return pd.concat(
        pd.DataFrame({"track": name, "time": np.r_[0, found, last] * FRAME})
        for name, found in zip(tracks.labels["track"], changes, strict=True)
    )


def peer_vertices(peer, penalty, tracks):
    return as_vertices(tracks, [peer(x, penalty) for x in series(tracks)])


def our_vertices(calibration, tracks):
    return bt.parse_tracks(tracks, calibration=calibration, executor=ONE_THREAD).vertices


def methods(noise, rng):
    calibration = simulate.still(20, noise=noise, rng=rng).tracks
    peers = {"skchange": by_skchange, "ruptures": by_ruptures}
    return {
        "biotempo": partial(our_vertices, calibration),
        "biotempo, uncalibrated": partial(our_vertices, None),
    } | {
        name: partial(peer_vertices, peer, calibrated_penalty(peer, calibration))
        for name, peer in peers.items()
    }


def f1(simulated, vertices):
    return simulate.change_scores(simulated.vertices, vertices, 3 * FRAME).f1


def accuracy(rng):
    rows, seconds = {}, {}
    for noise_name, noise in NOISES.items():
        parsers = methods(noise, rng)
        for design_name, design in DESIGNS.items():
            simulated = design(40, noise=noise, rng=rng)
            runs = {name: timed(partial(f, simulated.tracks), 1) for name, f in parsers.items()}
            rows[design_name, noise_name] = {n: f1(simulated, run[0]) for n, run in runs.items()}
            seconds[design_name, noise_name] = {name: run[1] for name, run in runs.items()}
    print("F1 of changes, within 3 frames, on 40 tracks of 600 points")
    print(pd.DataFrame(rows).T.sort_index().round(3).to_string())
    print("Median seconds:", pd.DataFrame(seconds).median(axis=1).round(3).to_dict())

    simulated = simulate.runs_and_pauses(3, noise=simulate.WHITE, rng=rng)
    counts = simulated.vertices.groupby("track", observed=True).size() - 1
    fits = [pwlf.PiecewiseLinFit(np.arange(len(x)), x, seed=0) for x in series(simulated.tracks)]
    changes, spent = timed(
        lambda: [fit.fitfast(count)[1:-1] for fit, count in zip(fits, counts, strict=True)], 1
    )
    score = f1(simulated, as_vertices(simulated.tracks, changes))
    print(f"pwlf, runs and pauses in white noise: F1 {score:.3f}, {spent / 3:.1f} s a track")


def speed(rng):
    parsers, rows = methods(simulate.MIXED, rng), {}
    for count, points in ((1, 500), (200, 500), (2000, 500), (1, 50_000), (1, 500_000)):
        tracks = simulate.runs_and_pauses(
            count, points=points, noise=simulate.MIXED, rng=rng
        ).tracks
        rows[f"{count} x {points:,}"] = {
            name: timed(partial(parse, tracks), 1 if count * points > 2e5 else 3)[1]
            for name, parse in parsers.items()
        }
    table = pd.DataFrame(rows).T
    for name in ("biotempo", "biotempo, uncalibrated"):
        table[f"skchange / {name}"] = table["skchange"] / table[name]
    print("Seconds, on runs and pauses in mixed noise; ours include learning the model")
    print(table.round(3).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"accuracy": accuracy, "speed": speed}[part](np.random.default_rng(arguments.seed))
