"""Fit a whole set of tracks: group them, learn each group's noise, and fit them in chunks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from biotempo.core.arrays import Integers
from biotempo.core.batches import Progress, executor_or_threads, run_all, split_by_size
from biotempo.core.columns import taken
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.piecewise.along import ColumnArrays, Measured, measure
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.corrections import UNCORRECTED, Corrections
from biotempo.piecewise.estimation import GroupModel, estimate_model
from biotempo.piecewise.groups import Group, Sorted, calibration_for, require_like, sort_tracks
from biotempo.piecewise.kinds import Repertoire
from biotempo.piecewise.noise import NoiseModel
from biotempo.piecewise.polylines import Polylines, fit_polylines

Fitter = Callable[[Batch], Polylines]
# By condition and frame interval.
Models = Mapping[tuple[str, float], GroupModel]

# Small enough to stay in the processor's cache and to share out evenly.
CHUNK_POINTS = 50_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Piecewise-linear paths through tracks. `ParsedTracks` describes the tables."""

    segments: pd.DataFrame
    vertices: pd.DataFrame
    points: pd.DataFrame
    noise: pd.DataFrame
    diagnostics: pd.DataFrame
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    models: Models


@dataclass(frozen=True, eq=False)
class Prepared:
    """Tracks in groups, with each group's model and its calibration tracks, if it has any."""

    data: Sorted
    models: list[GroupModel]
    calibrations: list[Batch | None]
    corrections: Corrections
    notes: tuple[str, ...] = ()

    @property
    def noises(self) -> list[NoiseModel]:
        """Each group's noise."""
        return [model.noise for model in self.models]


def fit_tracks(
    tracks: Tracks,
    *,
    calibration: Tracks | None = None,
    corrections: Corrections = UNCORRECTED,
    repertoire: Repertoire = Repertoire.STRAIGHT,
    pause_speed: float | None = None,
    pause_diffusion: float = 0.0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit every usable track with straight segments, and weigh the states of each.

    The `repertoire` says what tracks may do. With a `pause_speed`, the segments get columns of
    evidence, in which slower motion is a pause. It makes segments all the same. So is diffusion
    with a coefficient below `pause_diffusion`.
    """
    with executor_or_threads(executor) as workers:
        prepared = prepare(tracks, calibration, workers, corrections, repertoire, pause_diffusion)
        fitters = [
            partial(fit_polylines, model=model, pause_speed=pause_speed)
            for model in prepared.models
        ]
        return fit_groups(prepared, fitters, workers, progress, pause_speed)


def prepare(
    tracks: Tracks,
    calibration: Tracks | None,
    workers: Executor,
    corrections: Corrections = UNCORRECTED,
    repertoire: Repertoire = Repertoire.STRAIGHT,
    pause_diffusion: float = 0.0,
) -> Prepared:
    """Group the usable tracks, and learn each group's model."""
    data = sort_tracks(tracks, corrections)
    _require_usable(data)
    noises: Sequence[NoiseModel | None] = [None] * len(data.groups)
    calibrations: Sequence[Batch | None] = [None] * len(data.groups)
    notes: tuple[str, ...] = ()
    if calibration is not None:
        still = sort_tracks(calibration, still=True)
        require_like(still, tracks)
        sources = [calibration_for(group, still) for group in data.groups]
        noises = _calibrate(still, sources, data.groups, workers)
        calibrations = [still.batch.take(source.members) for source in sources]
        notes = _calibration_notes(still)
    jobs = [
        partial(
            estimate_model,
            data.informative(group),
            group.interval,
            repertoire,
            noise,
            pause_diffusion,
        )
        for group, noise in zip(data.groups, noises, strict=True)
    ]
    return Prepared(data, run_all(jobs, workers), list(calibrations), corrections, notes)


def fit_groups(
    prepared: Prepared,
    fitters: Sequence[Fitter],
    workers: Executor,
    progress: Progress | None,
    pause_speed: float | None = None,
) -> Fit:
    """Fit each group with its own fitter, chunk by chunk, and gather the tables.

    Fitters that weigh states come with their `pause_speed`, for the tracks whose knots are given.
    """
    data, labels = prepared.data, prepared.data.tracks.labels
    chunks = list(_chunks(prepared, fitters, pause_speed))
    jobs = [
        partial(_fit_chunk, data.batch.take(members), fitter, model)
        for members, fitter, model in chunks
    ]
    parts = run_all(jobs, workers, progress)
    del jobs  # they hold a copy of every point
    members = [members for members, _, _ in chunks]
    return Fit(
        segments=_table([part.segments for part in parts], members, labels),
        vertices=_table([part.vertices for part in parts], members, labels[["track"]]),
        points=_table([part.points for part in parts], members, labels[["track"]]),
        noise=pd.DataFrame(map(_describe, data.groups, prepared.noises)),
        diagnostics=_table([part.diagnostics for part in parts], members, labels),
        excluded=pd.concat([data.tracks.excluded, data.excluded], ignore_index=True),
        notes=prepared.notes,
        models={
            (group.condition, group.interval): model
            for group, model in zip(data.groups, prepared.models, strict=True)
        },
    )


def _chunks(
    prepared: Prepared, fitters: Sequence[Fitter], pause_speed: float | None
) -> Iterator[tuple[Integers, Fitter, GroupModel]]:
    """Tracks to fit together. Those whose knots are given go apart, whatever the group's fitter."""
    data, knots = prepared.data, prepared.corrections.knots
    for group, fitter, model in zip(data.groups, fitters, prepared.models, strict=True):
        is_given = np.isin(group.members, list(knots))
        free, given = group.members[~is_given], group.members[is_given]
        if len(free):
            for chunk in split_by_size(data.batch.sizes[free], CHUNK_POINTS):
                yield free[chunk], fitter, model
        if len(given):
            times = [knots[track] for track in given.tolist()]
            yield (
                given,
                partial(fit_polylines, model=model, pause_speed=pause_speed, knots=times),
                model,
            )


def _require_usable(data: Sorted) -> None:
    if not data.groups:
        counts = data.excluded["reason"].value_counts()
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in counts.items())
        source = ", ".join(data.tracks.sources) or "the table"
        raise InputError(
            f"No track in {source} can be fitted ({reasons}). Check which columns were read, "
            "with biotempo inspect, and name them with `columns=`."
        )


def _calibrate(
    still: Sorted, sources: list[Group], groups: list[Group], workers: Executor
) -> list[NoiseModel]:
    """Each group's noise from its source. One that serves several conditions is estimated once."""
    distinct = {(source.condition, source.interval): source for source in sources}
    jobs = [
        partial(estimate_model, still.informative(source), source.interval, Repertoire.STILL)
        for source in distinct.values()
    ]
    models = dict(zip(distinct, run_all(jobs, workers), strict=True))
    return [
        models[source.condition, source.interval].noise.at_interval(group.interval)
        for source, group in zip(sources, groups, strict=True)
    ]


def _fit_chunk(batch: Batch, fitter: Fitter, model: GroupModel) -> Measured:
    lines = fitter(batch)
    if not np.isfinite(lines.velocity).all():
        raise ArithmeticError("A fitted velocity is not a number.")
    if lines.diagnostics is None:
        lines = replace(lines, diagnostics=fit_polylines(batch, model).diagnostics)
    return measure(batch, lines)


def _table(
    parts: list[ColumnArrays], members: list[Integers], labels: pd.DataFrame
) -> pd.DataFrame:
    """Join the chunks' columns in the order of the tracks, with their labels in front.

    The chunks are emptied on the way, so that no column is held twice for long.
    """
    chunks = zip(members, parts, strict=True)
    track = np.concatenate([own[part.pop("track")] for own, part in chunks])
    # One group is in order already, and a slice spares a copy of every column.
    order = slice(None) if np.all(track[:-1] <= track[1:]) else np.argsort(track, kind="stable")
    columns: dict[object, object] = {name: taken(labels[name], track[order]) for name in labels}
    for name in list(parts[0]):
        columns[name] = np.concatenate([part.pop(name) for part in parts])[order]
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
