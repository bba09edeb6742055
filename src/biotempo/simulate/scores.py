"""How well the changes that a method found agree with the true ones."""

import math
from dataclasses import dataclass

import pandas as pd

# Times that are exactly one tolerance apart must match, however they were rounded.
ROUNDING_SLACK = 1 + 1e-9


@dataclass(frozen=True)
class ChangeScores:
    """Counts of true, found and matched changes. A share of nothing is NaN."""

    true: int
    found: int
    matched: int

    @property
    def precision(self) -> float:
        """Share of the found changes that are true."""
        return self.matched / self.found if self.found else math.nan

    @property
    def recall(self) -> float:
        """Share of the true changes that were found."""
        return self.matched / self.true if self.true else math.nan

    @property
    def f1(self) -> float:
        """Harmonic mean of precision and recall."""
        total = self.true + self.found
        return 2 * self.matched / total if total else math.nan


def change_scores(
    true_vertices: pd.DataFrame, found_vertices: pd.DataFrame, tolerance: float
) -> ChangeScores:
    """Match found changes one-to-one with true ones, track by track, and pool the counts.

    Parameters
    ----------
    true_vertices, found_vertices
        Tables with the columns track and time. A track's first and last vertices are its ends,
        not changes. The changes of a track that was not found at all count as missed.
    tolerance
        The greatest difference in time at which two changes match.

    Examples
    --------
    >>> true = pd.DataFrame({"track": "a", "time": [0, 3, 6, 10]})
    >>> found = pd.DataFrame({"track": "a", "time": [0, 3.05, 10]})
    >>> scores = change_scores(true, found, tolerance=0.1)
    >>> scores.precision, scores.recall
    (1.0, 0.5)
    """
    true, found = _change_times(true_vertices), _change_times(found_vertices)
    return ChangeScores(
        true=sum(map(len, true.values())),
        found=sum(map(len, found.values())),
        matched=sum(_matches(true[track], found.get(track, []), tolerance) for track in true),
    )


def _change_times(vertices: pd.DataFrame) -> dict[str, list[float]]:
    by_track = vertices.groupby("track", observed=True)["time"]
    return {str(track): sorted(times)[1:-1] for track, times in by_track}


def _matches(true: list[float], found: list[float], tolerance: float) -> int:
    """On a line, giving each true change the earliest free candidate matches the most."""
    reach = tolerance * ROUNDING_SLACK
    matches = free = 0
    for time in true:
        while free < len(found) and found[free] < time - reach:
            free += 1
        if free < len(found) and found[free] <= time + reach:
            matches += 1
            free += 1
    return matches
