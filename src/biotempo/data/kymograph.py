"""An image of position against time, and the small copy of it that tracks carry."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from biotempo.core.notebook import Summarised

# Pixels along each side of a preview: enough for a figure, and few enough to keep a thousand.
_PREVIEW_SIDE = 1000
# Percentiles that a preview shows as black and as white.
_PREVIEW_RANGE = (0.5, 99.8)


class Preview(NamedTuple):
    """Grey levels for a figure, their left, right, bottom and top edges, and the scales."""

    levels: NDArray[np.uint8]
    extent: tuple[float, float, float, float]
    pixel_size: float
    frame_interval: float


@dataclass(frozen=True, eq=False, repr=False)
class Kymograph(Summarised):
    """One channel of a kymograph. Make one with `read_kymograph`.

    Attributes
    ----------
    image
        Finite brightnesses, with a row for each frame. The first row is at time 0, and the middle
        of the first column at x = 0.
    pixel_size, frame_interval
        From column to column in um, and from row to row in s.
    source
        The file that was read; empty for an array.
    notes
        Where the scales came from, in plain sentences.
    """

    image: NDArray[Any]
    pixel_size: float
    frame_interval: float
    source: str = ""
    notes: tuple[str, ...] = ()

    def preview(self) -> Preview:
        """The image in 8 bits, with blocks of pixels averaged if it is large."""
        tall, wide = (-(-side // _PREVIEW_SIDE) for side in self.image.shape)
        rows, columns = len(self.image) // tall, self.image.shape[1] // wide
        blocks = self.image[: rows * tall, : columns * wide].reshape(rows, tall, columns, wide)
        means = blocks.mean(axis=(1, 3), dtype=float)
        black, white = np.percentile(means, _PREVIEW_RANGE)
        levels = np.clip((means - black) / (white - black or 1), 0, 1) * 255
        dx, dt = self.pixel_size, self.frame_interval
        extent = (-dx / 2, (columns * wide - 0.5) * dx, (rows * tall - 0.5) * dt, -dt / 2)
        return Preview(levels.round().astype(np.uint8), extent, dx, dt)

    def __repr__(self) -> str:
        rows, columns = self.image.shape
        return (
            f"Kymograph({rows:,} frames of {self.frame_interval:g} s, "
            f"{columns:,} pixels of {self.pixel_size:g} um)"
        )
