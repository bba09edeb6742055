"""Time microtubule events on one core beside skchange, and check the intervals.

Usage: python benchmarks/microtubules.py [--count 1000] [--seed N]
"""

import argparse
from dataclasses import replace

from timing import ONE_THREAD, seconds
from tracks import by_skchange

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


def segments_by_skchange(tracks):
    """With its default penalty, which assumes noise of unit variance."""
    series = tracks.table["x"].to_numpy().reshape(len(tracks), -1) / 0.05
    return [by_skchange(each, None) for each in series]


def time_methods(count, seed):
    tracks = bt.simulate.dynamic_instability(count, points=POINTS, rng=seed).tracks
    jobs = {
        "fit": lambda: microtubule_events(tracks, executor=ONE_THREAD),
        "rules": lambda: microtubule_events(tracks, method="rules", executor=ONE_THREAD),
        "skchange, segments only": lambda: segments_by_skchange(tracks),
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
