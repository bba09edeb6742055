"""Fit a whole set of tracks by the published method."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import chain

from biotempo.core.batches import Progress, executor_or_threads, run_all, split_by_size
from biotempo.data import Tracks
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.corrections import UNCORRECTED, Corrections
from biotempo.piecewise.engine import CHUNK_POINTS, Fit, fit_groups, prepare
from biotempo.transport.merge.choice import Choice, Chooser
from biotempo.transport.merge.curve import FEWEST_RECORDED, curves_for, lengths_of
from biotempo.transport.merge.result import MergeCurves
from biotempo.transport.merge.tables import calibration_table, track_tables
from biotempo.transport.options import MergeSettings

DEFAULTS = MergeSettings()


def fit_by_merging(
    tracks: Tracks,
    *,
    calibration: Tracks | None = None,
    settings: MergeSettings = DEFAULTS,
    corrections: Corrections = UNCORRECTED,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> tuple[Fit, MergeCurves]:
    """Give each track the fewest segments that fit it as well as they would fit noise alone.

    Parameters
    ----------
    tracks, executor, progress
        As for `parse_tracks`.
    calibration
        Tracks of particles that do not move. Without them, still tracks are simulated from the
        estimated noise, and the curve is moved to the level of each track's own noise.
    settings
        The width of the band, or a prior in place of the curve.
    corrections
        Tracks to leave out, and knots that replace those of the method.

    Examples
    --------
    >>> from biotempo import simulate
    >>> tracks = simulate.speed_changes(2, points=130, rng=0).tracks
    >>> fit, curves = fit_by_merging(tracks, calibration=simulate.still(rng=1).tracks)
    >>> curves.choices["segments"].tolist()
    [5, 5]
    """
    with executor_or_threads(executor) as workers:
        prepared = prepare(tracks, calibration, workers, corrections)
        take, groups = prepared.data.batch.take, prepared.data.groups
        batches = [take(group.members) for group in groups]
        jobs = [
            partial(curves_for, lengths_of(take(group.everyone), noise.interval), noise, still)
            for group, noise, still in zip(
                groups, prepared.noises, prepared.calibrations, strict=True
            )
        ]
        choosers = list(
            map(partial(Chooser, settings=settings), prepared.noises, run_all(jobs, workers))
        )
        fit = fit_groups(prepared, choosers, workers, progress)
        choices = list(map(partial(_choices, workers=workers), batches, choosers))
    curves = MergeCurves(
        calibration_table(prepared, choosers),
        *track_tables(prepared, choosers, choices),
        excluded=fit.excluded,
        settings=settings,
    )
    if calibration is not None and not settings.prior:
        fit = replace(fit, notes=fit.notes + _departures(curves))
    return fit, curves


def _choices(batch: Batch, chooser: Chooser, workers: Executor) -> list[Choice]:
    chunks = split_by_size(batch.sizes, CHUNK_POINTS)
    jobs = [partial(chooser.choose, batch.take(chunk)) for chunk in chunks]
    return list(chain.from_iterable(run_all(jobs, workers)))


def _departures(curves: MergeCurves) -> tuple[str, ...]:
    """Where the calibration tracks could not be used as they are."""
    sources = curves.calibration.groupby("curve")["source"].first()
    recorded = curves.choices["curve"].map(sources) == "calibration"
    counts = {
        "Tracks judged against simulated still tracks, as the calibration has fewer than "
        f"{FEWEST_RECORDED} stretches of their length and frame interval": (~recorded).sum(),
        "Tracks noisier than the calibration tracks, for which the curve was raised to their own "
        "noise": (recorded & (curves.choices["shift"] > 0)).sum(),
    }
    return tuple(f"{what}: {count:,}." for what, count in counts.items() if count)
