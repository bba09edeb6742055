"""The list beside a viewer's chart, which is searched and sorted."""

from collections.abc import Iterable, Mapping

import numpy as np

from biotempo.core.arrays import Floats


def listing(
    noun: str, names: Iterable[object], details: Iterable[str], scores: Mapping[str, Floats]
) -> dict[str, object]:
    """Each item's name and a line about it, with an order for each score: highest first."""
    return {
        "noun": noun,
        "names": [str(name) for name in names],
        "details": list(details),
        "orders": [
            [label, np.argsort(-score, kind="stable").tolist()] for label, score in scores.items()
        ],
    }


def detail(*parts: object) -> str:
    """A line about an item, without the parts that are empty or say only "all"."""
    return " · ".join(str(part) for part in parts if part not in ("", "all"))
