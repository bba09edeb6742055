"""Time Sammon maps and comparisons, and measure how often tests err when nothing differs.

Run `python benchmarks/comparison.py [maps] [speed] [errors]` with OMP_NUM_THREADS=1. The peers of
`maps` are s_gd2 and scikit-learn. Times are CPU time.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from biotempo import parse_tracks, simulate
from biotempo.comparison import compare, sammon
from biotempo.microtubules import microtubule_events
from biotempo.stats import SIGNIFICANCE

POINTS = 2000
TIME_IMPORTS = """
import time
start = time.process_time()
import numpy, pandas, scipy.stats, numba, matplotlib.figure
print(time.process_time() - start)
"""


def timed(job: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def point_clouds(rng: np.random.Generator) -> dict[str, np.ndarray]:
    centres = 3 * rng.normal(size=(8, 10))
    return {
        "8 clusters, 10-D": rng.normal(size=(POINTS, 10)) + rng.choice(centres, POINTS),
        "one Gaussian, 10-D": rng.normal(size=(POINTS, 10)),
        "cube, 3-D": rng.random((POINTS, 3)),
    }


def maps(seed: int) -> None:
    import s_gd2
    from sklearn.manifold import MDS

    rng = np.random.default_rng(seed)
    sammon(squareform(pdist(rng.random((500, 3)))))
    scaling = MDS(metric="precomputed", init="classical_mds", n_init=1, random_state=seed)
    for name, cloud in point_clouds(rng).items():
        given = pdist(cloud)
        matrix = squareform(given)
        rivals = {
            "biotempo": lambda matrix=matrix: sammon(matrix).coordinates,
            "s_gd2": partial(s_gd2.mds_direct, POINTS, given, 1 / given, random_seed=seed),
            "scikit-learn": partial(scaling.fit_transform, matrix),
        }
        for rival, job in rivals.items():
            seconds, points = timed(job)
            stress = ((given - pdist(points)) ** 2 / given).sum() / given.sum()
            print(f"{name:20} {rival:13} {seconds:6.2f} s  stress {stress:.6f}", flush=True)


def speed(seed: int) -> None:
    experiment = simulate.microtubule_experiment(count=38, points=300, rng=seed)
    events = microtubule_events(experiment.tracks)
    first, *later = (timed(partial(compare, events))[0] for _ in range(4))
    command = [sys.executable, "-c", TIME_IMPORTS]
    imports = min(float(subprocess.check_output(command)) for _ in range(3))
    print(
        f"{len(experiment.tracks):,} microtubules in 9 conditions: {min(later):.2f} s "
        f"({first:.2f} s on the first call). Importing the dependencies: {imports:.2f} s."
    )


def errors(seed: int, trials: int, chosen: list[str] | None) -> None:
    """Two conditions that are alike, in each design."""

    def microtubules(**design: float) -> object:
        experiment = simulate.microtubule_experiment({"a": 2, "b": 2}, count=10, rng=rng, **design)
        return microtubule_events(experiment.tracks)

    def cargo() -> object:
        experiment = simulate.cargo_experiment(
            {"a": 0.6, "b": 0.6}, count=5, replicate_spread=0.15, rng=rng
        )
        return parse_tracks(experiment.tracks)

    designs = {
        "3 v 3": lambda: compare(microtubules(replicate_spread=0.15)),
        "3 v 3, paired": lambda: compare(microtubules(preparation_spread=0.3), paired=True),
        "1 v 1, over tracks": lambda: compare(microtubules(replicates=1, replicate_spread=0)),
        "3 v 3, cargo": lambda: compare(cargo()),
    }
    for name, run in designs.items():
        if chosen and name not in chosen:
            continue
        rng = np.random.default_rng(seed)
        found = [run() for _ in range(trials)]
        tests = pd.concat([each.tests for each in found]).dropna(subset="p_value")
        raw = tests["p_value"] <= SIGNIFICANCE
        by_measure = raw.groupby(tests["measure"]).sum() / trials
        apart = pd.concat([one.separations for each in found for one in each.maps.values()])
        print(
            f"{name:20} p <= 0.05: {raw.mean():.1%} (worst {by_measure.max():.1%}, "
            f"{by_measure.idxmax()}); any adjusted: "
            f"{np.mean([len(each.significant) > 0 for each in found]):.1%}; "
            f"apart on a map: {apart['apart'].mean():.1%}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["maps", "speed", "errors"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--design", action="append", help="only these designs of `errors`")
    arguments = parser.parse_args()
    parts = {
        "maps": maps,
        "speed": speed,
        "errors": partial(errors, trials=arguments.trials, chosen=arguments.design),
    }
    for part in arguments.parts:
        parts[part](arguments.seed)
