"""Time microtubule events on one core beside skchange, and check the intervals.

Usage: python benchmarks/microtubules.py [--count 1000] [--experiments 200] [--seed N]
"""

import argparse
from dataclasses import replace

import numpy as np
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
MICROTUBULES = 15
IN_CELLS = {"growth_rate": 10, "shortening_rate": 18, "catastrophe_frequency": 2, "points": 90}
RESCUES = {
    "never rescued": {"rescue_frequency": 0},
    "sometimes rescued": {"rescue_frequency": 3},
    "mostly rescued": {"rescue_frequency": 10, "catastrophe_frequency": 0.6},
    "in cells": {"rescue_frequency": 4, "start_length": 100, **IN_CELLS},
}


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


def in_experiments(tracks, size=MICROTUBULES):
    experiment = (tracks.table["track"].cat.codes // size).astype(str).astype("category")
    return replace(tracks, table=tracks.table.assign(condition=experiment))


def score(label, table, measure, truth):
    rows = table[table["measure"] == measure]
    covered = ((rows["low"] <= truth) & (truth <= rows["high"])).mean()
    mean = rows["value"].mean()
    bias = f"bias {mean / truth - 1:+6.1%}" if truth else f"mean {mean:6.3f}"
    print(f"{label:<30}{measure:<25}{truth:6.3g}  {bias}  in {covered:.0%}")


def check_intervals(experiments, seed):
    """The truth is what the cut-offs make of a perfect tracing of all the experiments."""
    for interval in (0.5, 2):
        simulated = bt.simulate.dynamic_instability(
            experiments * MICROTUBULES,
            points=int(600 / interval),
            frame_interval=interval,
            rng=seed,
        )
        perfect = microtubule_events(simulated.traced, method="traced")
        truths = perfect.per_condition.set_index("measure")["value"]
        found = microtubule_events(in_experiments(simulated.tracks)).per_condition
        for measure in MEASURES:
            score(f"{interval} s", found, measure, truths[measure])


def check_hidden_seeds(experiments, seed):
    """Lengths include 2 to 5 um of seed. The truth is a perfect tracing with the seeds known."""
    rng = np.random.default_rng(seed)
    for label, settings in RESCUES.items():
        simulated = bt.simulate.dynamic_instability(experiments * MICROTUBULES, rng=rng, **settings)
        perfect = microtubule_events(simulated.traced, method="traced", seeds="zero")
        truth = perfect.per_condition.set_index("measure")["value"]["rescue_frequency"]
        tracks, table = simulated.tracks, simulated.tracks.table
        seeds = rng.uniform(2, 5, len(tracks))[table["track"].cat.codes]
        hidden = replace(tracks, table=table.assign(x=table["x"] + seeds))
        for name, each in (("at zero", tracks), ("hidden", hidden)):
            found = microtubule_events(in_experiments(each))
            score(f"{label}, {name}", found.per_condition, "rescue_frequency", truth)


def check_ageing(experiments, seed):
    """Experiments of 30 microtubules, filmed for 10 min from the start of growth or from later."""
    for steps in (1, 3):
        for delay in (0, 600):
            tracks = bt.simulate.dynamic_instability(
                experiments * MICROTUBULES,
                catastrophe_steps=steps,
                rescue_frequency=0,
                start_length=0,
                points=POINTS + delay // 2,
                rng=seed,
            ).tracks
            filmed = tracks.table[tracks.table["time"] >= delay].reset_index(drop=True)
            fits = microtubule_events(in_experiments(replace(tracks, table=filmed), 30)).ageing
            for measure, truth in (("ageing_shape", steps), ("growth_lifetime", 200)):
                score(f"{steps} steps, from {delay} s", fits, measure, truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--experiments", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    time_methods(arguments.count, arguments.seed)
    check_intervals(arguments.experiments, arguments.seed)
    check_hidden_seeds(arguments.experiments, arguments.seed)
    check_ageing(arguments.experiments, arguments.seed)
