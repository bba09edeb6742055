"""Tracing on simulated kymographs: accuracy and time, beside pylake's two trackers.

Usage: python benchmarks/kymographs.py [particles] [tips] [sizes] [--seed N]

pylake is favoured. It is given images without their background, and in each design the settings
that score best against the truth of two further images. Its times leave out both of those steps.
"""

import argparse
import warnings
from functools import partial
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.optimize import linear_sum_assignment
from timing import in_new_process, peak_megabytes, timed

import biotempo as bt

IMAGES = 10
# In pixels: a point this near the truth has found it.
NEAR = 2
# Two particles have crossed if they were apart this many rows before, and again after.
CROSSING_ROWS = 8
DESIGNS = {
    "sparse": {"count": 10, "signal_to_noise": 5, "diffusive_share": 0},
    "dense": {"count": 30, "signal_to_noise": 5, "diffusive_share": 0},
    "faint": {"count": 20, "signal_to_noise": 2, "diffusive_share": 0},
    "diffusing": {"count": 10, "motile_share": 0, "diffusive_share": 1, "coefficient": 0.1},
}
TIPS = {
    "in vitro": {"catastrophe_frequency": 0.5},
    "in vitro, faint": {"catastrophe_frequency": 0.5, "signal_to_noise": 1},
    "fast": {"growth_rate": 12, "catastrophe_frequency": 1.5, "frame_interval": 2},
}


def grid(tracks, kymograph):
    """For each track, its pixel in each row of the image, or NaN."""
    rows = (tracks.table["time"] / kymograph.frame_interval).round().astype(int)
    table = tracks.table.assign(row=rows).pivot(index="track", columns="row", values="x")
    return table.reindex(columns=range(len(kymograph.image))).to_numpy() / kymograph.pixel_size


def scores(true, found):
    """Shares of points found and invented, and of crossings after which both keep their tracks."""
    hits, kept = 0, []
    for paths, tracks in zip(true, found, strict=True):
        near = abs(paths[:, None] - tracks) < NEAR
        hits += sum(row[linear_sum_assignment(row, maximize=True)].sum() for row in near.T)
        apart, span = paths[:, None] - paths, 2 * CROSSING_ROWS
        crosses = (apart[..., :-1] > 0) & (apart[..., 1:] <= 0)
        for a, b, row in zip(*np.nonzero(crosses[..., CROSSING_ROWS:-CROSSING_ROWS]), strict=True):
            if min(apart[a, b, row], -apart[a, b, row + span]) > 2 * NEAR:
                kept.append(near[[a, b]][..., [row, row + span]].all(axis=2).any(axis=1).all())
    expected, given = (sum(np.isfinite(each).sum() for each in side) for side in (true, found))
    return hits / expected, 1 - hits / max(given, 1), np.mean(kept) if kept else np.nan


def ours(simulated):
    tracks, seconds = timed(partial(bt.trace_particles, simulated.kymograph), 2)
    return grid(tracks, simulated.kymograph), seconds


def pylake_image(kymograph):
    """Without its background, and in units of its noise."""
    from lumicks.pylake.kymo import _kymo_from_array

    image = kymograph.image - np.median(kymograph.image, axis=1, keepdims=True)
    image -= gaussian_filter1d(median_filter(np.median(image, axis=0), 31), 5)
    image /= 1.48 * np.median(abs(image))
    return _kymo_from_array(image.clip(0).T, "r", line_time_seconds=1.0, pixel_size_um=1.0)


def pylake_tracks(name, settings, simulated):
    import lumicks.pylake as lk

    image = pylake_image(simulated.kymograph)
    tracks, seconds = timed(partial(getattr(lk, name), image, "red", **settings), 1)
    paths = np.full((len(tracks) + 1, len(simulated.kymograph.image)), np.nan)
    for path, track in zip(paths, tracks, strict=False):
        rows = np.round(track.time_idx).astype(int).clip(0, len(path) - 1)
        path[rows] = track.coordinate_idx
    return paths, seconds


def long_ones(paths, points):
    return paths[np.isfinite(paths).sum(axis=1) >= points]


def pylake_settings(name):
    if name == "track_greedy":
        return [
            {"track_width": 5, "filter_width": 1, "pixel_threshold": threshold, "sigma": sigma}
            for threshold, sigma in product((1.4, 1.8, 2.2, 2.8), (0.7, 1.5))
        ]
    return [
        {
            "line_width": width,
            "max_lines": 600,
            "start_threshold": least,
            "continuation_threshold": least / 2,
        }
        for width, least in product((4, 6), (0.04, 0.08, 0.16, 0.32))
    ]


def tuned(name, examples):
    """The tracker, with the settings and shortest track that give the best F1 on some examples."""
    true, best = [grid(each.truth, each.kymograph) for each in examples], (-1,)
    for settings in pylake_settings(name):
        paths = [pylake_tracks(name, settings, each)[0] for each in examples]
        for points in (5, 10, 20):
            found, invented, _ = scores(true, [long_ones(each, points) for each in paths])
            f1 = 2 * found * (1 - invented) / (found + 1 - invented + 1e-9)
            best = max(best, (f1, settings, points), key=lambda each: each[0])

    def tracker(simulated):
        paths, seconds = pylake_tracks(name, best[1], simulated)
        return long_ones(paths, best[2]), seconds

    return tracker


def particles(rng):
    print("| design | tracer | found | invented | crossings kept | seconds |\n" + "|---" * 6 + "|")
    for design, options in DESIGNS.items():
        images = [bt.simulate.cargo_kymograph(rng=rng, **options) for _ in range(IMAGES + 2)]
        images, examples = images[:IMAGES], images[IMAGES:]
        true = [grid(each.truth, each.kymograph) for each in images]
        peers = {name: tuned(name, examples) for name in ("track_lines", "track_greedy")}
        for name, tracer in {"trace_particles": ours, **peers}.items():
            paths, seconds = zip(*map(tracer, images), strict=True)
            shares = " | ".join(f"{share:.1%}" for share in scores(true, paths))
            print(f"| {design} | `{name}` | {shares} | {np.mean(seconds):.3f} |", flush=True)


def tips(rng):
    print("| design | within 2 pixels | RMS error, nm | stated precision, nm | seconds |")
    print("|---" * 5 + "|")
    for design, options in TIPS.items():
        rows = []
        for _ in range(IMAGES):
            simulated = bt.simulate.microtubule_kymograph(rng=rng, **options)
            tracks, seconds = timed(partial(bt.trace_tip, simulated.kymograph), 2)
            misses = abs(tracks.table["x"] - simulated.truth.table["x"])
            near = np.mean(misses < NEAR * simulated.kymograph.pixel_size)
            rows.append([near, np.mean(misses**2), tracks.per_track["precision"].item(), seconds])
        near, squares, precision, seconds = np.mean(rows, axis=0)
        errors = f"{1000 * squares**0.5:.0f} | {1000 * precision:.0f}"
        print(f"| {design} | {near:.1%} | {errors} | {seconds:.3f} |", flush=True)


def one_size(name, rows, columns, seed):
    if name == "trace_tip":
        image = bt.simulate.microtubule_kymograph(points=rows, rng=seed).kymograph
    else:
        count = columns // 15
        image = bt.simulate.cargo_kymograph(count, points=rows, columns=columns, rng=seed).kymograph
    seconds = timed(partial(getattr(bt, name), image), 2)[1]
    shape = " x ".join(map(str, image.image.shape))
    return f"| `{name}` | {shape} | {seconds:.2f} | {peak_megabytes():.0f} |"


def sizes(rng):
    print("| tracer | rows x columns | seconds | peak MB |\n" + "|---" * 4 + "|")
    cases = [("trace_tip", 1000, 0), ("trace_tip", 10_000, 0)]
    for case in [*cases, *(("trace_particles", side, side) for side in (300, 1000))]:
        print(in_new_process(one_size, *case, rng.integers(2**31)), flush=True)


if __name__ == "__main__":
    parts = {"particles": particles, "tips": tips, "sizes": sizes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    warnings.filterwarnings("ignore", module="lumicks")
    for part in given.parts:
        parts[part](np.random.default_rng(given.seed))
        print()
