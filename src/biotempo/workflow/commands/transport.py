"""The settings of `biotempo transport`."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.errors import InputError
from biotempo.core.options import Options
from biotempo.transport.options import (
    MotilityOptions,
    ParseOptions,
    RunLengthOptions,
    VelocityOptions,
)
from biotempo.workflow.commands.base import TrackCommand


@dataclass(frozen=True, kw_only=True)
class PolarityOptions(Options):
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

    heading: ClassVar[str] = "Direction (give one at most)"
    polarity: int | None = None
    minus_end: tuple[float, ...] | None = None
    plus_end: tuple[float, ...] | None = None
    polarities: Path | None = None
    minus_ends: Path | None = None
    plus_ends: Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [f"`{name}=`" for name, value in vars(self).items() if value is not None]
        if len(given) > 1:
            raise InputError(
                f"Give only one of {' and '.join(given)}. One in a settings file counts too."
            )


@dataclass(frozen=True, kw_only=True)
class TransportReportOptions(Options):
    """What is computed from parsed tracks for their report."""

    motility: MotilityOptions = MotilityOptions()
    lengths: RunLengthOptions = RunLengthOptions()
    velocities: VelocityOptions = VelocityOptions()
    comparing: ComparisonOptions = ComparisonOptions()


@dataclass(frozen=True, kw_only=True)
class TransportCommand(TrackCommand):
    """Find where each cargo runs, pauses and changes speed.

    Parameters
    ----------
    files
        Kymographs, ImageJ's ROIs, or files of tracks; or folders of them laid out as
        condition/replicate/file.
    calibration
        Tracks of cargo that does not move, to measure the noise. By default the noise is
        estimated from the tracks themselves.
    drift
        Tracks of still particles from the same movies. Their common motion is subtracted.
    """

    name: ClassVar[str] = "transport"
    example_file: ClassVar[str] = "tracks.csv"

    calibration: tuple[Path, ...] = ()
    drift: tuple[Path, ...] = ()
    parsing: ParseOptions = ParseOptions()
    orienting: PolarityOptions = PolarityOptions()
    reporting: TransportReportOptions = TransportReportOptions()
