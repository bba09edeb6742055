"""The pixels of a TIFF or PNG file, and the scales that it states."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.units import LENGTH, TIME

if TYPE_CHECKING:
    from tifffile import TiffFile

IMAGE_SUFFIXES = frozenset({".tif", ".tiff", ".png"})
# Tracing takes some 200 bytes a pixel.
MAX_PIXELS = 16_000_000
# Fewer rows or columns than this show no background to judge a line against.
MIN_SIDE = 16
# Programs often save channels as a plain stack. More planes than this are taken for a movie.
MOST_CHANNELS = 4


class UnusableImageError(InputError):
    """An image that is no kymograph, or shows nothing. A batch lists it and goes on."""

    def __init__(self, name: str, reason: str, remedy: str) -> None:
        super().__init__(name, reason, remedy)
        self.reason = reason

    def __str__(self) -> str:
        return "{}: {}. {}".format(*self.args)


class Spacing(NamedTuple):
    """What one pixel spans along an axis, if that is stated: a length in um, or a time in s."""

    length: float | None = None
    time: float | None = None


class Picture(NamedTuple):
    """Pixels by channel, row and column; the spacing across and down; the time between frames."""

    channels: NDArray[Any]
    across: Spacing = Spacing()
    down: Spacing = Spacing()
    frame_interval: float | None = None


def open_picture(path: Path, name: str) -> Picture:
    """Read a file, unless its header shows that it is too large or a movie."""
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise InputError(f"{name} is not a TIFF or PNG file. Save the kymograph as a TIFF.")
    try:
        return _open_png(path, name) if path.suffix.lower() == ".png" else _open_tiff(path, name)
    except InputError:
        raise
    except Exception as error:  # each decoder fails in its own way
        raise InputError(
            f"{name} cannot be read as an image ({error}). Check its name, or save it again as an "
            "uncompressed TIFF."
        ) from error


def picture_of(pixels: NDArray[Any], name: str, axes: str = "") -> Picture:
    """From an array, whose axes may be named as tifffile names them."""
    if pixels.dtype.kind not in "buif":
        raise InputError(f"{name} does not hold brightnesses. Give an array of real numbers.")
    axes = axes or _likely_axes(pixels.shape)
    _check_shape(pixels.shape, axes, name)
    planes = np.moveaxis(pixels, [axes.index("Y"), axes.index("X")], [-2, -1])
    return Picture(planes.reshape(-1, *planes.shape[-2:]))


def _likely_axes(shape: Sequence[int]) -> str:
    return "YXS" if len(shape) == 3 and shape[2] <= MOST_CHANNELS else "YX".rjust(len(shape), "Q")


def _check_shape(shape: Sequence[int], axes: str, name: str) -> None:
    if len(shape) != len(axes):
        raise InputError(f"{name} has no rows and columns. Give an image.")
    rows, columns = shape[axes.index("Y")], shape[axes.index("X")]
    frames = math.prod(size for size, axis in zip(shape, axes, strict=True) if axis not in "YXCS")
    if frames > (1 if "T" in axes else MOST_CHANNELS):
        raise UnusableImageError(
            name,
            f"it is a movie or stack of {frames:,} images, not a kymograph",
            "In Fiji, draw a line along the filament and choose Analyze > Multi Kymograph, or "
            "Image > Stacks > Reslice with 'Avoid interpolation' ticked.",
        )
    if rows * columns > MAX_PIXELS or math.prod(shape) > 2 * MOST_CHANNELS * MAX_PIXELS:
        raise UnusableImageError(
            name,
            f"it has {math.prod(shape):,} values, and the limit is {MAX_PIXELS:,} pixels",
            "Crop it, or split it in time.",
        )
    if min(rows, columns) < MIN_SIDE:
        raise UnusableImageError(
            name,
            f"it has only {rows} rows and {columns} columns",
            f"Give at least {MIN_SIDE} of each.",
        )


def _open_png(path: Path, name: str) -> Picture:
    """A PNG's resolution is that of a screen or a printer, so it states no scale."""
    from PIL.PngImagePlugin import PngImageFile

    with PngImageFile(path) as image:
        _check_shape((image.n_frames, image.height, image.width), "TYX", name)
        is_colour = image.mode in ("P", "PA", "LA", "RGBA")
        return picture_of(np.asarray(image.convert("RGB") if is_colour else image), name)


def _open_tiff(path: Path, name: str) -> Picture:
    from PIL.TiffImagePlugin import TiffImageFile
    from tifffile import TIFF, TiffFile

    with TiffFile(path) as file:
        series, page = file.series[0], file.pages.first
        # A movie that was saved frame by frame has a series for each.
        alike = sum(each.shape == series.shape for each in file.series)
        _check_shape((alike, *series.shape), ("T" if alike > 1 else "Q") + series.axes, name)
        if page.compression in TIFF.DECOMPRESSORS or len(file.pages) > 1:
            pixels = series.asarray()
        else:
            # LZW is common, and tifffile would need a further package for it.
            with TiffImageFile(path) as image:
                pixels = np.asarray(image).reshape(series.shape)
        scales = _ome_scales(file) if file.is_ome else _imagej_scales(file)
        return Picture(picture_of(pixels, name, series.axes).channels, *scales)


def _imagej_scales(file: "TiffFile") -> tuple[Spacing, Spacing, float | None]:
    stated: dict[str, Any] = file.imagej_metadata or {}
    unit = stated.get("unit", "")
    across, down = (1 / (each or math.inf) for each in file.pages.first.resolution)
    interval = _spacing(stated.get("finterval", 0), stated.get("tunit", "s")).time
    return _spacing(across, unit), _spacing(down, stated.get("yunit", unit)), interval


def _ome_scales(file: "TiffFile") -> tuple[Spacing, Spacing, float | None]:
    from defusedxml.ElementTree import fromstring

    pixels = fromstring(file.ome_metadata or "").find(".//{*}Pixels")
    stated = {} if pixels is None else pixels.attrib
    across, down, frames = (
        # Writers put 1 where they do not know.
        Spacing() if size == 1 else _spacing(size, stated.get(f"{key}Unit", unit))
        for key, unit in {
            "PhysicalSizeX": "um",
            "PhysicalSizeY": "um",
            "TimeIncrement": "s",
        }.items()
        for size in [float(stated.get(key, 0))]
    )
    return across, down, frames.time


def _spacing(size: float, unit: str) -> Spacing:
    unit = str(unit).replace("\\u00B5", "u")
    # A pixel in mm or cm is a size on paper, and ImageJ keeps a size of 1 until it is given one.
    length = LENGTH.size_of(unit) or 0
    is_real = 0 < length <= 1 and size not in (0, 1)
    return Spacing(size * length if is_real else None, size * (TIME.size_of(unit) or 0) or None)
