"""Speed and accuracy of the tests of features, beside limma-voom and DESeq2.

Run on one core: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/features.py PART [FILE]
"planted" and "halves" read raw counts of two conditions, and "shuffled" any course; the other parts
simulate. The peers need Rscript with edgeR and DESeq2, and one that is absent is skipped.
"""

import argparse
import shutil
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import in_new_process, peak_megabytes, seconds

import biotempo as bt
from biotempo.simulate.courses import as_course

FDR = 0.05
PEERS = ("limma-voom", "DESeq2") if shutil.which("Rscript") else ()


def peers(course, period=None, repeats=1):
    """Each peer's calls, with time as a factor or as two harmonics, and its processor time."""
    times, found = course.samples["time"], {}
    design = pd.get_dummies(times, drop_first=True, dtype=float).to_numpy()
    if period:
        angles = np.outer(times, [1, 2]) * 2 * np.pi / period
        design = np.c_[np.cos(angles), np.sin(angles)]
    with TemporaryDirectory() as folder:
        course.raw.convert_dtypes().to_csv(Path(folder, "counts.csv"), index=False)
        pd.DataFrame(np.c_[np.ones(len(times)), design]).to_csv(
            Path(folder, "design.csv"), index=False
        )
        for peer in PEERS:
            command = ["Rscript", Path(__file__).with_name("count_peers.R").resolve(), peer]
            if printed := subprocess.check_output([*command, str(repeats)], cwd=folder, text=True):
                found[peer] = called(pd.read_csv(Path(folder, "p_adjusted.csv"))), float(printed)
    return found


def ours(course, period=None):
    return (bt.find_rhythms(course, period=period) if period else bt.find_changes(course)).table


def called(table):
    return (table["p_adjusted"] <= FDR).to_numpy()


def errors(course, is_real, period=None):
    """For us and each peer: the share of calls that are false, and of real effects missed."""
    calls = {"biotempo": called(ours(course, period))}
    calls |= {peer: own for peer, (own, _) in peers(course, period).items()}
    return {
        f"{name} {kind}": share
        for name, own in calls.items()
        for kind, share in (
            ("false", (own & ~is_real).sum() / max(own.sum(), 1)),
            ("missed", 1 - own[is_real].mean()),
        )
    }


def print_means(name, rows):
    print(name, *(f"| {key} {share:.1%}" for key, share in pd.DataFrame(rows).mean().items()))


def scaled_and_tested(counts, sheet):
    """From raw counts, as limma-voom's time includes its normalisation."""
    return bt.find_changes(bt.read_time_course(counts, samples=sheet, transform="counts"))


def time_and_memory(features):
    course = bt.simulate.changing_features(features, rng=1).course
    return seconds(partial(bt.find_changes, course)), peak_megabytes()


def speed(_):
    course = bt.simulate.changing_features(20_000, rng=1).course
    pair = bt.simulate.differing_features(20_000, rng=1).course
    cycling = bt.simulate.cycling_features(20_000, rng=1).course
    for peer, (_, taken) in peers(course, repeats=3).items():
        print(f"{peer}: {taken:.2f} s")
    for name, work in {
        "find_changes": partial(bt.find_changes, course),
        "read_time_course and find_changes": partial(scaled_and_tested, course.raw, course.samples),
        "compare_courses": partial(bt.compare_courses, pair),
        "find_rhythms": partial(bt.find_rhythms, cycling, period=24),
        "find_rhythms with a search": partial(bt.find_rhythms, cycling),
        "cluster_features": partial(bt.cluster_features, course),
        "check_samples": partial(bt.check_samples, course),
    }.items():
        print(f"{name}: {seconds(work, 5):.3f} s")
    for features in (2000, 20_000, 200_000):
        print(
            "{:,} features: {:.3f} s, {:.0f} MB".format(
                features, *in_new_process(time_and_memory, features)
            )
        )


def covered(simulated, table):
    """Of the real effects, the share within their intervals: the size, and then its time."""
    is_real, times = simulated.truth["is_real"].to_numpy(), simulated.course.times
    table, truth, effects = table[is_real], simulated.truth[is_real], simulated.effects[is_real]
    if "amplitude" in table:
        name, size = "amplitude", truth["amplitude"].to_numpy()
        width = table["peak_time_high"] - table["peak_time_low"]
        has_time = (truth["peak_time"].to_numpy() - table["peak_time_low"]) % 24 <= width
    else:
        name, effects = "change", effects.to_numpy()
        size = effects[np.arange(len(table)), times.searchsorted(table["change_time"].fillna(0))]
        low, high = (table[[f"change_time_{end}"]].to_numpy() for end in ("low", "high"))
        is_peak = np.isclose(abs(effects), abs(effects).max(axis=1, keepdims=True))
        has_time = (is_peak & (low <= times) & (times <= high)).any(axis=1)
    return (
        (table[f"{name}_low"] <= size) & (size <= table[f"{name}_high"])
    ).mean(), has_time.mean()


def accuracy(_):
    changing = partial(bt.simulate.changing_features, effect=1)
    designs = {
        "6 times x 3": (changing, None),
        "3 times x 3": (partial(changing, times=[0, 4, 8]), None),
        "10 times x 2": (partial(changing, times=range(10), replicates=2), None),
        "6 times x 3, two poor": (partial(changing, poor_samples=[0, 7]), None),
        "a day x 2": (partial(bt.simulate.cycling_features, times=range(0, 24, 4)), 24),
    }
    for name, (simulate, period) in designs.items():
        rows = []
        for seed in range(100, 103):
            simulated = simulate(10_000, rng=seed)
            course, is_real = simulated.course, simulated.truth["is_real"].to_numpy()
            size, time = covered(simulated, ours(course, period))
            rows.append(errors(course, is_real, period) | {"sizes": size, "times": time})
        print_means(name, rows)


def planted(given):
    """The real samples of each time, relabelled as 3 times, with simulated changes thinned in."""
    course, rows = bt.read_time_course(given.file, samples=given.samples), []
    for seed, time in enumerate(course.times, 100):
        rng = np.random.default_rng(seed)
        counts = course.raw.loc[:, (course.samples["time"] == time).to_numpy()].to_numpy(int)
        replicates = counts.shape[1] // 3
        counts = rng.permutation(counts, axis=1)[:, : 3 * replicates]
        simulated = bt.simulate.changing_features(
            len(counts), times=[0, 4, 8], replicates=replicates, effect=1, rng=rng
        )
        sheet = simulated.course.samples
        effects = simulated.effects[sheet["time"]].to_numpy()
        thinned = rng.binomial(counts, 2 ** (effects - effects.max(axis=1, keepdims=True)))
        table = pd.DataFrame(thinned, simulated.truth.index, sheet["sample"])
        made = bt.read_time_course(table, samples=sheet, transform="counts")
        rows.append(errors(made, simulated.truth["is_real"][made.values.index].to_numpy()))
    print_means(course.name, rows)


def halves(given):
    """Call in one condition. A false call has even odds of running the other way in the other."""
    course = bt.read_time_course(given.file, samples=given.samples)
    parts = [course.select(name) for name in course.conditions]
    first, second = (part.by_time.means for part in parts)
    is_reversed = ((first - first.mean(axis=1, keepdims=True)) * second).sum(axis=1) < 0
    for part in parts:
        table = ours(part, given.period)
        ranked = is_reversed[np.argsort(table["p_value"].to_numpy())]
        implied, calls = 2 * ranked.cumsum() / np.arange(1, len(ranked) + 1), called(table).sum()
        print(f"{part.conditions[0]}: {calls} calls at {implied[calls - 1]:.1%}")
        for peer, (own, taken) in peers(part, given.period).items():
            error = 2 * is_reversed[own].mean()
            print(
                f"  {peer}: {own.sum()} at {error:.1%} in {taken:.1f} s; "
                f"ours at that error {np.flatnonzero(implied <= error).max(initial=-1) + 1}"
            )


def shuffled(given):
    """Real samples under labels that mean nothing, in which any call is false."""
    values, rng = bt.read_time_course(given.file).values.to_numpy(), np.random.default_rng(7)
    alarms = []
    for times, replicates in [(3, 3), (6, 2), (6, 3), (12, 1)] * 25:
        drawn = values[:, rng.permutation(values.shape[1])[: times * replicates]]
        course = as_course(drawn.reshape(-1, times, replicates), np.arange(float(times)))
        tests = (bt.find_changes(course, method=method) for method in ("learnt", "moderated"))
        alarms.append([not test.significant.empty for test in tests])
    print(
        "{} features. Runs with any call: learnt {:.0%}, moderated {:.0%}".format(
            len(values), *np.mean(alarms, axis=0)
        )
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, accuracy, planted, halves, shuffled)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--samples")
    parser.add_argument("--period", type=float)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
