"""Experiments of several conditions and replicates, whose true effects are known."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.data.tracks import LABELS
from biotempo.simulate.cargo import runs_and_pauses
from biotempo.simulate.microtubules import dynamic_instability

# Invented growth rates, in um/min, for the design of Bhattacharya et al.: two isoforms of tau at
# rising ratios to tubulin, which have little effect up to a threshold.
TAU_SERIES: Mapping[str, float] = MappingProxyType(
    {
        "no tau": 1.5,
        "3R 1:55": 1.35,
        "3R 1:45": 1.4,
        "3R 1:38": 2.8,
        "3R 1:20": 3.2,
        "4R 1:55": 1.7,
        "4R 1:45": 3.0,
        "4R 1:38": 3.4,
        "4R 1:20": 3.8,
    }
)
MOTOR_MUTANT: Mapping[str, float] = MappingProxyType({"control": 0.8, "mutant": 0.4})


@dataclass(frozen=True, eq=False)
class SimulatedExperiment:
    """Noisy tracks in um and s, and `truth`: condition, replicate, and its true mean rate."""

    tracks: Tracks
    truth: pd.DataFrame


def microtubule_experiment(
    growth_rates: Mapping[str, float] = TAU_SERIES,
    *,
    replicates: int = 3,
    count: int = 12,
    points: int = 150,
    replicate_spread: float = 0.05,
    preparation_spread: float = 0.0,
    rng: np.random.Generator | int | None = None,
) -> SimulatedExperiment:
    """Simulate conditions that differ in growth rate only, filmed every 2 s.

    Parameters
    ----------
    growth_rates
        In um/min, for each condition. The default is like the nine conditions of Bhattacharya et
        al.: four slow ones, of which "no tau" is the control, and five fast ones.
    replicates, count, points
        The number of replicates of a condition, of tracks in each, and of points in a track.
    replicate_spread, preparation_spread
        Standard deviations of the logarithm of the rate: that of each replicate by itself, and
        that which replicates of one name share, and which a paired test removes.
    rng
        A generator or a seed.

    Examples
    --------
    >>> microtubule_experiment(count=2, rng=0).tracks
    Tracks(54 tracks, 8,100 points, 1-D, length unit um, time unit s)
    """

    def record(rate: float, rng: np.random.Generator) -> Tracks:
        return dynamic_instability(count, growth_rate=rate, points=points, rng=rng).tracks

    spreads = replicate_spread, preparation_spread
    return _experiment(record, growth_rates, replicates, spreads, np.random.default_rng(rng))


def cargo_experiment(
    speeds: Mapping[str, float] = MOTOR_MUTANT,
    *,
    replicates: int = 3,
    count: int = 12,
    points: int = 300,
    replicate_spread: float = 0.05,
    preparation_spread: float = 0.0,
    rng: np.random.Generator | int | None = None,
) -> SimulatedExperiment:
    """Simulate cargo that runs and pauses, in conditions that differ in speed only.

    `speeds` has the mean run speed of each condition, in um/s. Runs are up to half of that faster
    or slower. The other arguments are those of `microtubule_experiment`.

    Examples
    --------
    >>> cargo_experiment(count=2, rng=0).tracks
    Tracks(12 tracks, 3,600 points, 1-D, length unit um, time unit s)
    """

    def record(speed: float, rng: np.random.Generator) -> Tracks:
        return runs_and_pauses(
            count, speeds=(speed / 2, 1.5 * speed), points=points, rng=rng
        ).tracks

    spreads = replicate_spread, preparation_spread
    return _experiment(record, speeds, replicates, spreads, np.random.default_rng(rng))


def _experiment(
    record: Callable[[float, np.random.Generator], Tracks],
    rates: Mapping[str, float],
    replicates: int,
    spreads: tuple[float, float],
    rng: np.random.Generator,
) -> SimulatedExperiment:
    if not rates or replicates < 1 or not all(0 <= spread < math.inf for spread in spreads):
        raise InputError("An experiment needs a condition, a replicate, and no negative spread.")
    own, shared = spreads
    preparations = rng.lognormal(0, shared, replicates)
    truth = [
        (condition, str(number), rate * preparation * rng.lognormal(0, own))
        for condition, rate in rates.items()
        for number, preparation in enumerate(preparations, start=1)
    ]
    tables = []
    for condition, replicate, rate in truth:
        tracks = record(rate, rng)
        names = f"{condition}/{replicate}/" + tracks.table["track"].astype(str)
        tables.append(tracks.table.assign(track=names, condition=condition, replicate=replicate))
    table = pd.concat(tables, ignore_index=True)
    labels = {name: pd.Categorical(table[name], table[name].unique()) for name in LABELS}
    return SimulatedExperiment(
        replace(tracks, table=table.assign(**labels)),
        pd.DataFrame(truth, columns=["condition", "replicate", "rate"]),
    )
