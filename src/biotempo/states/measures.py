"""A measure is one sum divided by another, so that it can be pooled over any set of tracks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.states.design import Totals, TrackDesign
from biotempo.stats.grouped import quotient, sums

Form = Literal[
    "mean",  # of sizes
    "signed",  # a mean that may have either sign
    "share",  # of time
    "proportion",  # of tracks
    "frequency",  # events for each exposure
    "spacing",  # exposure for each event
    "exponent",  # the binary logarithm of the ratio
]
# Beyond this share so few events were seen that counting them gives the wider interval.
MOST_INFERRED = 2 / 3


@dataclass(frozen=True)
class Measure:
    """The definition of a measure, on a table of terms with a row for each event or track.

    Attributes
    ----------
    form
        What kind of ratio it is, which decides its interval and its test.
    top, bottom
        The columns whose sums are divided.
    count
        The column that counts the events behind it.
    unit
        Its unit.
    convention
        What it is, in a sentence.
    lacking
        Why it has no value when its divisor is zero.
    whole_count
        For a share, the column that counts the events behind the whole.
    inferred
        The column that says how much of the divisor, or of a frequency's events, a model inferred.
    """

    form: Form
    top: str
    bottom: str
    count: str
    unit: str
    convention: str
    lacking: str
    whole_count: str = ""
    inferred: str = ""

    def of_ratios(self, ratios: Floats, counts: Floats) -> Floats:
        """Its values, given ratios of its sums. An exponent with no count behind it is noise."""
        if self.form != "exponent":
            return ratios
        return np.log2(np.where((ratios > 0) & (counts > 0), ratios, np.nan))

    def worded(self, **words: str) -> "Measure":
        """The same, with these words for those in braces."""
        texts: dict[str, Any] = {name: text.format(**words) for name, text in vars(self).items()}
        return replace(self, **texts)


@dataclass(frozen=True, eq=False)
class Tally:
    """A measure with its terms. `track` is each row's place in the design."""

    measure: Measure
    terms: pd.DataFrame
    track: Integers
    design: TrackDesign

    def column(self, name: str) -> Floats:
        """One term for each row."""
        return self.terms[name].to_numpy(np.float64)

    @property
    def totals(self) -> Totals:
        """The dividend and divisor of each track."""
        return self._by_track(self.measure.top, self.measure.bottom)

    @property
    def per_track(self) -> Floats:
        """Each track's own value."""
        count = len(self.design.labels)
        return self.values(np.arange(count), count)

    def values(self, group_of_track: Integers, count: int) -> Floats:
        """The value of each of `count` groups of tracks."""
        names = self.measure.top, self.measure.bottom, self.measure.count
        top, bottom, counts = (
            sums(group_of_track[self.track], self.column(name), count) for name in names
        )
        return self.measure.of_ratios(quotient(top, bottom), counts)

    def widening(self, group_of_track: Integers, count: int) -> Floats:
        """For each group, how many times too small its standard error is for inferred events.

        They are inferred from rates that all its tracks share, so they hardly vary between tracks,
        but follow every chance excess of the events that were seen (Louis 1982).
        """
        measure = self.measure
        if not measure.inferred:
            return np.ones(count)
        names = measure.top if measure.form == "frequency" else measure.bottom, measure.inferred
        whole, inferred = (
            sums(group_of_track[self.track], self.column(name), count) for name in names
        )
        return 1 / (1 - np.clip(np.nan_to_num(quotient(inferred, whole)), 0, MOST_INFERRED))

    @property
    def spells(self) -> Totals:
        """For a share, each track's number of events in the part and in the whole."""
        return self._by_track(self.measure.count, self.measure.whole_count)

    def _by_track(self, top: str, bottom: str) -> Totals:
        terms = Totals(self.column(top)[:, None], self.column(bottom)[:, None])
        return terms.by(self.track, len(self.design.labels))


def tallies(
    measures: Mapping[str, Measure], terms: pd.DataFrame, design: TrackDesign
) -> dict[str, Tally]:
    """Each measure on a table of terms, whose column track says where each row belongs."""
    track = design.rows_of(terms["track"])
    return {name: Tally(measure, terms, track, design) for name, measure in measures.items()}


def conventions(measures: Mapping[str, Measure]) -> pd.DataFrame:
    """One row a measure: measure, unit, convention."""
    rows = [(name, measure.unit, measure.convention) for name, measure in measures.items()]
    return pd.DataFrame(rows, columns=["measure", "unit", "convention"])
