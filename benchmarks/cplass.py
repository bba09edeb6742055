"""Running frames found on the simulation of the authors of CPLASS, beside their method's own calls.

Usage: python benchmarks/cplass.py TABLE

The data are in data/sim13CKP of github.com/Ldo3/CPLASS. Join them into one table with a row for
each point, and the columns track, time (in s), x and y (in um), running (the truth, 0 or 1) and
cplass (their call, 0 or 1). CPLASS itself is not run.
"""

import argparse

import pandas as pd
from sklearn.metrics import f1_score

import biotempo as bt
from biotempo.transport.runs import DIRECTIONS


def in_runs(points):
    """Whether each point, in order of time, lies in a run that biotempo finds."""
    tracks = bt.read_tracks(points[["track", "time", "x", "y"]], length_unit="um", time_unit="s")
    runs = bt.parse_tracks(tracks).runs.astype({"track": str}).sort_values("start")
    matched = pd.merge_asof(points, runs, left_on="time", right_on="start", by="track")
    return matched["kind"].isin(DIRECTIONS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    points = pd.read_csv(parser.parse_args().table).astype({"track": str}).sort_values("time")
    truth = points["running"]
    print(f"{points['track'].nunique()} tracks, truly motile for {truth.mean():.1%} of the time")
    for name, calls in {"biotempo": in_runs(points), "CPLASS": points["cplass"]}.items():
        print(f"{name}: F1 {f1_score(truth, calls):.3f}, called running for {calls.mean():.1%}")


if __name__ == "__main__":
    main()
