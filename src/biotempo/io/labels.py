"""A name for each row. Plain arrays, since pandas is slow on thousands of small files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.io.naming import natural_key


@dataclass(frozen=True)
class Labels:
    """Point `i` is called `names[codes[i]]`. Names are distinct, and some may be unused."""

    codes: NDArray[np.integer]
    names: list[str]

    @classmethod
    def constant(cls, name: str, count: int) -> Self:
        """One name for all points."""
        return cls(np.zeros(count, np.int8), [name])

    @classmethod
    def merging(cls, codes: NDArray[np.integer], names: Sequence[str]) -> Self:
        """Labels from names that may repeat."""
        distinct: dict[str, int] = {}
        merged = [distinct.setdefault(name, len(distinct)) for name in names]
        return cls(np.array(merged, np.int32)[codes], list(distinct))

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> Self:
        """The points of each part in turn."""
        starts = np.cumsum([0, *(len(part.names) for part in parts[:-1])])
        codes = [part.codes + start for part, start in zip(parts, starts, strict=True)]
        return cls.merging(np.concatenate(codes), [name for part in parts for name in part.names])

    @classmethod
    def joined(cls, parts: Sequence["Labels"]) -> Self:
        """For each point, its names in all of the parts, as "first/second"."""
        codes = joint_codes(parts) if len(parts) > 1 else pd.factorize(parts[0].codes)[0]
        examples = np.zeros(codes.max() + 1, np.intp)
        examples[codes] = np.arange(len(codes))
        return cls(codes, ["/".join(part.at(row) for part in parts) for row in examples])

    def __getitem__(self, rows: NDArray[Any]) -> "Labels":
        return Labels(self.codes[rows], self.names)

    def at(self, row: int) -> str:
        """The name of one point."""
        return self.names[int(self.codes[row])]

    def is_in(self, names: Collection[str]) -> NDArray[np.bool_]:
        """Whether each point has one of these names."""
        is_listed = np.array([name in names for name in self.names], np.bool_)
        return is_listed[self.codes] if is_listed.any() else np.zeros(len(self.codes), np.bool_)

    def used(self) -> list[str]:
        """The names that occur."""
        return [self.names[code] for code in self._used_codes()]

    def sorted(self) -> "Labels":
        """The same labels, with only the names that occur, coded in natural order."""
        order = sorted(self._used_codes(), key=lambda code: natural_key(self.names[code]))
        if order == list(range(len(order))):
            return Labels(self.codes, self.names[: len(order)])
        recoded = np.zeros(len(self.names), np.int32)
        recoded[order] = np.arange(len(order))
        return Labels(recoded[self.codes], [self.names[code] for code in order])

    def as_array(self) -> NDArray[np.object_]:
        """The name of each point."""
        return np.array(self.names, object).take(self.codes)

    def as_categorical(self) -> pd.Categorical:
        """The labels as a column."""
        names = pd.Index(self.names, dtype=object)
        return pd.Categorical.from_codes(self.codes, names, validate=False)

    def _used_codes(self) -> list[int]:
        is_used = np.zeros(len(self.names), bool)
        is_used[self.codes] = True
        return [*np.flatnonzero(is_used).tolist()]


def joint_codes(labels: Sequence[Labels]) -> NDArray[np.integer]:
    """A number from zero for each combination of names. With one label, its codes."""
    codes = labels[0].codes
    for label in labels[1:]:
        codes = pd.factorize(codes.astype(np.int64) * len(label.names) + label.codes)[0]
    return codes
