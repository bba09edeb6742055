"""Time the readers against `pandas.read_csv` on simulated files, and measure memory on XML.

Run `python benchmarks/reading.py`. It writes about 1.5 GB to a temporary folder. Times are the
least CPU time of three runs.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import in_new_process, peak_megabytes, seconds, timed

from biotempo import read_time_course, read_tracks

POINTS_PER_TRACK = 100
INTERVAL = 0.05
FEATURES = [
    "QUALITY",
    "RADIUS",
    *(f"{kind}_INTENSITY_CH1" for kind in ("MEAN", "MEDIAN", "MIN", "MAX", "TOTAL", "STD")),
    "CONTRAST_CH1",
    "SNR_CH1",
]


def simulated_points(count: int, rng: np.random.Generator) -> pd.DataFrame:
    track, frame = np.divmod(np.arange(count), POINTS_PER_TRACK)
    x, y = rng.uniform(0, 100, (2, count)).round(4)
    return pd.DataFrame({"track": track, "frame": frame, "x": x, "y": y})


def as_spots(points: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The columns of a TrackMate table, whose rows are in no order within a track."""
    spots = pd.DataFrame(
        {
            "LABEL": "ID" + points.index.astype(str),
            "ID": points.index,
            "TRACK_ID": points["track"],
            "POSITION_X": points["x"],
            "POSITION_Y": points["y"],
            "POSITION_Z": 0.0,
            "POSITION_T": (points["frame"] * INTERVAL).round(2),
            "FRAME": points["frame"],
            **{feature: rng.uniform(0, 999, len(points)).round(3) for feature in FEATURES},
        }
    )
    return spots.iloc[np.lexsort([rng.random(len(spots)), spots["TRACK_ID"]])]


def write_model(path: Path, megabytes: int, rng: np.random.Generator) -> None:
    features = " ".join(f'{feature}="{rng.random()}"' for feature in FEATURES)
    spot = (
        '<Spot ID="{0}" POSITION_X="{1}" POSITION_Y="{1}" POSITION_Z="0.0" POSITION_T="{2}" '
        f'FRAME="{{3}}" {features} />\n'
    )
    edge = '<Edge SPOT_SOURCE_ID="{0}" SPOT_TARGET_ID="{1}" LINK_COST="0.1609409165929" />\n'
    tracks = megabytes * 10**6 // (POINTS_PER_TRACK * len(spot + edge))
    with path.open("w") as file:
        file.write('<TrackMate><Model spatialunits="micron" timeunits="s"><AllSpots>\n')
        for index, x in enumerate(rng.uniform(0, 100, tracks * POINTS_PER_TRACK)):
            frame = index % POINTS_PER_TRACK
            file.write(spot.format(index, x, frame * INTERVAL, frame))
        file.write("</AllSpots><AllTracks>\n")
        for track in range(tracks):
            ids = range(track * POINTS_PER_TRACK, (track + 1) * POINTS_PER_TRACK - 1)
            edges = "".join(edge.format(index, index + 1) for index in ids)
            file.write(f'<Track name="Track_{track}" TRACK_ID="{track}">\n{edges}</Track>\n')
        file.write("</AllTracks></Model></TrackMate>\n")


def compare(title: str, source: Path) -> None:
    files = sorted(source.rglob("*.csv")) if source.is_dir() else [source]
    ours = seconds(lambda: read_tracks(source))
    theirs = seconds(lambda: [pd.read_csv(file) for file in files])
    print(f"{title}: {ours:.2f} s, read_csv {theirs:.2f} s, ratio {ours / theirs:.2f}", flush=True)


def time_tables(folder: Path, rows: int, rng: np.random.Generator) -> None:
    points, path = simulated_points(rows, rng), folder / "table.csv"
    tables = {
        "TrackMate spots, 18 columns": as_spots(points, rng),
        "4 columns, by track": points,
        "4 columns, by frame": points.sort_values("frame", kind="stable"),
        "4 columns, shuffled": points.sample(frac=1, random_state=rng),
    }
    for title, table in tables.items():
        table.to_csv(path, index=False)
        compare(f"{rows:,} rows, {title}", path)


def time_folders(folder: Path, files: int, rng: np.random.Generator) -> None:
    for rows in (30, 300):
        for index in range(files):
            path = folder / str(rows) / f"drug{index % 2}" / f"rep{index % 5}" / f"{index}.csv"
            path.parent.mkdir(parents=True, exist_ok=True)
            simulated_points(rows, rng).to_csv(path, index=False)
        compare(f"{files:,} files of {rows} rows", folder / str(rows))


def time_counts(folder: Path, genes: int, rng: np.random.Generator) -> None:
    names = [f"{hour}h_r{replicate}" for hour in range(25) for replicate in (1, 2, 3, 4)]
    counts = rng.poisson(rng.lognormal(4, 2, (genes, 1)), (genes, len(names)))
    path = folder / "counts.csv"
    pd.DataFrame(counts, columns=names).rename("gene{}".format).to_csv(path)
    ours, theirs = seconds(lambda: read_time_course(path)), seconds(lambda: pd.read_csv(path))
    print(f"{genes:,} genes x {len(names)} samples: {ours:.2f} s, ratio {ours / theirs:.2f}")


def time_and_peak(path: Path) -> str:
    tracks, taken = timed(lambda: read_tracks(path), 1)
    return f"{len(tracks.table):,} points in {taken:.1f} s, peak memory {peak_megabytes():,.0f} MB"


def measure_xml(folder: Path, megabytes: int, rng: np.random.Generator) -> None:
    path = folder / "model.xml"
    write_model(path, megabytes, rng)
    print(f"TrackMate XML of {path.stat().st_size / 1e6:,.0f} MB: ", end="", flush=True)
    print(in_new_process(time_and_peak, path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--genes", type=int, default=60_000)
    parser.add_argument("--xml-megabytes", type=int, default=500)
    options = parser.parse_args()
    jobs = {
        time_tables: options.rows,
        time_folders: options.files,
        time_counts: options.genes,
        measure_xml: options.xml_megabytes,
    }
    for job, size in jobs.items():
        if size:
            with tempfile.TemporaryDirectory() as folder:
                job(Path(folder), size, np.random.default_rng(0))


if __name__ == "__main__":
    main()
