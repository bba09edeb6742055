"""`biotempo transport`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from biotempo.cli.options import (
    NO_COMPARE_OPTIONS,
    NO_READ_OPTIONS,
    CompareOptions,
    Config,
    EditsFile,
    Output,
    ReadOptions,
    run_settings,
)
from biotempo.cli.running import run_and_summarise
from biotempo.cli.workers import EVERY_CORE, Workers
from biotempo.workflow.settings import TransportSettings

Point = Annotated[tuple[float, ...], Parameter(consume_multiple=True)]


@Parameter(name="*", group=Group("Direction (give one at most)", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class DirectionOptions:
    """What tells plus from minus, unless the tracks have a polarity column.

    Parameters
    ----------
    polarity
        1 if the plus end lies towards larger x, or -1. Tracks that run across the x axis get none.
    minus_end
        The point where the filaments have their minus ends, such as the centrosome: X Y, in the
        units of the output tables.
    plus_end
        The same for their plus ends.
    polarities
        A sheet with the columns track and polarity.
    minus_ends
        A sheet with each track's own minus end: track, x, y.
    plus_ends
        The same for plus ends.
    """

    polarity: int | None = None
    minus_end: Point = ()
    plus_end: Point = ()
    polarities: Path | None = None
    minus_ends: Path | None = None
    plus_ends: Path | None = None


@Parameter(name="*", group=Group("Statistics", sort_key=3))
@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How runs are summarised. A bare number is in the units of the output tables.

    Parameters
    ----------
    min_length
        Shorter runs are left out of the fit of run lengths, which allows for it. By default it
        follows from the noise.
    max_rms
        Segments further than this from their line are left out of the preferred velocities. The
        default is 20nm.
    min_duration
        So are briefer segments than this. The default is 0.4s.
    censor
        Whether a track's ends cut its runs short, as by default. Give --no-censor if each track
        is a motor's whole visit, from landing to release.
    pool
        Whether forward and backward runs are fitted together, as by default.
    seed
        For bootstraps and simulations. The default is 0.
    """

    min_length: float | str | None = None
    max_rms: float | str | None = None
    min_duration: float | str | None = None
    censor: Annotated[bool | None, Parameter(negative="--no-censor")] = None
    pool: Annotated[bool | None, Parameter(negative="--no-pool")] = None
    seed: int | None = None


NO_DIRECTION, NO_RUN_OPTIONS = DirectionOptions(), RunOptions()


def transport(
    *files: Path,
    output: Output = None,
    calibration: Annotated[tuple[Path, ...], Parameter(consume_multiple=True)] = (),
    drift: Annotated[tuple[Path, ...], Parameter(consume_multiple=True)] = (),
    method: str | None = None,
    band: str | None = None,
    prior: float | None = None,
    pause_speed: float | str | None = None,
    edits: EditsFile = None,
    config: Config = None,
    workers: Workers = EVERY_CORE,
    reading: ReadOptions = NO_READ_OPTIONS,
    direction: DirectionOptions = NO_DIRECTION,
    runs: RunOptions = NO_RUN_OPTIONS,
    comparing: CompareOptions = NO_COMPARE_OPTIONS,
) -> None:
    """Find where each cargo runs, pauses and changes speed.

    Parameters
    ----------
    files
        Files of tracks, or folders of them laid out as condition/replicate/file.
    calibration
        Tracks of cargo that does not move, to measure the noise. By default the noise is
        estimated from the tracks themselves.
    drift
        Tracks of still particles from the same movies. Their common motion is subtracted.
    method
        How to cut tracks into segments: kalman, the default, or merge, as Petrov et al. do.
    band
        For merge, how near the calibration curve a fit must come: wide, the default, or narrow.
    prior
        For merge, the cost of a segment, such as 10, to use in place of the calibration curve.
    pause_speed
        Slower segments are pauses. The default is 100nm/s. A bare number is in the units of the
        output tables.
    """
    given = (reading.as_settings() | vars(direction) | vars(runs) | vars(comparing)) | {
        "files": files,
        "output": output,
        "edits": edits,
        "calibration": calibration,
        "drift": drift,
        "method": method,
        "band": band,
        "prior": prior,
        "pause_speed": pause_speed,
    }
    run_and_summarise(run_settings(TransportSettings, config, given), workers)
