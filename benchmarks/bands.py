"""Accuracy, speed and memory of `estimate_bands`, beside per-gene scikit-learn processes.

Run on one core: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/bands.py PART [FILE...]
The parts on accuracy read the given time courses, or else simulate one.
"""

import argparse
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import ndtri, stdtrit
from timing import ONE_THREAD, in_new_process, peak_megabytes, seconds

from biotempo import simulate
from biotempo.bands import estimate_bands, suggest_times, validate_bands
from biotempo.bands.measurements import Measurements
from biotempo.io.courses import read_time_course

LEVELS = (np.arange(100) + 0.5) / 100
BAND = [0.025, 0.5, 0.975]
SCORED = 100
PANELS, PANEL_SIZE = 12, 4


def scikit_learn(times, means, unseen, levels):
    """A Matern process with white noise, fitted to each feature."""
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    signal = kernels.ConstantKernel(1, (0.01, 100)) * kernels.Matern(0.3, (0.03, 10), nu=1.5)
    model = GaussianProcessRegressor(
        signal + kernels.WhiteKernel(0.2, (1e-3, 10)), normalize_y=True
    )
    quantiles, span = [], np.ptp(times)
    for row in means:
        with warnings.catch_warnings(action="ignore"):
            model.fit(times[:, None] / span, row)
        mean, sd = model.predict(unseen[:, None] / span, return_std=True)
        quantiles.append(mean[:, None] + sd[:, None] * ndtri(levels))
    return np.array(quantiles)


def means_of(course):
    return Measurements.of(course, "linear", "The benchmark").means


def at_times(course, times):
    return course.with_samples(course.samples["time"].isin(times).to_numpy())


def some_features(course, count):
    """A seeded sample of the features with no missing value, numbered since names may repeat."""
    values = course.values.dropna().reset_index(drop=True).rename(index=str)
    values = values.sample(min(count, len(values)), random_state=0)
    return replace(course, values=values, raw=None, symbols=None)


def fit_and_predict(course, **options):
    times = np.linspace(*course.times[[0, -1]], 100)
    return estimate_bands(course, executor=ONE_THREAD, **options).quantiles(times, BAND)


def scored(quantiles, withheld):
    """The 95% band's coverage, and half the CRPS."""
    misses = withheld[..., None] - quantiles
    held = np.mean((misses[..., 2] >= 0) & (misses[..., -3] <= 0))
    return held, np.maximum(LEVELS * misses, (LEVELS - 1) * misses).mean()


def panels(courses):
    """As `accuracy`, for a few responsive features at a time, and both halves of the times."""
    for name, whole in courses.items():
        spread = np.nanstd(means_of(whole), axis=1)
        responsive = np.argsort(-spread)[: max(len(spread) // 4, PANELS * PANEL_SIZE)]
        course = some_features(
            replace(whole, values=whole.values.iloc[responsive]), PANELS * PANEL_SIZE
        )
        times, means, scores = course.times, means_of(course), []
        for first in (1, 2):
            hidden = np.isin(times, times[first:-1:2])
            kept, unseen = at_times(course, times[~hidden]), times[hidden]
            parts = [replace(kept, values=kept.values[at::PANELS]) for at in range(PANELS)]
            ours = np.stack([estimate_bands(part).quantiles(unseen, LEVELS) for part in parts], 1)
            peer = scikit_learn(kept.times, means[:, ~hidden], unseen, LEVELS)
            predictions = (
                ours.reshape(peer.shape),
                peer,
                estimate_bands(kept).quantiles(unseen, LEVELS),
            )
            scores.append([scored(quantiles, means[:, hidden]) for quantiles in predictions])
        (held, crps), (peer_held, peer_crps), (together, _) = np.mean(scores, axis=0)
        print(
            f"{name} | held {held:.0%} | as one panel {together:.0%} | peer {peer_held:.0%} "
            f"| CRPS {crps / peer_crps:.2f}"
        )


def repeats(courses):
    """At the measured times: bands from half of the replicates, against the other half."""
    for name, course in courses.items():
        place = course.samples.groupby("time").cumcount().to_numpy()
        half = min((place.max() + 1) // 2, 3)
        seen = course.with_samples(place < half)
        again = means_of(course.with_samples(place // half == 1))
        quantiles = estimate_bands(seen).quantiles(seen.times, LEVELS)
        summary = seen.by_time
        margins = np.outer(
            np.sqrt(2 * summary.variance / half), stdtrit(summary.freedom[0], LEVELS)
        )
        held, crps = scored(quantiles, again)
        plain_held, plain = scored(summary.means[..., None] + margins[:, None], again)
        print(f"{name} | held {held:.0%} | t interval {plain_held:.0%} | CRPS {crps / plain:.2f}")


def accuracy(courses):
    """Every other time withheld: the 95% band's coverage, and the CRPS over scikit-learn's."""
    for name, whole in courses.items():
        course = some_features(whole, 2000)
        times, means = course.times, means_of(course)[:SCORED]
        hidden = np.isin(times, times[1:-1:2])
        kept, unseen = at_times(course, times[~hidden]), times[hidden]
        published = estimate_bands(kept, method="inflexion", features=kept.values.index[:SCORED])
        predictions = {
            "scikit-learn": scikit_learn(kept.times, means[:, ~hidden], unseen, LEVELS),
            "gp": estimate_bands(kept).quantiles(unseen, LEVELS)[:SCORED],
            "inflexion": published.quantiles(unseen, LEVELS),
        }
        scores = {key: scored(found, means[:, hidden]) for key, found in predictions.items()}
        peer = scores["scikit-learn"][1]
        print(
            name, *(f"| {key} {held:.0%} {crps / peer:.2f}" for key, (held, crps) in scores.items())
        )


def coverage(courses):
    """The paper's check: every other time withheld, and then all but every third."""
    for name, whole in courses.items():
        course, times = some_features(whole, 500), whole.times
        for method in ("gp", "inflexion"):
            for label, bands in (
                ("features", estimate_bands(course, method=method)),
                ("PC1", estimate_bands(whole, method=method, components=1)),
            ):
                for step in (2, 3):
                    withhold = np.setdiff1d(times[:-1], times[::step])
                    print(
                        name,
                        method,
                        label,
                        f"1 in {step}",
                        validate_bands(bands, withhold=withhold),
                    )


def choices(courses):
    """From 5 even times, one assay at a time: the error of straight lines, over even spacing's.

    Errors are averaged over the budgets from 6 to half of the times, or 14 at most.
    """
    for name, whole in courses.items():
        course = some_features(whole, 300)
        times, means = course.times, means_of(course)
        counts = range(5, np.clip(len(times) // 2 + 1, 7, 14) + 1)
        start, *evens = (
            times[np.linspace(0, len(times) - 1, n).round().astype(int)] for n in counts
        )
        even = sum(interpolation_error(times, means, chosen) for chosen in evens)
        ratios = dict.fromkeys(("change", "width", "area"), 0)
        for criterion in ratios:
            chosen = start
            for _ in evens:
                best = suggest_times(
                    at_times(course, chosen), candidates=times, criterion=criterion
                )
                chosen = np.union1d(chosen, best.times)
                ratios[criterion] += interpolation_error(times, means, chosen) / even
        print(name, *(f"| {key} {ratio:.2f}" for key, ratio in ratios.items()))


def interpolation_error(times, means, chosen):
    known = np.isin(times, chosen)
    lines = [np.interp(times[~known], times[known], row[known]) for row in means]
    return np.sqrt(np.mean((lines - means[:, ~known]) ** 2))


def peer_seconds(course):
    """scikit-learn fits each feature apart, so its time is scaled up from that of a few."""
    some, grid = means_of(course)[:SCORED], np.linspace(*course.times[[0, -1]], 100)
    taken = seconds(partial(scikit_learn, course.times, some, grid, BAND), 2)
    return {"scikit-learn": taken * len(course.values) / len(some)}


def speed(_):
    """A fit, and three quantiles at 100 times."""
    course = simulate.responses(9335, times=range(16), rng=0).course
    ours, peer = seconds(partial(fit_and_predict, course)), peer_seconds(course)["scikit-learn"]
    print(f"9,335 x 16: {ours:.2f} s; scikit-learn {peer:.0f} s ({peer / ours:.0f}x)")
    for count, replicates in ((8, 1), (16, 1), (64, 1), (256, 1), (16, 3)):
        course = simulate.responses(64, times=range(count), replicates=replicates, rng=0).course
        taken = seconds(partial(estimate_bands, course, method="inflexion", executor=ONE_THREAD))
        print(f"inflexion, {count} times x {replicates}: {1000 * taken / 64:.2f} ms a feature")


def genome(replicates, missing):
    course = simulate.responses(60_000, times=range(50), replicates=replicates, rng=0).course
    gaps = np.random.default_rng(0).random(course.values.shape) < missing
    course = replace(course, values=course.values.mask(gaps))
    return seconds(partial(fit_and_predict, course), 1), peak_megabytes()


def memory(_):
    """The peak of a fresh process, on Linux."""
    for replicates, missing in ((1, 0), (1, 0.1), (3, 0)):
        taken, peak = in_new_process(genome, replicates, missing)
        print(f"60,000 x 50 x {replicates}, {missing:.0%} missing: {taken:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    every = (accuracy, panels, repeats, coverage, choices, speed, memory)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--samples", type=Path, help="a sample sheet for the files")
    arguments = parser.parse_args()
    read = {
        file.name: read_time_course(file, samples=arguments.samples) for file in arguments.files
    }
    given = {
        f"{name} {condition}": course.select(condition)
        for name, course in read.items()
        for condition in course.conditions
    }
    simulated = simulate.responses(times=range(25), replicates=6, rng=0).course
    parts[arguments.part](given or {"simulated": simulated})
