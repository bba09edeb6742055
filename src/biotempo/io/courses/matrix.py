"""A matrix of values, with whatever its source says of the features and the samples."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.formulas import unguarded
from biotempo.io.table import FrameTable, SourceTable

# Thirty times a genome of 60,000 features in 100 samples. It fills 1.6 GB.
MAX_VALUES = 200_000_000


class Annotations(NamedTuple):
    """The text of some cells, a row for each sample. Its labels are positions in the table."""

    table: SourceTable
    cells: pd.DataFrame

    @classmethod
    def read(cls, table: SourceTable, columns: Collection[int] | None = None) -> Self:
        """Some columns of a table, or all."""
        columns = range(len(table.headers)) if columns is None else columns
        names = table.read((), columns).names
        return cls(
            table,
            pd.DataFrame(
                {c: [*map(unguarded, names[c].as_array())] for c in columns}, dtype=object
            ),
        )

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str) -> Self | None:
        """All columns of a data frame, if it has any."""
        return (
            None if frame.empty else cls.read(FrameTable(frame.rename_axis(None), name, "sample"))
        )


@dataclass(frozen=True)
class Matrix:
    """Features x samples, as the source holds them.

    Attributes
    ----------
    annotations
        The source's own description of its samples.
    titles
        Texts for each sample that may spell its design, likeliest first; None means the names.
    aliases
        Other names by which a sheet may know the samples, such as GEO's titles.
    rejected
        Why the source itself rules out each feature; empty for those that it keeps.
    """

    features: list[str]
    samples: list[str]
    values: Floats
    notes: tuple[str, ...]
    annotations: Annotations | None = None
    titles: Sequence[list[str]] | None = None
    aliases: list[str] | None = None
    errors: Floats | None = None
    symbols: NDArray[np.object_] | None = None
    rejected: NDArray[np.str_] | None = None


def refuse_too_large(name: str, features: int, samples: int) -> None:
    """Refuse a matrix past the limit, before it is built."""
    if features * samples > MAX_VALUES:
        raise InputError(
            f"{name} holds {features:,} features x {samples:,} samples, more than the limit of "
            f"{MAX_VALUES:,} values. Keep fewer features, or sum single cells into samples."
        )


def numbered_apart(names: list[str]) -> list[str]:
    """Names in which each repeat has a number: "2h", "2h (2)"."""
    if len(set(names)) == len(names):
        return names
    repeats = pd.Series(names).groupby(names).cumcount()
    return [f"{name} ({n + 1})" if n else name for name, n in zip(names, repeats, strict=True)]
