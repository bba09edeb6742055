"""The list beside the feature viewer: names, orders, and why any feature was left out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.data.course import TimeCourse
from biotempo.report.viewers.listing import listing

NO_ROOM = "this page has no room for it, though the tables have it"


@dataclass(frozen=True, eq=False)
class FeatureList:
    """What a report says about the features that its viewer shows.

    `details` has a line for each feature, and `scores` an array for each order of the list.
    `excluded` has the columns feature and reason, and may have symbol and condition.
    """

    details: Sequence[str]
    scores: Mapping[str, Floats]
    excluded: pd.DataFrame

    def leading(self, count: int) -> Integers:
        """The positions of those that lead the first order."""
        return np.sort(np.argsort(-next(iter(self.scores.values())), kind="stable")[:count])

    def listing(
        self, course: TimeCourse, rows: Integers, drawn: Integers, conditions: int
    ) -> dict[str, object]:
        """Those of a course's `rows` that are `drawn`, and then all that only have a reason."""
        identifiers = course.values.index[rows].to_numpy()
        names = _named(identifiers, identifiers if course.symbols is None else course.symbols[rows])
        reasons, crowded_out = self._reasons(conditions), np.delete(names, drawn)
        absent = reasons[~reasons.index.isin(identifiers)]
        symbols = self.excluded.reindex(columns=["feature", "symbol"]).groupby("feature").first()
        missing = _named(absent.index, symbols["symbol"].reindex(absent.index))
        every_name = pd.Index([*course.values.index, *course.excluded["feature"]])
        is_shared = reasons.index.isin(every_name[every_name.duplicated()])
        reasons = reasons.mask(is_shared, reasons + " (one or more of the features with this name)")
        own = reasons.reindex(identifiers[drawn], fill_value="")
        codes, wordings = pd.factorize(pd.Series([*own, *[NO_ROOM] * len(crowded_out), *absent]))
        others = len(codes) - len(drawn)
        details = [self.details[at] for at in drawn] + ["left out"] * others
        # NaN is sorted last.
        scores = {
            label: np.append(score[drawn], np.full(others, np.nan))
            for label, score in self.scores.items()
        }
        return {
            **listing("feature", [*names[drawn], *crowded_out, *missing], details, scores),
            "reasons": wordings.tolist(),
            "reasonOf": codes.tolist(),
        }

    def _reasons(self, conditions: int) -> "pd.Series[str]":
        """For each name, why it was left out; and of which conditions, unless it was of all."""
        places: dict[str, dict[str, list[str]]] = {}
        table = self.excluded.reindex(columns=["feature", "reason", "condition"], fill_value="")
        for name, reason, condition in table.drop_duplicates().to_numpy():
            places.setdefault(name, {}).setdefault(reason, []).append(condition)
        worded = {
            name: "; ".join(
                f"{reason} in {', '.join(own)}" if any(own) and len(own) < conditions else reason
                for reason, own in reasons.items()
            )
            for name, reasons in places.items()
        }
        return pd.Series(worded, dtype=object)


def _named(identifiers: Iterable[str], symbols: Iterable[object]) -> NDArray[np.object_]:
    """Each symbol before its identifier, where there is one."""
    names = [
        f"{symbol} · {name}" if isinstance(symbol, str) and symbol not in ("", name) else name
        for name, symbol in zip(identifiers, symbols, strict=True)
    ]
    return np.array(names, dtype=object)
