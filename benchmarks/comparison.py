"""Time maps and comparisons, and measure how often tests err when nothing differs.

Run `python benchmarks/comparison.py [maps] [conditions] [errors] [apart]` with OMP_NUM_THREADS=1.
The peers of `maps` are s_gd2 and scikit-learn. Times are CPU time.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from inputs import clusters
from scipy.spatial.distance import pdist, squareform
from timing import ONE_THREAD, timed

from biotempo import parse_tracks, simulate
from biotempo.comparison import compare, sammon
from biotempo.data import Tracks
from biotempo.microtubules import microtubule_events
from biotempo.stats import SIGNIFICANCE

POINTS = 2000
CONDITIONS, REPLICATES, TRACKS, TRIALS = 150, 3, 4, 200


def point_clouds(rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {
        "8 clusters, 10-D": clusters(POINTS, rng),
        "one Gaussian, 10-D": rng.normal(size=(POINTS, 10)),
        "cube, 3-D": rng.random((POINTS, 3)),
    }


def peer_maps(matrix: np.ndarray, seed: int) -> dict[str, Callable[[], np.ndarray]]:
    import s_gd2
    from sklearn.manifold import MDS

    given = squareform(matrix)
    scaling = MDS(metric="precomputed", init="classical_mds", n_init=1, random_state=seed)
    return {
        "s_gd2": partial(s_gd2.mds_direct, len(matrix), given, 1 / given, random_seed=seed),
        "scikit-learn": partial(scaling.fit_transform, matrix),
    }


def maps(seed: int) -> None:
    rng = np.random.default_rng(seed)
    sammon(squareform(pdist(rng.random((500, 3)))))
    for name, cloud in point_clouds(rng).items():
        given = pdist(cloud)
        matrix = squareform(given)
        ours = {"biotempo": lambda matrix=matrix: sammon(matrix).coordinates}
        for rival, job in (ours | peer_maps(matrix, seed)).items():
            points, seconds = timed(job, 2)
            stress = ((given - pdist(points)) ** 2 / given).sum() / given.sum()
            print(f"{name:20} {rival:13} {seconds:6.2f} s  stress {stress:.6f}", flush=True)


def conditions(seed: int) -> None:
    """The tests, and then with the maps, whose bootstrap visits every pair 400 times."""
    for count in (10, 100):
        rates = {f"dose {each}": 2 + each % 7 / 3 for each in range(count)}
        tracks = simulate.microtubule_experiment(rates, count=TRACKS, points=200, rng=seed).tracks
        job = partial(compare, microtubule_events(tracks), executor=ONE_THREAD)
        tests, whole = (timed(partial(job, models=models), 3)[1] for models in ([], None))
        print(f"{count} conditions: {tests:.2f} s, and {whole:.2f} s with maps", flush=True)


def dealt(tracks: Tracks) -> Tracks:
    """Tracks of one kind, dealt out to conditions and replicates that therefore do not differ."""
    group = tracks.table["track"].cat.codes.astype(int) // TRACKS
    labels = {"condition": group // REPLICATES, "replicate": group % REPLICATES}
    columns = {name: codes.astype(str).astype("category") for name, codes in labels.items()}
    return replace(tracks, table=tracks.table.assign(**columns))


def errors(seed: int) -> None:
    """The share of small p-values, over all pairs of many conditions that are alike."""
    count = CONDITIONS * REPLICATES * TRACKS

    def traced(**options: float) -> object:
        simulated = simulate.dynamic_instability(count, rng=seed, **options)
        return microtubule_events(dealt(simulated.traced), method="traced")

    results = {
        "many events": traced(pause_frequency=0.3),
        "few events": traced(points=60, catastrophe_frequency=0.1, pause_frequency=0.05),
        "cargo": parse_tracks(dealt(simulate.runs_and_pauses(count, points=150, rng=seed).tracks)),
    }
    for name, result in results.items():
        for paired in (False, True):
            tests = compare(result, paired=paired, models=[]).tests
            for level in (SIGNIFICANCE, SIGNIFICANCE / 10):
                shares = (tests["p_value"] <= level).groupby(tests["measure"]).mean()
                print(
                    f"{name:12}{'paired' * paired:7} p <= {level:<6} {shares.mean():.2%}; "
                    f"worst {shares.max():.2%}, {shares.idxmax()}",
                    flush=True,
                )


def apart(seed: int) -> None:
    """How often the maps part two conditions that are alike."""
    rng = np.random.default_rng(seed)
    verdicts = []
    for _ in range(TRIALS):
        experiment = simulate.microtubule_experiment(
            {"a": 2, "b": 2}, count=10, replicate_spread=0.15, rng=rng
        )
        found = compare(microtubule_events(experiment.tracks))
        verdicts += [each.separations["apart"] for each in found.maps.values()]
    print(f"Apart on a map: {pd.concat(verdicts).mean():.1%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (maps, conditions, errors, apart)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments.seed)
