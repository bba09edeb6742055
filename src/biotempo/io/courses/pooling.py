"""Groups of samples that look like conditions, although a sheet does not say that they are."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.io.courses.annotations import covers_times, divides, first_design
from biotempo.io.courses.headers import kind_of

# Kinds of column, and of word, that tell apart samples of one condition.
REPEAT_KINDS = ("replicate", "subject", "batch", "technical")
# One letter is as likely to be a replicate or a well, and so is "repA".
_WORD = re.compile(r"(?<![^\W\d_])(?!rep[a-z]?(?![^\W\d_]))[^\W\d_]{2,}")


def hidden_groups(labels: Sequence[str], times: Floats, repeats: Collection[str]) -> list[str]:
    """One label from each group that the labels' words form, if each group covers the times.

    `repeats` holds, in lower case, the names that are known to be of replicates or batches.

    Examples
    --------
    >>> hidden_groups(["wt_1", "wt_2", "ko_1", "ko_2"], np.array([0, 5, 0, 5]), ())
    ['wt_1', 'ko_1']
    """
    is_kept = ~np.isnan(times)
    kept, times = pd.Series(labels)[is_kept], times[is_kept]
    for groups in _groupings(kept.to_list(), repeats):
        if divides(groups, [times]) and covers_times(groups, times):
            return kept[~pd.Index(groups).duplicated()].to_list()
    return []


def _groupings(labels: list[str], repeats: Collection[str]) -> Iterator[list[str]]:
    """The conditions that the labels alone would give; then those with and without each word."""
    named, _ = first_design([labels], "")
    if named and named.conditions and any(c.casefold() not in repeats for c in named.conditions):
        yield named.conditions
    words = [dict.fromkeys(_WORD.findall(label.casefold())) for label in labels]
    uses = pd.Series([word for each in words for word in each]).value_counts(sort=False)
    for word in uses.index[uses.between(2, len(labels) - 2)]:
        if word not in repeats and kind_of(word) not in REPEAT_KINDS:
            yield [word if word in each else "" for each in words]
