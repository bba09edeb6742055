"""Time microtubule events on one core beside skchange, and check the intervals.

Usage: python benchmarks/microtubules.py [--count 1000] [--seed N]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from skchange.detectors import SeededBinarySegmentation
from skchange.interval_scorers import ContinuousLinearTrendScore

import biotempo as bt
from biotempo.microtubules import microtubule_events

POINTS = 300
MEASURES = (
    "growth_rate",
    "shortening_rate",
    "shortening_rate_by_time",
    "catastrophe_frequency",
    "rescue_frequency",
)
EXPERIMENTS, MICROTUBULES = 200, 15


def seconds(work):
    """The least processor time of three runs, so that compilation does not count."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_methods(count, seed):
    tracks = bt.simulate.dynamic_instability(count, points=POINTS, rng=seed).tracks
    # skchange's penalty assumes noise of unit variance.
    series = tracks.table["x"].to_numpy().reshape(count, POINTS, 1) / 0.05
    detector = SeededBinarySegmentation(change_score=ContinuousLinearTrendScore())
    with ThreadPoolExecutor(1) as one:
        jobs = {
            "fit": lambda: microtubule_events(tracks, executor=one),
            "rules": lambda: microtubule_events(tracks, method="rules", executor=one),
            "skchange, segments only": lambda: [detector.fit_predict(each) for each in series],
        }
        for name, job in jobs.items():
            print(f"{name:<25}{seconds(job):6.2f} s")


def in_experiments(tracks):
    experiment = tracks.table["track"].cat.codes // MICROTUBULES
    return replace(tracks, table=tracks.table.assign(replicate=experiment.astype("category")))


def check_intervals(seed):
    """The truth is what the cut-offs make of a perfect tracing of all the experiments."""
    for interval in (0.5, 2):
        simulated = bt.simulate.dynamic_instability(
            EXPERIMENTS * MICROTUBULES,
            points=int(600 / interval),
            frame_interval=interval,
            rng=seed,
        )
        perfect = microtubule_events(simulated.traced, method="traced")
        truths = perfect.per_condition.set_index("measure")["value"]
        found = microtubule_events(in_experiments(simulated.tracks)).per_replicate
        for measure in MEASURES:
            rows, truth = found[found["measure"] == measure], truths[measure]
            bias = rows["value"].mean() / truth - 1
            covered = ((rows["low"] <= truth) & (truth <= rows["high"])).mean()
            print(
                f"{interval:>4} s  {measure:<25}{truth:6.3g}  bias {bias:+6.1%}  in {covered:.0%}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    time_methods(arguments.count, arguments.seed)
    check_intervals(arguments.seed)
