"""Fit a whole set of tracks: group them, learn each group's noise, and fit them in chunks."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from biotempo.core.arrays import Integers
from biotempo.core.batches import Progress, executor_or_threads, run_all, split_by_size
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.piecewise.along import Columns, Measured, measure
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.groups import Group, Sorted, calibration_for, require_like, sort_tracks
from biotempo.piecewise.noise import NoiseModel, estimate_noise
from biotempo.piecewise.polylines import fit_polylines

MIN_POINTS = 5
# Small enough to stay in the processor's cache and to share out evenly.
CHUNK_POINTS = 16_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Piecewise-linear paths through tracks. `ParsedTracks` describes the tables."""

    segments: pd.DataFrame
    vertices: pd.DataFrame
    points: pd.DataFrame
    noise: pd.DataFrame
    excluded: pd.DataFrame
    notes: tuple[str, ...]


def fit_tracks(
    tracks: Tracks,
    *,
    calibration: Tracks | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit every usable track with straight segments."""
    data = sort_tracks(tracks, MIN_POINTS)
    _require_usable(data)
    still = None if calibration is None else sort_tracks(calibration, MIN_POINTS)
    with executor_or_threads(executor) as workers:
        noises = _own_noise(data, workers) if still is None else _calibrate(data, still, workers)
        chunks = [
            (group.members[chunk], noise)
            for group, noise in zip(data.groups, noises, strict=True)
            for chunk in split_by_size(data.batch.sizes[group.members], CHUNK_POINTS)
        ]
        jobs = [partial(_fit_chunk, data.batch.take(members), noise) for members, noise in chunks]
        parts = run_all(jobs, workers, progress)
    members = [members for members, _ in chunks]
    return Fit(
        segments=_table([part.segments for part in parts], members, tracks.labels),
        vertices=_table([part.vertices for part in parts], members, tracks.labels[["track"]]),
        points=_table([part.points for part in parts], members, tracks.labels[["track"]]),
        noise=pd.DataFrame(map(_describe, data.groups, noises)),
        excluded=pd.concat([tracks.excluded, data.excluded], ignore_index=True),
        notes=() if still is None else _calibration_notes(still),
    )


def _require_usable(data: Sorted) -> None:
    if not data.groups:
        counts = data.excluded["reason"].value_counts()
        reasons = "; ".join(f"{count:,} with {reason}" for reason, count in counts.items())
        raise InputError(
            f"No track in {', '.join(data.tracks.sources) or 'the table'} can be fitted ({reasons})."
            " Check which columns were read, with biotempo inspect, and name them with --columns."
        )


def _own_noise(data: Sorted, workers: Executor) -> list[NoiseModel]:
    return _estimate(data, data.groups, workers, still=False)


def _calibrate(data: Sorted, still: Sorted, workers: Executor) -> list[NoiseModel]:
    require_like(still, data.tracks)
    sources = [calibration_for(group, still) for group in data.groups]
    noises = _estimate(still, sources, workers, still=True)
    return [
        noise.at_interval(group.interval) for noise, group in zip(noises, data.groups, strict=True)
    ]


def _estimate(
    data: Sorted, groups: list[Group], workers: Executor, still: bool
) -> list[NoiseModel]:
    jobs = [
        partial(estimate_noise, data.batch.take(group.members), group.interval, still=still)
        for group in groups
    ]
    return run_all(jobs, workers)


def _fit_chunk(batch: Batch, noise: NoiseModel) -> Measured:
    return measure(batch, fit_polylines(batch, noise))


def _table(parts: list[Columns], members: list[Integers], labels: pd.DataFrame) -> pd.DataFrame:
    """Join the chunks' columns in the order of the tracks, with their labels in front."""
    track = np.concatenate([own[part["track"]] for own, part in zip(members, parts, strict=True)])
    order = np.argsort(track, kind="stable")
    columns = {name: labels[name].array.take(track[order]) for name in labels}
    for name in list(parts[0])[1:]:
        columns[name] = np.concatenate([part[name] for part in parts])[order]
    return pd.DataFrame(columns, copy=False)


def _describe(group: Group, noise: NoiseModel) -> dict[str, object]:
    unit = noise.units[0]
    return {
        "condition": group.condition,
        "frame_interval": group.interval,
        "tracks": len(group.members),
        "source": "calibration" if noise.calibrated else "tracks",
        "localisation_sd": unit * math.sqrt(noise.white),
        "tether_sd": unit * math.sqrt(noise.tether),
        "tether_time": -group.interval / math.log(max(noise.phi, 1e-300)),
        "step_sd": unit * math.sqrt(2 * (noise.white + noise.tether * (1 - noise.phi))),
    }


def _calibration_notes(still: Sorted) -> tuple[str, ...]:
    counts = still.excluded["reason"].value_counts()
    return tuple(f"Calibration tracks left out: {n:,} ({reason})." for reason, n in counts.items())
