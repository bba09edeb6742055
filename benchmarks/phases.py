"""Accuracy, speed and memory of `find_phases`, beside ruptures, changeforest and igraph.

Run on one core: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/phases.py PART
"""

import argparse
from collections import defaultdict
from functools import partial

import igraph
import numpy as np
import ruptures
from changeforest import Control, changeforest
from inputs import long_course
from scipy.stats import rankdata
from timing import ONE_THREAD, in_new_process, peak_megabytes, seconds

from biotempo import simulate
from biotempo.io.courses import read_time_course
from biotempo.phases import find_phases
from biotempo.phases.network.distances import neighbours, possible_segments
from biotempo.phases.network.similarity import edge_threshold
from biotempo.phases.profiles import Profiles
from biotempo.phases.result import spans
from biotempo.simulate.courses import as_course

PROPERTIES = ("density", "degree", "closeness", "betweenness")
COMPONENTS = 5
STEP_TIME = 6

# Each design, and how many samplings a found break may be from a true one.
DESIGNS = {
    "paper's design": (simulate.switching_profiles, 1),
    "paper's design, noise 1": (partial(simulate.switching_profiles, noise=1.0), 1),
    "half rewired": (simulate.rewired_modules, 1),
    "a fifth step in level": (partial(simulate.rewired_modules, share=0.2, shift=1.0), 1),
    "short, steps": (simulate.replicated_steps, 0),
    "short, steps on a drift": (partial(simulate.replicated_steps, effect=0.7, drift=1.5), 0),
    "steady": (partial(simulate.rewired_modules, breaks=(), memory=0), 0),
    "wandering": (partial(simulate.rewired_modules, breaks=()), 0),
    "short, steady": (partial(simulate.replicated_steps, breaks=()), 0),
    "short, drift": (partial(simulate.replicated_steps, breaks=(), drift=1.5), 0),
}


def ours(course, count, **options):
    return find_phases(course, n_breaks=count, **options).breaks["next_time"].to_numpy()


def ours_abrupt(course, count):
    if count is not None:
        return None
    breaks = find_phases(course).breaks
    return breaks["next_time"][breaks["abrupt"]].to_numpy()


def ours_by_network(course, count, network_property):
    if len(course.times) < 12:
        return None
    return ours(course, count, method="network", network_property=network_property)


def observations(course):
    return np.ascontiguousarray(Profiles.of(course).standardised.T)


def by_ruptures(course, count, model):
    """The penalty is BIC for the normal cost, and 1 for the kernel cost. Neither was tuned."""
    data = observations(course)
    is_short = len(data) < 12
    if model == "normal":
        if is_short:
            return None
        left, sizes, _ = np.linalg.svd(data, full_matrices=False)
        data = left[:, :COMPONENTS] * sizes[:COMPONENTS]
        shortest, penalty = COMPONENTS + 1, COMPONENTS * (COMPONENTS + 3) / 2 * np.log(len(data))
    else:
        shortest, penalty = (1 if is_short else 4), 1.0
    search = ruptures.Pelt if count is None else ruptures.Dynp
    fitted = search(model=model, min_size=shortest, jump=1).fit(data)
    ends = fitted.predict(penalty if count is None else count)
    return course.times[ends[:-1]]


def by_changeforest(course, count):
    """It takes no number of breaks."""
    if count is not None:
        return None
    control = Control(minimal_relative_segment_length=0.1, random_forest_n_jobs=1)
    return course.times[
        changeforest(observations(course), "random_forest", "bs", control).split_points()
    ]


METHODS = {
    "biotempo": ours,
    "biotempo, abrupt only": ours_abrupt,
    "network, degree": partial(ours_by_network, network_property="degree"),
    "network, density": partial(ours_by_network, network_property="density"),
    "ruptures, PCA and normal": partial(by_ruptures, model="normal"),
    "ruptures, rbf": partial(by_ruptures, model="rbf"),
    "changeforest": by_changeforest,
}


def accuracy(arguments):
    """F1 with nothing given, then with the number given; or the share of courses given a break."""
    print("| design |", " | ".join(METHODS), "|")
    for name, (design, tolerance) in DESIGNS.items():
        cases = [design(rng=seed) for seed in range(arguments.cases)]
        print(f"| {name} |", " | ".join(cell(m, cases, tolerance) for m in METHODS.values()), "|")


def cell(method, cases, tolerance):
    count = len(cases[0].breaks)
    figures = []
    for given in (None, count) if count else (None,):
        found = [method(case.course, given) for case in cases]
        if found[0] is None:
            continue
        scores = [case.score(each, tolerance) for case, each in zip(cases, found, strict=True)]
        if count:
            figures.append(f"{np.mean([score.f1 for score in scores]):.2f}")
        else:
            figures.append(f"{np.mean([score.found > 0 for score in scores]):.0%}")
    return " / ".join(figures) or "–"


def tempting_courses(rng, features=2000):
    """Courses that tempt a test: with no step, or with one at `STEP_TIME` among smooth changes."""
    hours = np.array([0, 1, 2, 3, 6, 12, 24, 48.0])[:, None]
    sizes = rng.normal(0, 1.5, (features, 1, 1)) * (rng.random((features, 1, 1)) < 0.2)
    pace = hours / rng.lognormal(np.log(6), 0.5, (features, 1, 1))

    def short():
        return rng.normal(0, 0.3, (features, len(hours), 2)) * rng.lognormal(0, 0.2, (8, 2))

    def long():
        return rng.normal(size=(features, 24, 1))

    poor, lost = short(), short()
    poor[:, rng.integers(8), 0] *= 3
    lost[:, rng.choice(8, 2, replace=False), 0] = np.nan
    shared = rng.normal(size=(features, 3)) @ rng.normal(size=(3, 24))
    days, onsets = np.arange(24.0)[:, None], rng.uniform(0, 24, (features, 1, 1))
    step = 0.7 * rng.permutation(sizes)
    for name, values in {
        "short, one poor sample": poor,
        "short, two lost samples": lost,
        "short, saturating": short() + sizes * pace / (1 + pace),
        "short, impulse": short() + sizes * pace * np.exp(1 - pace),
        "long, uneven quality": long() * rng.lognormal(0, 0.3, (24, 1)),
        "long, growing noise": long() * np.linspace(1, 3, 24)[:, None] + shared[..., None],
        "long, random walks": long().cumsum(axis=1),
        "short, saturating, and a step": short()
        + sizes * pace / (1 + pace)
        + step * (hours >= STEP_TIME),
        "long, sigmoids, and a step": (
            0.3 * long() + sizes * np.tanh((days - onsets) / 4) + step * (days >= STEP_TIME)
        ),
    }.items():
        yield name, as_course(values, hours.ravel() if "short" in name else np.arange(24.0))


def pitfalls(arguments):
    """The share of those courses that are divided, and that get an abrupt break wrongly or not."""
    outcomes = defaultdict(list)
    for seed in range(arguments.cases):
        for name, course in tempting_courses(np.random.default_rng(seed)):
            breaks = find_phases(course).breaks
            is_true = (breaks["next_time"] == STEP_TIME) & name.endswith("a step")
            abrupt = breaks["abrupt"]
            outcomes[name].append([len(breaks) > 0, any(abrupt & ~is_true), any(abrupt & is_true)])
    print("| design | divided | wrongly abrupt | step shown abrupt |")
    for name, rows in outcomes.items():
        print(f"| {name} |", " | ".join(f"{share:.0%}" for share in np.mean(rows, axis=0)), "|")


def drivers(arguments):
    """The chance that a feature which changed outranks one which did not, and the breaks' kinds."""
    for name in ("half rewired", "a fifth step in level", "short, steps"):
        areas, kinds = [], defaultdict(int)
        for seed in range(arguments.cases):
            case = DESIGNS[name][0](rng=seed)
            phases = find_phases(case.course, n_breaks=len(case.breaks))
            for number in phases.breaks["break"]:
                rows = phases.leading_drivers(number)
                changed = case.changed[number].to_numpy()[rows["row"]]
                wins = rankdata(-rows.index)[changed].mean() - (changed.sum() + 1) / 2
                areas.append(wins / (~changed).sum())
                kinds[phases.breaks["kind"][number - 1]] += 1
        print(f"{name}: AUC {np.mean(areas):.2f}, kinds {dict(kinds)}")


def baseline_distances(course, network_property):
    """The network method's distances alone, with NumPy and igraph, and biotempo's thresholds."""
    values = Profiles.of(course).standardised
    segments = possible_segments(values.shape[1], 4)
    thresholds = {n: edge_threshold(values, n, "pearson", 0.01) for n in set(np.ptp(segments, 1))}
    measures = []
    for start, end in segments:
        joined = abs(np.corrcoef(values[:, start:end])) > thresholds[end - start]
        np.fill_diagonal(joined, False)
        if network_property == "density":
            measures.append(joined)
        elif network_property == "degree":
            measures.append(joined.sum(axis=1))
        else:
            graph = igraph.Graph(len(joined), np.argwhere(np.triu(joined)).tolist())
            measures.append(np.nan_to_num(getattr(graph, network_property)()))
    pairs = [(measures[a], measures[b]) for a, b in zip(*neighbours(segments), strict=True)]
    if network_property == "density":
        return [np.count_nonzero(a ^ b) / max(np.count_nonzero(a | b), 1) for a, b in pairs]
    return [np.linalg.norm(a - b) for a, b in pairs]


def peer_seconds(course):
    names = ("changeforest", "ruptures, PCA and normal", "ruptures, rbf")
    return {name: seconds(partial(METHODS[name], course, None), 2) for name in names}


def speed(_):
    course = long_course(8000, 40)
    own = seconds(partial(find_phases, course), 10)
    whole = seconds(lambda: find_phases(course).drivers, 5)
    print(f"8,000 x 40: biotempo {own:.4f} s; with drivers and their p-values {whole:.4f} s")
    for name, peer in peer_seconds(course).items():
        print(f"  {name} {peer:.3f} s ({peer / own:.1f}x)")
    short = simulate.replicated_steps(20_000, times=range(10), rng=0).course
    print(f"20,000 x 10 x 3: biotempo {seconds(partial(find_phases, short), 5):.4f} s")
    course = long_course(255, 36)
    for name in PROPERTIES:
        options = {"method": "network", "network_property": name, "executor": ONE_THREAD}
        own = seconds(partial(find_phases, course, **options), 5)
        peer = seconds(partial(baseline_distances, course, name), 3)
        print(f"255 x 36, {name}: biotempo {own:.3f} s, baseline {peer:.3f} s ({peer / own:.1f}x)")


def time_and_peak(features, length, options):
    find_phases(long_course(50, 24), **options)
    course = long_course(features, length)
    spent = seconds(partial(find_phases, course, executor=ONE_THREAD, **options), 1)
    return spent, peak_megabytes()


def memory(_):
    """The peak of a whole new process, on Linux, with its imports and its simulation."""
    density = {"method": "network", "network_property": "density"}
    for job in ((60_000, 100, {}), (2000, 500, {}), (6000, 36, density)):
        print(job, "{:.2f} s, {:.0f} MB".format(*in_new_process(time_and_peak, *job)))


def compare_methods(arguments):
    """Every method's phases as sample numbers, for a file or one draw of the paper's design."""
    simulated = simulate.switching_profiles(rng=0).course
    course = read_time_course(arguments.file) if arguments.file else simulated
    runs = {"default": {}} | {n: {"method": "network", "network_property": n} for n in PROPERTIES}
    for name, options in runs.items():
        phases = find_phases(course, **options)
        numbered = phases.phases[["start", "end"]].apply(
            lambda ends: np.searchsorted(course.times, ends) + 1
        )
        features, states = len(phases.course.values), "".join(phases.phases["state"])
        print(f"{name}: {spans(numbered)} ({states}, p {phases.p_value}, {features} features)")


PARTS = {
    "accuracy": accuracy,
    "pitfalls": pitfalls,
    "drivers": drivers,
    "speed": speed,
    "memory": memory,
    "paper": compare_methods,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("file", nargs="?", help="for the part paper: a time course")
    parser.add_argument("--cases", type=int, default=40, help="simulated courses of each design")
    given = parser.parse_args()
    PARTS[given.part](given)
