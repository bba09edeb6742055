"""Simulated inputs for `run.py`. A scale of 1 is what a user usually brings."""

import numpy as np
import pandas as pd

from biotempo import simulate
from biotempo.data.kymograph import Kymograph


def cargo(scale):
    count = round(200 * scale)
    return simulate.runs_and_pauses(count, points=500, noise=simulate.MIXED, rng=0).tracks


def still_cargo():
    return simulate.still(20, noise=simulate.MIXED, rng=1).tracks


def microtubules(scale):
    return simulate.dynamic_instability(round(100 * scale), points=300, rng=0)


def experiment(scale):
    """Microtubules in 9 conditions of 3 replicates."""
    return simulate.microtubule_experiment(count=round(20 * scale), points=300, rng=0).tracks


def long_course(features, length=36):
    breaks = (length // 3, 2 * length // 3)
    return simulate.rewired_modules(round(features), length=length, breaks=breaks, rng=0).course


def phased_course(scale):
    return long_course(6000 * scale)


def responses(scale):
    return simulate.responses(round(10_000 * scale), times=range(16), rng=0).course


def clusters(count, rng):
    """Points in 8 clusters, in 10 dimensions."""
    centres = 3 * rng.normal(size=(8, 10))
    return rng.normal(size=(count, 10)) + rng.choice(centres, count)


def points(scale):
    return pd.DataFrame(clusters(round(200 * scale), np.random.default_rng(0))).add_prefix("m")


def track_file(tracks, path):
    table = tracks.table.rename(columns={"time": "time (s)", "x": "x (um)"})
    table.round(5).to_csv(path, index=False)
    return path


def course_file(course, path):
    names = [f"{row.time:g}h_rep{row.replicate}" for row in course.samples.itertuples()]
    course.values.set_axis(names, axis=1).round(5).to_csv(path)
    return path


def size_of(data):
    if isinstance(data, Kymograph):
        return "{:,} frames × {:,} pixels".format(*data.image.shape)
    if hasattr(data, "samples"):
        return "{:,} features x {} samples".format(*data.values.shape)
    if hasattr(data, "table"):
        return f"{len(data):,} tracks x {len(data.table) // len(data)} points"
    return f"{len(data):,} points"
