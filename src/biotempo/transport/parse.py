"""Parse cargo tracks into segments, runs and pauses."""

import math
from concurrent.futures import Executor
from typing import get_args

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.core.units import parse_speed
from biotempo.data import Tracks
from biotempo.piecewise import fit_tracks
from biotempo.transport.result import Method, ParsedTracks, ParseSettings
from biotempo.transport.runs import join_runs, label_segments, no_runs

PUBLISHED_PAUSE_SPEED = "100nm/s"
RUNS_SKIPPED = (
    "Runs and pauses were skipped, because telling them apart needs a speed in known units. Give "
    "the units (--length-unit um --time-unit s) or the scale (--pixel-size 0.1um --frame-interval "
    "50ms), or give --pause-speed as a number in the file's own units."
)


def parse_tracks(
    tracks: Tracks,
    *,
    calibration: Tracks | None = None,
    method: Method = "kalman",
    pause_speed: float | str | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ParsedTracks:
    """Cut cargo tracks into segments of constant velocity, and join those into runs and pauses.

    Parameters
    ----------
    tracks
        From `read_tracks`.
    calibration
        Tracks of particles that do not move, filmed in the same way. Without them, the noise is
        estimated from the tracks of each condition and frame interval.
    method
        "kalman" weighs every placement of the changes, under correlated noise and outliers.
    pause_speed
        Slower segments are pauses: text such as "50nm/s", or a number in the tracks' units. The
        default is 100 nm/s; for tracks in other units than um and s it is to skip runs.
    executor
        Where the work runs. The default is a thread for each core.
    progress
        Called with the number of chunks done, and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.runs_and_pauses(5, noise=bt.simulate.WHITE, rng=0)
    >>> parsed = bt.parse_tracks(simulated.tracks)
    >>> sorted(set(parsed.runs["kind"]))
    ['backward', 'forward', 'pause']
    """
    for given in (tracks, tracks if calibration is None else calibration):
        if not isinstance(given, Tracks):
            raise InputError(
                f"Expected Tracks, not {type(given).__name__}. Call read_tracks first."
            )
    if method not in get_args(Method):
        raise InputError(f"There is no method {method!r}. Use {' or '.join(get_args(Method))}.")
    threshold = _pause_threshold(pause_speed, tracks)
    fit = fit_tracks(tracks, calibration=calibration, executor=executor, progress=progress)
    segments = fit.segments if threshold is None else label_segments(fit.segments, threshold)
    return ParsedTracks(
        segments=segments,
        runs=no_runs(segments) if threshold is None else join_runs(segments),
        vertices=fit.vertices,
        points=fit.points,
        noise=fit.noise,
        excluded=fit.excluded,
        notes=fit.notes + ((RUNS_SKIPPED,) if threshold is None else ()),
        tracks=tracks,
        settings=ParseSettings(method, calibration is not None, threshold),
    )


def _pause_threshold(pause_speed: float | str | None, tracks: Tracks) -> float | None:
    """The pause speed in the tracks' units, or None if the default cannot be expressed in them."""
    if pause_speed is None:
        return parse_speed(PUBLISHED_PAUSE_SPEED) if tracks.has_physical_units else None
    try:
        speed = float(pause_speed)
    except ValueError:
        speed = parse_speed(str(pause_speed))
        if not tracks.has_physical_units:
            raise InputError(
                f"--pause-speed {pause_speed} needs tracks in known units. Give their units or "
                "scale, or give the speed as a bare number in the file's own units."
            ) from None
    if not 0 < speed < math.inf:
        raise InputError(f"--pause-speed must be above zero, such as 100nm/s, not {pause_speed}.")
    return speed
