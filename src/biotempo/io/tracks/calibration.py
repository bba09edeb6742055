"""Putting recordings in um and s, from the units that they state and those that the user gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError, parsed_option
from biotempo.core.units import (
    FRAME,
    LENGTH,
    MICROMETRE,
    PIXEL,
    SECOND,
    TIME,
    Unit,
    parse_duration,
    parse_length,
)
from biotempo.data.tracks import AXES, SEEDS
from biotempo.io.options import ScaleOptions
from biotempo.io.tracks.recording import Recording

# Cameras keep time to about a percent, and people quote 33.3 ms as 33 ms.
_INTERVAL_TOLERANCE = 0.02


@dataclass(frozen=True)
class Calibration:
    """What the user says about units. The pixel size is in um, and the frame interval in s."""

    pixel_size: float | None
    frame_interval: float | None
    length_unit: Unit | None
    time_unit: Unit | None
    pixel_size_origin: str = "`pixel_size=`"
    frame_interval_origin: str = "`frame_interval=`"

    @classmethod
    def from_options(cls, options: ScaleOptions) -> Self:
        """Parse the options of a reader."""

        def given(name: str, parse: Callable[[Any], Any]) -> Any:
            # Images take no units.
            value = getattr(options, name, None)
            return None if value is None else parsed_option(name, value, parse)

        return cls(
            given("pixel_size", parse_length),
            given("frame_interval", parse_duration),
            given("length_unit", LENGTH.parse_unit),
            given("time_unit", TIME.parse_unit),
        )

    @property
    def expects_frames(self) -> bool:
        """Whether the user speaks of frames rather than of times."""
        if self.time_unit:
            return self.time_unit == FRAME
        return self.frame_interval is not None


class _Scale(NamedTuple):
    factor: float
    unit: Unit | None
    note: str


def calibrate(recording: Recording, given: Calibration) -> Recording:
    """Convert whatever has a known size to um and s, and leave the rest as it is."""
    axes = [axis for axis in (*AXES, *SEEDS) if axis in recording.units]
    scales = {"time": _time_scale(recording, given)}
    scales |= {axis: _length_scale(recording, axis, given) for axis in axes}
    if len({scales[axis].unit for axis in axes}) > 1:
        units = ", ".join(f"{axis}: {symbol_of(scales[axis].unit)}" for axis in axes)
        raise InputError(
            f"{recording.name} has axes in different units ({units}). Put a unit in each header, "
            "or give `length_unit='um'` or `pixel_size='0.1um'` for those that lack one."
        )
    scaled = {
        column: _scaled(recording, column, scale.factor)
        for column, scale in scales.items()
        if scale.factor != 1
    }
    return replace(
        recording,
        numbers=recording.numbers | scaled,
        units={column: scale.unit for column, scale in scales.items()},
        notes=(*recording.notes, *dict.fromkeys(scale.note for scale in scales.values())),
    )


def _scaled(recording: Recording, column: str, factor: float) -> NDArray[np.float64]:
    try:
        with np.errstate(over="raise"):
            return recording.numbers[column] * factor
    except FloatingPointError as error:
        raise InputError(
            f"{recording.name} has a {column} too large to be a measurement. Empty that cell."
        ) from error


def symbol_of(unit: Unit | None) -> str:
    """What messages call a unit."""
    return unit.symbol if unit else "unknown"


def refuse_needless_pixel_size(recordings: list[Recording], given: Calibration) -> None:
    """Refuse a pixel size that applies to nothing: the user's idea of the data is wrong."""
    if not given.pixel_size:
        return
    units = [
        unit or given.length_unit
        for recording in recordings
        for column, unit in recording.units.items()
        if column in AXES
    ]
    if units and all(unit and unit.size for unit in units):
        raise InputError(
            f"{recordings[0].name} has positions in {symbol_of(units[0])}, not pixels, so "
            f"{given.pixel_size_origin} would scale them twice. Leave it out, or correct the unit."
        )


def _is_foreign(unit: Unit | None) -> bool:
    """Whether a unit is one that cannot be converted, such as kbp."""
    return unit is not None and unit.size is None and unit not in (PIXEL, FRAME)


def _agreed_unit(recording: Recording, column: str, given: Unit | None, option: str) -> Unit | None:
    stated = recording.units[column]
    if given and _is_foreign(stated):
        return given
    if stated and given and stated != given:
        scale = {FRAME: "`frame_interval='50ms'`", PIXEL: "`pixel_size='0.1um'`"}.get(stated)
        remedy = f"Give a scale instead, such as {scale}" if scale else "Leave the option out"
        raise InputError(
            f"{recording.name} gives {column} in the unit {stated.symbol!r}, which conflicts with "
            f"`{option}={given.symbol!r}`. {remedy}, or correct the header."
        )
    return stated or given


def _physical_note(subject: str, unit: Unit, stated: Unit | None, option: str) -> str:
    origin = "the header" if stated == unit else f"`{option}=`"
    conversion = "" if unit.size == 1 else ", and were converted"
    return f"{subject} are in {unit.symbol}, as {origin} says{conversion}."


def _foreign_scale(name: str, subject: str, unit: Unit, option: str, scale: float | None) -> _Scale:
    remedy = f"If that is a known unit misspelt, give it with `{option}=`."
    if scale:
        raise InputError(
            f"{name} has {subject} in {unit.symbol!r}, which cannot be scaled. {remedy}"
        )
    return _Scale(1, unit, f"The {subject} are in {unit.symbol!r}, and were left so. {remedy}")


def _length_scale(recording: Recording, axis: str, given: Calibration) -> _Scale:
    unit = _agreed_unit(recording, axis, given.length_unit, "length_unit")
    if unit and unit.size:
        note = _physical_note("Positions", unit, recording.units[axis], "length_unit")
        return _Scale(unit.size, MICROMETRE, note)
    if unit and _is_foreign(unit):
        return _foreign_scale(recording.name, "positions", unit, "length_unit", given.pixel_size)
    if given.pixel_size:
        if axis == "z" and unit is None:
            raise InputError(
                f"{recording.name} has a z with no unit, and slices are seldom one pixel apart. "
                "Convert z and head it 'z (um)', leave it out with `columns={'z': None}`, or give "
                "`length_unit='px'` if `pixel_size=` holds for z too."
            )
        note = (
            f"Positions were taken as pixels of {given.pixel_size:g} um, "
            f"from {given.pixel_size_origin}."
        )
        return _Scale(given.pixel_size, MICROMETRE, note)
    if unit:
        note = "Positions are in pixels. Convert them with, for example, `pixel_size='0.1um'`."
        return _Scale(1, PIXEL, note)
    if axis == "z" and recording.units["x"] == PIXEL:
        note = (
            "z has no unit, so a slice counts as one pixel. Leave it out with "
            "`columns={'z': None}`."
        )
        return _Scale(1, PIXEL, note)
    note = (
        "Positions have no known unit. Give one, such as "
        "`length_unit='um'` or `pixel_size='0.1um'`."
    )
    return _Scale(1, None, note)


def _time_scale(recording: Recording, given: Calibration) -> _Scale:
    unit = _agreed_unit(recording, "time", given.time_unit, "time_unit")
    if unit and unit.size:
        if given.frame_interval:
            steps = recording.steps() * unit.size
            _require_interval(
                recording.name, steps, given.frame_interval, given.frame_interval_origin
            )
        note = _physical_note("Times", unit, recording.units["time"], "time_unit")
        return _Scale(unit.size, SECOND, note)
    if unit and _is_foreign(unit):
        return _foreign_scale(recording.name, "times", unit, "time_unit", given.frame_interval)
    if given.frame_interval:
        if unit is None:
            _require_frame_numbers(recording)
        note = (
            f"Times were taken as frames of {given.frame_interval:g} s, "
            f"from {given.frame_interval_origin}."
        )
        return _Scale(given.frame_interval, SECOND, note)
    if unit:
        note = "Times are in frames. Convert them with, for example, `frame_interval='50ms'`."
        return _Scale(1, FRAME, note)
    note = "Times have no known unit. Give one, such as `time_unit='s'` or `frame_interval='50ms'`."
    return _Scale(1, None, note)


def _require_interval(
    name: str, steps: NDArray[np.float64], frame_interval: float, origin: str
) -> None:
    if steps.size == 0:
        return
    # Longer steps span gaps. The mean of the others undoes the rounding of the times.
    interval = steps[steps < 1.75 * np.quantile(steps, 0.1, method="lower")].mean()
    if not np.isclose(interval, frame_interval, rtol=_INTERVAL_TOLERANCE, atol=0):
        raise InputError(
            f"{name} has times {interval:.4g} s apart, which conflicts with {origin} "
            f"{frame_interval:g}s. Leave that out, or, if the times are wrong, name a "
            "column of frames with `columns={'frame': 'NAME'}`."
        )


def _require_frame_numbers(recording: Recording) -> None:
    """Refuse to scale times that may be in seconds already."""
    if not recording.counts_frames():
        raise InputError(
            f"{recording.name} has times with no unit that do not count up by one, as frames do. "
            "Give their unit, such as `time_unit='s'`, in place of `frame_interval=`; or add "
            "`time_unit='frame'` if they are frames."
        )
