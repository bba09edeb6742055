"""Many short arrays, packed small enough for a page. `scripts/unpack.js` is the other half.

An item, such as a track, has an array in each series. Items are packed in blocks, so that the page
inflates only the block that it shows. A block holds each series in turn: every item's size, lowest
value and step as 64-bit floats, and then the values. These are counted in steps, from 1 since 0 is
NaN, and differenced. The differences are zigzag-coded, and stored one byte plane after another.
"""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import split_by_size

# Bits across an item's range: for what is only glanced at, is zoomed into, and is computed with.
COARSE, FINE, EXACT = 9, 14, 30
BLOCK_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class Series:
    """The arrays of all items end to end, where each starts, and the bits that a value needs."""

    values: Floats
    offsets: Integers
    bits: int

    @classmethod
    def grouped(cls, values: Floats, items: Integers, count: int, bits: int) -> Self:
        """From values that each belong to one of `count` items."""
        # Most are in order already, and a slice spares a copy.
        order = slice(None) if np.all(items[:-1] <= items[1:]) else np.argsort(items, kind="stable")
        return cls(values[order], np.searchsorted(items[order], np.arange(count + 1)), bits)

    @classmethod
    def stacked(cls, arrays: list[Floats], bits: int) -> Self:
        """From arrays whose first axis counts items."""
        sizes = np.concatenate([np.full(len(each), np.prod(each.shape[1:])) for each in arrays])
        values = np.concatenate([each.ravel() for each in arrays])
        return cls(values, np.r_[0, np.cumsum(sizes)], bits)


def packed(series: Mapping[str, Series]) -> dict[str, object]:
    """The series' names, each block's first item (and then the number of items), and the blocks."""
    sizes = np.sum([np.diff(each.offsets) for each in series.values()], axis=0)
    starts = [int(np.arange(len(sizes))[part][0]) for part in split_by_size(sizes, BLOCK_VALUES)]
    stops = [*starts[1:], len(sizes)]
    blocks = (
        b"".join(_encoded(each, start, stop) for each in series.values())
        for start, stop in zip(starts, stops, strict=True)
    )
    return {
        "series": list(series),
        "starts": [*starts, len(sizes)],
        "blocks": [base64.b64encode(zlib.compress(block, level=1)).decode() for block in blocks],
    }


def _encoded(series: Series, start: int, stop: int) -> bytes:
    offsets = series.offsets[start : stop + 1]
    values, sizes = series.values[offsets[0] : offsets[-1]], np.diff(offsets)
    values = np.where(np.isfinite(values), values, np.nan)
    low, high = np.zeros((2, len(sizes)))
    firsts = offsets[:-1][sizes > 0] - offsets[0]
    low[sizes > 0] = np.fmin.reduceat(values, firsts)
    high[sizes > 0] = np.fmax.reduceat(values, firsts)
    step = np.where(high > low, (high - low) / (2**series.bits - 1), 1)
    counts = np.rint((values - low.repeat(sizes)) / step.repeat(sizes)) + 1
    changes = np.diff(np.nan_to_num(counts).astype(np.int64), prepend=0)
    zigzag = ((changes << 1) ^ (changes >> 63)).astype("<u4")
    planes = zigzag.view(np.uint8).reshape(-1, 4).T
    return b"".join([np.array([sizes, low, step], "<f8").tobytes(), planes.tobytes()])
