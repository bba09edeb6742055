"""Redraw Figures 5 and 6 of Petrov et al. (2007) on simulated tracks, and time their method.

Usage: python benchmarks/paper_figures.py FOLDER [--only figures|errors|timing] [--seed N]
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from timing import ONE_THREAD, seconds

import biotempo as bt
from biotempo.plot.style import labelled_axes
from biotempo.transport.options import MergeSettings
from biotempo.transport.validation import parsing_accuracy

TRACKS = 40
TOLERANCE = 0.1  # s
NOISES = {"uncorrelated": bt.simulate.WHITE, "correlated": bt.simulate.TETHER}
# Each method's colour and options.
METHODS = {
    "kalman": ("#0072b2", {}),
    "merge": ("#d55e00", {"method": "merge"}),
    "merge narrow": ("#009e73", {"method": "merge", "merge": MergeSettings(band="narrow")}),
}
# Each way to choose the number of segments, and whether it has calibration tracks.
RULES = {
    "wide": (MergeSettings(), True),
    "wide, uncalibrated": (MergeSettings(), False),
    "narrow": (MergeSettings(band="narrow"), True),
    "prior 10": (MergeSettings(prior=10), False),
}
LINES = {"uncorrelated": "o-", "correlated": "s--"}
# Each figure's axis, its sizes, and its design at a size.
FIGURES = {
    5: (
        "Length of reversal (nm)",
        (10, 15, 20, 30, 40, 50, 60, 80, 100),
        lambda size: partial(bt.simulate.reversals, distance=size / 1000),
    ),
    6: (
        "Difference in velocity (nm/s)",
        (25, 50, 75, 100, 150, 200, 250, 300, 400),
        lambda size: partial(bt.simulate.speed_changes, slow=0.5 - size / 1000),
    ),
}
# The only values that the paper's text gives: Figure 5, under uncorrelated noise.
PUBLISHED = {20: 0.3, 40: 0.9}
LENGTHS = (600, 6_000, 60_000)


def score_designs(seed):
    rng = np.random.default_rng(seed)
    rows = []
    for (figure, (_, sizes, design)), (name, noise) in product(FIGURES.items(), NOISES.items()):
        calibration = bt.simulate.still(noise=noise, rng=rng).tracks
        for size in sizes:
            truth = design(size)(TRACKS, noise=noise, rng=rng)
            for method, (_, options) in METHODS.items():
                parsed = bt.parse_tracks(truth.tracks, calibration=calibration, **options)
                changes = bt.simulate.change_scores(truth.vertices, parsed.vertices, TOLERANCE)
                accuracy = parsing_accuracy(parsed.segments).accuracy
                rows.append((figure, name, size, method, accuracy, changes.recall))
    return pd.DataFrame(rows, columns=["figure", "noise", "size", "method", "accuracy", "found"])


def draw(scores, number):
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    measures = {"accuracy": "Three segments in the right order", "found": "True changes found"}
    for ax, (measure, label) in zip(figure.subplots(1, 2), measures.items(), strict=True):
        labelled_axes(ax, FIGURES[number][0], label).set_ylim(-0.03, 1.03)
        for (method, noise), rows in scores.groupby(["method", "noise"]):
            style = {"color": METHODS[method][0], "markersize": 4, "label": f"{method}, {noise}"}
            ax.plot(rows["size"], rows[measure], LINES[noise], **style)
    left, right = figure.axes
    left.set_xlim(right.get_xlim())
    if number == 5:
        left.plot(list(PUBLISHED), list(PUBLISHED.values()), "k*", label="paper, uncorrelated")
    figure.legend(
        *left.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False
    )
    return figure


def score_errors(seed):
    """How often still tracks are split, and how often 95% velocity intervals hold the truth."""
    rng = np.random.default_rng(seed)
    rows = []
    for name, noise in NOISES.items():
        calibration = bt.simulate.still(noise=noise, rng=rng).tracks
        still = bt.simulate.still(10 * TRACKS, noise=noise, rng=rng)
        runs = bt.simulate.runs_and_pauses(2 * TRACKS, noise=noise, rng=rng)
        for rule, (settings, calibrated) in RULES.items():
            options = {"merge": settings, "calibration": calibration if calibrated else None}
            quiet, moving = (
                bt.parse_tracks(each.tracks, method="merge", **options) for each in (still, runs)
            )
            split = np.mean(quiet.curves.choices["segments"] > 1)
            f1 = bt.simulate.change_scores(runs.vertices, moving.vertices, TOLERANCE).f1
            rows.append((name, rule, split, f1, coverage(runs, moving), coverage(still, quiet)))
    columns = ["noise", "rule", "still_split", "runs_f1", "runs_covered", "still_covered"]
    return pd.DataFrame(rows, columns=columns)


def coverage(truth, parsed):
    paths, inside = truth.vertices.groupby("track"), []
    for name, own in parsed.segments.groupby("track"):
        path = paths.get_group(name)
        start, end = np.interp(own[["start", "end"]].T, path["time"], path["distance"])
        miss = own["velocity"] - (end - start) / own["duration"]
        inside += list(miss.abs() <= 1.96 * own["velocity_se"])
    return np.mean(inside)


def time_methods(seed):
    import pwlf

    calibration = bt.simulate.still(rng=seed).tracks
    rows = []
    parse = partial(bt.parse_tracks, calibration=calibration, method="merge", executor=ONE_THREAD)
    for count, points in [*product([1], LENGTHS), (100, 600)]:
        tracks = bt.simulate.speed_changes(count, points=points, rng=seed).tracks
        rows.append(("merge", count, points, seconds(partial(parse, tracks), 3)))
    truth = bt.simulate.speed_changes(1, rng=seed)
    peer = pwlf.PiecewiseLinFit(truth.tracks.table["time"], truth.tracks.table["x"], seed=seed)
    # The faster of pwlf's two searches. It cannot choose the number of segments, so is told.
    rows.append(("pwlf", 1, 600, seconds(partial(peer.fitfast, len(truth.vertices) - 1), 1)))
    return pd.DataFrame(rows, columns=["method", "tracks", "points", "seconds"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where figures and tables are written")
    parser.add_argument("--only", choices=["figures", "errors", "timing"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.only in (None, "figures"):
        scores = score_designs(options.seed)
        scores.to_csv(options.folder / "accuracy.csv", index=False)
        for number, own in scores.groupby("figure"):
            bt.plot.save(draw(own, number), options.folder / f"figure-{number}.png")
        print(
            scores.pivot(index=["figure", "size"], columns=["noise", "method"]).round(2).to_string()
        )
    if options.only in (None, "errors"):
        errors = score_errors(options.seed)
        errors.to_csv(options.folder / "errors.csv", index=False)
        print(errors.round(3).to_string(index=False))
    if options.only in (None, "timing"):
        times = time_methods(options.seed)
        times.to_csv(options.folder / "timing.csv", index=False)
        print(times.to_string(index=False))


if __name__ == "__main__":
    main()
