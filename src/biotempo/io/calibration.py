"""Putting recordings in um and s, from the units that they state and those that the user gives."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.units import (
    FRAME,
    LENGTH,
    PIXEL,
    TIME,
    LengthUnit,
    TimeUnit,
    Unit,
    parse_duration,
    parse_length,
)
from biotempo.data.tracks import AXES, SEEDS, Tracks
from biotempo.io.recording import Recording

# Cameras keep time to about a percent, and people quote 33.3 ms as 33 ms.
_INTERVAL_TOLERANCE = 0.02


@dataclass(frozen=True)
class Calibration:
    """What the user says about units. The pixel size is in um, and the frame interval in s."""

    pixel_size: float | None
    frame_interval: float | None
    length_unit: Unit | None
    time_unit: Unit | None

    @classmethod
    def from_options(
        cls,
        pixel_size: str | float | None,
        frame_interval: str | float | None,
        length_unit: str | None,
        time_unit: str | None,
    ) -> Self:
        """Parse the options of `read_tracks`."""
        return cls(
            None if pixel_size is None else parse_length(pixel_size),
            None if frame_interval is None else parse_duration(frame_interval),
            None if length_unit is None else LENGTH.parse_unit(length_unit),
            None if time_unit is None else TIME.parse_unit(time_unit),
        )

    @property
    def expects_frames(self) -> bool:
        """Whether the user speaks of frames rather than of times."""
        if self.time_unit:
            return self.time_unit == FRAME
        return self.frame_interval is not None


class _LengthScale(NamedTuple):
    factor: float
    unit: LengthUnit
    note: str


class _TimeScale(NamedTuple):
    factor: float
    unit: TimeUnit
    note: str


def calibrate(recording: Recording, given: Calibration) -> Tracks:
    """Convert whatever has a known size to um and s, and leave the rest as it is."""
    time = _time_scale(recording, given)
    axes = {
        axis: _length_scale(recording, axis, given)
        for axis in (*AXES, *SEEDS)
        if axis in recording.units
    }
    if len({scale.unit for scale in axes.values()}) > 1:
        units = ", ".join(f"{axis}: {scale.unit}" for axis, scale in axes.items())
        raise InputError(
            f"{recording.name} has axes in different units ({units}). Put a unit in each header, "
            "or give --length-unit um or --pixel-size 0.1um for those that lack one."
        )
    scales: dict[str, _TimeScale | _LengthScale] = {"time": time, **axes}
    scaled = {
        column: recording.table[column] * scale.factor
        for column, scale in scales.items()
        if scale.factor != 1
    }
    return Tracks(
        recording.table.assign(**scaled),
        length_unit=axes["x"].unit,
        time_unit=time.unit,
        excluded=recording.excluded,
        notes=(*recording.notes, *dict.fromkeys(scale.note for scale in scales.values())),
        position_kind=recording.position_kind,
    )


def refuse_needless_pixel_size(recordings: list[Recording], given: Calibration) -> None:
    """Refuse a pixel size that applies to nothing: the user's idea of the data is wrong."""
    units = [
        unit or given.length_unit
        for recording in recordings
        for column, unit in recording.units.items()
        if column in AXES
    ]
    if given.pixel_size and units[0] and all(unit and unit.size for unit in units):
        raise InputError(
            f"{recordings[0].name} has positions in {units[0].symbol}, not pixels, so "
            "--pixel-size would scale them twice. Leave it out, or correct the unit."
        )


def _agreed_unit(recording: Recording, column: str, given: Unit | None, option: str) -> Unit | None:
    stated = recording.units[column]
    if stated and given and stated != given:
        scale = {FRAME: "--frame-interval 50ms", PIXEL: "--pixel-size 0.1um"}.get(stated)
        remedy = f"Give a scale instead, such as {scale}" if scale else "Leave the option out"
        raise InputError(
            f"{recording.name} gives {column} in the unit {stated.symbol!r}, which conflicts with "
            f"{option} {given.symbol}. {remedy}, or correct the header."
        )
    return stated or given


def _physical_note(subject: str, unit: Unit, stated: Unit | None, option: str) -> str:
    origin = "the header" if stated else option
    conversion = "" if unit.size == 1 else ", and were converted"
    return f"{subject} are in {unit.symbol}, as {origin} says{conversion}."


def _length_scale(recording: Recording, axis: str, given: Calibration) -> _LengthScale:
    unit = _agreed_unit(recording, axis, given.length_unit, "--length-unit")
    if unit and unit.size:
        note = _physical_note("Positions", unit, recording.units[axis], "--length-unit")
        return _LengthScale(unit.size, "um", note)
    if given.pixel_size:
        if axis == "z" and unit is None:
            raise InputError(
                f"{recording.name} has a z with no unit, and slices are seldom one pixel apart. "
                "Convert z and head it 'z (um)', leave it out with --columns z=, or give "
                "--length-unit px if --pixel-size holds for z too."
            )
        note = f"Positions were taken as pixels of {given.pixel_size:g} um, from --pixel-size."
        return _LengthScale(given.pixel_size, "um", note)
    if unit:
        note = "Positions are in pixels. Convert them with, for example, --pixel-size 0.1um."
        return _LengthScale(1, "px", note)
    note = "Positions have no known unit. Give one, such as --length-unit um or --pixel-size 0.1um."
    return _LengthScale(1, "unknown", note)


def _time_scale(recording: Recording, given: Calibration) -> _TimeScale:
    unit = _agreed_unit(recording, "time", given.time_unit, "--time-unit")
    if unit and unit.size:
        if given.frame_interval:
            _require_interval(recording.name, _steps(recording) * unit.size, given.frame_interval)
        note = _physical_note("Times", unit, recording.units["time"], "--time-unit")
        return _TimeScale(unit.size, "s", note)
    if given.frame_interval:
        if unit is None:
            _require_frame_numbers(recording)
        note = f"Times were taken as frames of {given.frame_interval:g} s, from --frame-interval."
        return _TimeScale(given.frame_interval, "s", note)
    if unit:
        note = "Times are in frames. Convert them with, for example, --frame-interval 50ms."
        return _TimeScale(1, "frame", note)
    note = "Times have no known unit. Give one, such as --time-unit s or --frame-interval 50ms."
    return _TimeScale(1, "unknown", note)


def _steps(recording: Recording) -> NDArray[np.float64]:
    """The time from each point to the next in its track, where that is not zero."""
    steps = recording.table.groupby("track", observed=True)["time"].diff()
    return steps[steps > 0].to_numpy(np.float64)


def _require_interval(name: str, steps: NDArray[np.float64], frame_interval: float) -> None:
    if steps.size == 0:
        return
    # Longer steps span gaps. The mean of the others undoes the rounding of the times.
    interval = steps[steps < 1.75 * np.quantile(steps, 0.1, method="lower")].mean()
    if not np.isclose(interval, frame_interval, rtol=_INTERVAL_TOLERANCE, atol=0):
        raise InputError(
            f"{name} has times {interval:.4g} s apart, which conflicts with --frame-interval "
            f"{frame_interval:g}s. Leave the option out, or, if the times are wrong, name a "
            "column of frames with --columns frame=NAME."
        )


def _require_frame_numbers(recording: Recording) -> None:
    """Refuse to scale times that may be in seconds already."""
    steps = _steps(recording)
    if (recording.table["time"] % 1).any() or (steps.size and steps.min() != 1):
        raise InputError(
            f"{recording.name} has times with no unit that do not count up by one, as frames do. "
            "Give their unit, such as --time-unit s, in place of --frame-interval; or add "
            "--time-unit frame if they are frames."
        )
