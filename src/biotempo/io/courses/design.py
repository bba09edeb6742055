"""What is known of each sample, and a matrix of values with or without that knowledge."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.courses.times import Times

# Thirty times a genome of 60,000 features in 100 samples. It fills 1.6 GB.
MAX_VALUES = 200_000_000


@dataclass(frozen=True)
class Design:
    """Each sample's time, and its replicate and condition where the source gives them.

    A sample whose time is NaN is to be left out. `blocks` has any subjects and batches.
    """

    times: Times
    replicates: list[str] | None = None
    conditions: list[str] | None = None
    notes: tuple[str, ...] = ()
    blocks: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Matrix:
    """Features x samples, as the source holds them.

    Attributes
    ----------
    name
        What errors call the source.
    design
        None if it is to come from a sample sheet.
    aliases
        Other names by which a sheet may know the samples, such as GEO's titles.
    """

    name: str
    features: list[str]
    samples: list[str]
    values: NDArray[np.float64]
    design: Design | None = None
    errors: NDArray[np.float64] | None = None
    aliases: list[str] | None = None
    symbols: NDArray[np.object_] | None = None
    notes: tuple[str, ...] = ()


class NoDesignError(InputError):
    """The samples' times are absent or ambiguous, which a sample sheet would cure."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"{problem} Give a sample sheet with the columns sample and time, and replicate and "
            "condition if there are any, as `samples=`."
        )


def refuse_too_large(name: str, features: int, samples: int) -> None:
    """Refuse a matrix past the limit, before it is built."""
    if features * samples > MAX_VALUES:
        raise InputError(
            f"{name} holds {features:,} features x {samples:,} samples, more than the limit of "
            f"{MAX_VALUES:,} values. Keep fewer features, or sum single cells into samples."
        )


def sample_table(names: list[str], design: Design, source: str) -> pd.DataFrame:
    """The samples that have a time, by condition and time. The index is their place in `names`."""
    table = pd.DataFrame({"sample": names, "time": design.times.numbers + 0.0})
    table = table.assign(replicate=design.replicates or "", condition=design.conditions or "all")
    table = table.assign(**design.blocks).dropna(subset="time")
    if design.replicates is None:
        table["replicate"] = (table.groupby(["condition", "time"]).cumcount() + 1).astype(str)
    twins = table.duplicated(["condition", "time", "replicate"], keep=False)
    if twins.any():
        first = next(iter(table[twins].groupby(["condition", "time", "replicate"], sort=False)))[1]
        raise InputError(
            f"{source}: the samples {quoted(first['sample'].to_list())} have the same time, "
            "replicate and condition. If they differ in condition, say how in a sample sheet, or "
            "name its column with `columns={'condition': "
            "'NAME'}`. If they are runs of one library, add "
            "them up. If they are replicates, number them apart."
        )
    return table.iloc[np.lexsort((table["time"], pd.factorize(table["condition"])[0]))]


def numbered_apart(names: list[str]) -> list[str]:
    """Names in which each repeat has a number: "2h", "2h (2)"."""
    repeats = pd.Series(names).groupby(names).cumcount()
    return [f"{name} ({n + 1})" if n else name for name, n in zip(names, repeats, strict=True)]
