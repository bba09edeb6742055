"""Bias of the measures of motility, and how often their 95% intervals hold the truth.

Run `python benchmarks/motility.py`. The truth is the same measure on the true states of a very
large batch, so the errors of the parse are included. With `--real TABLE` (track, time, x and y, in
um and s), it instead deals real tracks into conditions at random, and counts false differences.
"""

import argparse

import numpy as np
import pandas as pd

import biotempo as bt

CARGO = {"dimensions": 1, "points": 300}
MOTORS = {"speed": 0.8, "dwell_time": 1.5, "fewest_points": 5}
STOP_AND_GO = {
    "run_time": 1.0,
    "rest_time": 0.5,
    "motile_share": 1,
    "plus_share": 1,
    "diffusive_share": 0,
    "frame_interval": 0.05,
    "dimensions": 1,
}
NOISY = bt.simulate.Noise(localisation_sd=0.06)


def true_motility():
    """From the true vertices, which are taken leg by leg as a tracing is."""
    states = bt.simulate.cell_cargo(6000, **CARGO, rng=0).states
    moved = states.eval("velocity * (end - start)").groupby(states["track"]).cumsum()
    ends = pd.DataFrame({"track": states["track"], "time": states["end"], "x": moved})
    starts = ends.drop_duplicates("track").assign(time=0.0, x=0.0)
    tracks = bt.read_tracks(pd.concat([starts, ends]), length_unit="um", time_unit="s")
    truth = measures(bt.parse_tracks(tracks, method="traced", polarity=1))["value"]
    shown = truth.filter(regex="time_motile|grade_share|reversing|stationary|net_velocity")
    return {**shown, "diffusion_coefficient": 0.02}


def measures(parsed, **options):
    return bt.cargo_motility(parsed, **options).conditions.set_index("measure")


def cargo(rng):
    return measures(
        bt.parse_tracks(bt.simulate.cell_cargo(60, **CARGO, rng=rng).tracks, polarity=1)
    )


def diffusion(rng):
    walkers = bt.simulate.diffusion(30, coefficient=0.01, points=100, noise=NOISY, rng=rng)
    return measures(bt.parse_tracks(walkers.tracks))


def motors(rng):
    parsed = bt.parse_tracks(bt.simulate.single_motors(300, **MOTORS, rng=rng).tracks)
    runs = bt.run_statistics(parsed, censor=False).conditions.query("state == 'run'")
    return pd.concat([measures(parsed, censor=False), runs.set_index("measure")])


def brief_pauses(rng):
    parsed = bt.parse_tracks(bt.simulate.cell_cargo(30, **STOP_AND_GO, rng=rng).tracks)
    rows = bt.run_statistics(parsed).conditions
    return rows.set_index(rows["state"] + "_" + rows["measure"])


def false_differences(path, repeats):
    """Four conditions of five replicates. Each condition learns its own model."""
    table = bt.read_tracks(path, length_unit="um", time_unit="s").table
    rng, tests = np.random.default_rng(0), []
    for _ in range(repeats):
        place = rng.permutation(table["track"].nunique())[table["track"].cat.codes]
        dealt = table.assign(condition=place % 4, replicate=place // 4 % 5)
        parsed = bt.parse_tracks(bt.read_tracks(dealt, length_unit="um", time_unit="s"))
        tests.append(bt.compare(parsed, models=[]).tests.dropna(subset="p_value"))
    tests = pd.concat(tests)
    print((tests["p_value"] < 0.05).groupby(tests["measure"]).mean().round(3).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=40)
    parser.add_argument("--real")
    arguments = parser.parse_args()
    repeats = arguments.repeats
    if arguments.real:
        false_differences(arguments.real, repeats)
        return
    designs = {
        cargo: true_motility(),
        brief_pauses: {"run_length": 0.8, "run_frequency": 1 / 1.5, "pause_duration": 0.5},
        diffusion: {"msd_exponent": 1},
        motors: {"dwell_time": 1.5, "length": 1.2},
    }
    print("| design | measure | truth | mean estimate | coverage |\n|---|---|---|---|---|")
    for design, truth in designs.items():
        found = pd.concat([design(np.random.default_rng([1, seed])) for seed in range(repeats)])
        for measure, true in truth.items():
            rows = found.loc[measure]
            coverage = ((rows["low"] <= true) & (true <= rows["high"])).mean()
            mean = rows["value"].mean()
            print(f"| {design.__name__} | `{measure}` | {true:.3g} | {mean:.3g} | {coverage:.0%} |")


if __name__ == "__main__":
    main()
