"""The values behind the tests, for each track, replicate and condition, and their rank order."""

import numpy as np
import pandas as pd

from biotempo.comparison.effects import Replicated, replicate_slots
from biotempo.core.arrays import Floats
from biotempo.core.columns import taken
from biotempo.states.design import TrackDesign
from biotempo.stats.contrasts import Sample
from biotempo.stats.grouped import quotient


def per_track(measures: dict[str, Replicated], design: TrackDesign) -> pd.DataFrame:
    """Each track's own value, where it has one."""
    values = [each.tally.per_track for each in measures.values()]
    return _stacked(measures, design.labels, values).dropna(subset="value", ignore_index=True)


def per_replicate(measures: dict[str, Replicated], design: TrackDesign) -> pd.DataFrame:
    """Each replicate's value, and its condition's rank among the replicates of that name."""
    table = _stacked(measures, design.replicates, [each.values for each in measures.values()])
    return _ranked(table, ["measure", "replicate"])


def ranks(measures: dict[str, Replicated], design: TrackDesign) -> pd.DataFrame:
    """The conditions in the order of their means over replicates, lowest first."""
    slots = replicate_slots(design, paired=False)
    means = [
        each.unscaled(Sample.of(each.grid(each.scaled, slots)).mean) for each in measures.values()
    ]
    table = _ranked(_stacked(measures, design.conditions.to_frame(index=False), means), ["measure"])
    samples = [Sample.of(each.grid(each.values, slots)) for each in measures.values()]
    variances = [quotient(each.squares, each.size * (each.size - 1)) for each in samples]
    table["sem"] = np.sqrt(np.concatenate(variances))
    order = np.lexsort((table["rank"], pd.factorize(table["measure"])[0]))
    return table.take(order).reset_index(drop=True)


def _stacked(
    measures: dict[str, Replicated], labels: pd.DataFrame, values: list[Floats]
) -> pd.DataFrame:
    rows = np.tile(np.arange(len(labels)), len(measures))
    measure = np.repeat(np.arange(len(measures)), len(labels))
    return pd.DataFrame(
        {
            "measure": taken(pd.Series(list(measures)), measure),
            **{column: taken(labels[column], rows) for column in labels},
            "value": np.concatenate(values),
            "unit": taken(pd.Series([each.measure.unit for each in measures.values()]), measure),
        }
    )


def _ranked(table: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    return table.assign(rank=table.groupby(within)["value"].rank(method="min"))
