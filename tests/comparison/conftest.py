import numpy as np
import pandas as pd
import pytest

from biotempo import read_tracks
from biotempo.microtubules import microtubule_events


def trace(histories):
    """Events of perfect tracings, given as (condition, replicate, legs).

    A leg is (rate in um/min, seconds). Tracks start at 50 um, far from the seed.
    """
    tables = []
    for number, (condition, replicate, legs) in enumerate(histories):
        rates, seconds = np.array(legs, float).T
        table = {
            "track": f"m{number}",
            "time": np.r_[0, seconds.cumsum()],
            "length": 50 + np.r_[0, (rates * seconds / 60).cumsum()],
        }
        tables.append(pd.DataFrame(table).assign(condition=condition, replicate=str(replicate)))
    tracks = read_tracks(pd.concat(tables, ignore_index=True), length_unit="um", time_unit="s")
    return microtubule_events(tracks, method="traced")


@pytest.fixture(scope="session")
def traced():
    return trace


@pytest.fixture(scope="session")
def growing():
    """One steadily growing microtubule for each rate, in a replicate of its own or all in one."""

    def build(replicated=True, **rates):
        return trace(
            (condition, number * replicated, [(rate, 64)])
            for condition, own in rates.items()
            for number, rate in enumerate(own)
        )

    return build
