"""The entry point for reading a kymograph."""

import math
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from biotempo.core.errors import InputError
from biotempo.core.files import with_home
from biotempo.core.options import takes
from biotempo.data.kymograph import Kymograph
from biotempo.io.images import Picture, open_picture, picture_of
from biotempo.io.options import KymographOptions
from biotempo.io.sources import PathLike
from biotempo.io.tracks.calibration import Calibration

# People round a scale to two or three digits.
_TOLERANCE = 0.02
_STRETCHED = (
    "Its time axis is marked as a length. Check that it has a line for each frame of the movie: "
    "Fiji's Reslice stretches time, and so slows every speed, unless 'Avoid interpolation' is "
    "ticked."
)


@takes(KymographOptions)
def read_kymograph(source: PathLike | ArrayLike, **options: Any) -> Kymograph:
    """Read an image in which each row is a line along a filament, and time runs down.

    The scales come from ImageJ's or OME's metadata, or from the options. They are never guessed.

    Parameters
    ----------
    source
        A TIFF or PNG file, or an array. Any channels are along its first or last axis.

    Raises
    ------
    InputError
        If a scale is missing or conflicts with the file's, or if the image is a movie, has several
        channels and none was chosen, or has over 16 million pixels.

    Examples
    --------
    >>> read_kymograph(np.zeros((300, 80)), pixel_size="160nm", frame_interval="2s")
    Kymograph(300 frames of 2 s, 80 pixels of 0.16 um)
    """
    settings = KymographOptions(**options)
    given = Calibration.from_options(settings)
    if not isinstance(source, str | os.PathLike):
        return kymograph_of(picture_of(np.asarray(source), "The array"), given, settings)
    path = with_home(source)
    return kymograph_of(open_picture(path, path.name), given, settings, path.name, str(path))


def kymograph_of(
    picture: Picture,
    given: Calibration,
    options: KymographOptions,
    name: str = "The array",
    source: str = "",
) -> Kymograph:
    """One channel of a picture, with time running down and both scales settled."""
    image, space, time = _channel(picture.channels, options.channel, name), *picture[1:3]
    if options.time_runs == "across":
        image, space, time = image.T, time, space
    if space.time:
        other = "down" if options.time_runs == "across" else "across"
        raise InputError(f"{name} says that its time runs {other}. Give `time_runs={other!r}`.")
    if not np.isfinite(image).all():
        raise InputError(f"{name} has pixels that are NaN or infinite. Crop them, or fill them in.")
    interval = time.time or picture.frame_interval
    missing = {
        "`pixel_size='0.1um'`": not (given.pixel_size or space.length),
        "`frame_interval='1s'`": not (given.frame_interval or interval),
    }
    if wanted := " and ".join(option for option, is_missing in missing.items() if is_missing):
        raise InputError(f"{name} does not state its scale. Give it, such as with {wanted}.")
    dx, dx_origin = _agreed(space.length, given.pixel_size, given.pixel_size_origin, "um", name)
    dt, dt_origin = _agreed(interval, given.frame_interval, given.frame_interval_origin, "s", name)
    note = f"Pixels are {dx:g} um, from {dx_origin}, and frames {dt:g} s, from {dt_origin}."
    # Reslice resamples time to make square pixels, and keeps the movie's frame interval.
    may_be_stretched = time.length is not None and time.length == space.length
    return Kymograph(image, dx, dt, source, (note, _STRETCHED) if may_be_stretched else (note,))


def _channel(channels: NDArray[Any], number: int | None, name: str) -> NDArray[Any]:
    """The chosen channel, or else the only one that shows anything, as in a grey RGB image."""
    if number:
        if number > len(channels):
            raise InputError(
                f"{name} has no channel {number}. Give `channel=1` to {len(channels)}."
            )
        return np.asarray(channels[number - 1])
    first, *others = [each for each in channels if each.min() != each.max()] or channels[:1]
    if not all(np.array_equal(first, other) for other in others):
        raise InputError(
            f"{name} has {len(channels)} channels. Choose one, such as with `channel=1`. "
            "Red, green and blue are 1, 2 and 3."
        )
    return np.asarray(first)


def _agreed(
    stated: float | None, given: float | None, origin: str, unit: str, name: str
) -> tuple[float, str]:
    if stated and given and not math.isclose(stated, given, rel_tol=_TOLERANCE):
        raise InputError(
            f"{name} states a scale of {stated:.4g} {unit}, which conflicts with {origin} "
            f"{given:g}{unit}. Leave that out, or correct the file in Fiji's Image > Properties."
        )
    return (given, origin) if given else (stated or math.nan, "the image's metadata")
